// Selection: the k best items.
#pragma once

#include <winnow/core.hpp>
#include <winnow/select/along_axis.hpp>
#include <winnow/select/argmin.hpp>
#include <winnow/select/argmin_per_segment.hpp>
#include <winnow/select/best_k.hpp>
#include <winnow/select/kth_smallest.hpp>
#include <winnow/select/per_row.hpp>
#include <winnow/select/per_segment.hpp>
#include <winnow/select/quantiles.hpp>
#include <winnow/select/smallest_k.hpp>

namespace winnow {

WINNOW_REFUSE_DUAL_VIEWS(argmax)
WINNOW_REFUSE_DUAL_VIEWS(argmax_along)
WINNOW_REFUSE_DUAL_VIEWS(argmax_per_segment)
WINNOW_REFUSE_DUAL_VIEWS(argmin)
WINNOW_REFUSE_DUAL_VIEWS(argmin_along)
WINNOW_REFUSE_DUAL_VIEWS(argmin_per_segment)
WINNOW_REFUSE_DUAL_VIEWS(kth_largest)
WINNOW_REFUSE_DUAL_VIEWS(kth_smallest)
WINNOW_REFUSE_DUAL_VIEWS(largest_k)
WINNOW_REFUSE_DUAL_VIEWS(largest_k_along)
WINNOW_REFUSE_DUAL_VIEWS(largest_k_per_row)
WINNOW_REFUSE_DUAL_VIEWS(largest_k_per_segment)
WINNOW_REFUSE_DUAL_VIEWS(quantiles)
WINNOW_REFUSE_DUAL_VIEWS(smallest_k)
WINNOW_REFUSE_DUAL_VIEWS(smallest_k_along)
WINNOW_REFUSE_DUAL_VIEWS(smallest_k_per_row)
WINNOW_REFUSE_DUAL_VIEWS(smallest_k_per_segment)

}  // namespace winnow
