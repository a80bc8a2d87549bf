// argmin and argmax over all ranks, in the order of the calls for one process.
#pragma once

#include <winnow/detail/mpi/argmin.hpp>

namespace winnow::mpi {

/// Returns the smallest item and its global index, which is `no_index` if no rank has an item.
template <ExecutionSpace Exec, Source S>
ValueAndIndex<item_t<S>> argmin(MPI_Comm comm, const Exec& exec, const S& source) {
  return detail::arg_best_of_all<Direction::smallest>("winnow::mpi::argmin", comm, exec, source);
}

/// The mirror of `argmin`.
template <ExecutionSpace Exec, Source S>
ValueAndIndex<item_t<S>> argmax(MPI_Comm comm, const Exec& exec, const S& source) {
  return detail::arg_best_of_all<Direction::largest>("winnow::mpi::argmax", comm, exec, source);
}

}  // namespace winnow::mpi
