// Accumulation: totals per bin.
#pragma once

#include <winnow/accumulate/accumulator.hpp>
#include <winnow/accumulate/bincount.hpp>
#include <winnow/accumulate/exact_sum.hpp>
#include <winnow/accumulate/histogram.hpp>
#include <winnow/accumulate/histogram2d.hpp>
#include <winnow/accumulate/scatter.hpp>
#include <winnow/accumulate/scatter_add.hpp>
#include <winnow/accumulate/scatter_argmin.hpp>
#include <winnow/core.hpp>

namespace winnow {

WINNOW_REFUSE_DUAL_VIEWS(bincount)
WINNOW_REFUSE_DUAL_VIEWS(exact_sum)
WINNOW_REFUSE_DUAL_VIEWS(histogram)
WINNOW_REFUSE_DUAL_VIEWS(histogram2d)
WINNOW_REFUSE_DUAL_VIEWS(scatter)
WINNOW_REFUSE_DUAL_VIEWS(scatter_add)
WINNOW_REFUSE_DUAL_VIEWS(scatter_and_reduce)
WINNOW_REFUSE_DUAL_VIEWS(scatter_argmax)
WINNOW_REFUSE_DUAL_VIEWS(scatter_argmin)
WINNOW_REFUSE_DUAL_VIEWS(scatter_max)
WINNOW_REFUSE_DUAL_VIEWS(scatter_min)
WINNOW_REFUSE_DUAL_VIEWS(scatter_or)

}  // namespace winnow
