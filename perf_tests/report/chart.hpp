// The chart of each main row's speed-up over its fastest peer.
#pragma once

#include "page.hpp"

namespace report {

/// The lines of an SVG file. It shows the page's rows that have "Floor" among their headings and a
/// speed-up, without those named other- and sweep-.
Strings draw_chart(const Page& page);

}  // namespace report
