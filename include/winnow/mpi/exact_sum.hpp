// exact_sum over all ranks: the true sum of all items, rounded once.
#pragma once

#include <winnow/detail/mpi/exact_sum.hpp>

namespace winnow::mpi {

/// Returns the sum, with the same bits however the items are split among the ranks.
template <ExecutionSpace Exec, Source S>
exact_sum_t<S> exact_sum(MPI_Comm comm, const Exec& exec, const S& source) {
  return detail::exact_sum_of_all(comm, exec, source);
}

}  // namespace winnow::mpi
