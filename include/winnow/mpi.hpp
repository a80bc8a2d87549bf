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
