// What stands under each heading of a table.
#pragma once

#include "page.hpp"
#include "runs.hpp"

namespace report {

/// Rewrites the figures of each row that `runs` has, and returns the number of such rows. A row
/// under "Call" needs the runs of all its sizes. Adds to `notes` what the user may not expect.
/// Throws for a heading that it does not know.
int update_figures(Page& page, const Runs& runs, Strings& notes);

}  // namespace report
