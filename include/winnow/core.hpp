// What all families share: sources, predicates, operators, axes and results.
#pragma once

#include <winnow/core/arrays.hpp>
#include <winnow/core/axes.hpp>
#include <winnow/core/bit_mask.hpp>
#include <winnow/core/computed.hpp>
#include <winnow/core/growing.hpp>
#include <winnow/core/operators.hpp>
#include <winnow/core/predicates.hpp>
#include <winnow/core/results.hpp>
#include <winnow/core/scratch.hpp>
#include <winnow/core/skip_no_index.hpp>
#include <winnow/core/targets.hpp>
#include <winnow/detail/arguments/dual_views.hpp>

namespace winnow {

WINNOW_REFUSE_DUAL_VIEWS(arrays)
WINNOW_REFUSE_DUAL_VIEWS(bin_edges)
WINNOW_REFUSE_DUAL_VIEWS(growing)
WINNOW_REFUSE_DUAL_VIEWS(targets)

}  // namespace winnow
