// Calls over the items of all ranks of a communicator, which are numbered in rank order.
//
// Every call is collective, and waits for `exec`. If it fails on one rank, or the ranks' arguments
// do not match, it throws the same exception on all.
#pragma once

#include <winnow/mpi/argmin.hpp>
#include <winnow/mpi/exact_sum.hpp>
#include <winnow/mpi/find.hpp>
#include <winnow/mpi/histogram.hpp>
#include <winnow/mpi/kth_smallest.hpp>
#include <winnow/mpi/quantiles.hpp>
#include <winnow/mpi/scatter_add.hpp>
#include <winnow/mpi/smallest_k.hpp>
#include <winnow/winnow.hpp>

namespace winnow::mpi {

WINNOW_REFUSE_DUAL_VIEWS(argmax)
WINNOW_REFUSE_DUAL_VIEWS(argmin)
WINNOW_REFUSE_DUAL_VIEWS(count_if)
WINNOW_REFUSE_DUAL_VIEWS(exact_sum)
WINNOW_REFUSE_DUAL_VIEWS(find_indices)
WINNOW_REFUSE_DUAL_VIEWS(histogram)
WINNOW_REFUSE_DUAL_VIEWS(kth_largest)
WINNOW_REFUSE_DUAL_VIEWS(kth_smallest)
WINNOW_REFUSE_DUAL_VIEWS(largest_k)
WINNOW_REFUSE_DUAL_VIEWS(quantiles)
WINNOW_REFUSE_DUAL_VIEWS(scatter_add)
WINNOW_REFUSE_DUAL_VIEWS(smallest_k)

}  // namespace winnow::mpi
