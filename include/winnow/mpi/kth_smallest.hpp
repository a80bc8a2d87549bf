// kth_smallest and kth_largest over all ranks. Here k is a position, and a rank is a process.
#pragma once

#include <winnow/detail/mpi/kth_smallest.hpp>

namespace winnow::mpi {

/// Returns the value at position k, from 0, in the order of `smallest_k`.
/// Throws `std::invalid_argument` if there is no such position, or k differs between the ranks.
template <ExecutionSpace Exec, Source S>
item_t<S> kth_smallest(MPI_Comm comm, const Exec& exec, const S& source, std::int64_t k) {
  return detail::kth_best_of_all<Direction::smallest>("winnow::mpi::kth_smallest", comm, exec,
                                                      source, k);
}

/// The mirror of `kth_smallest`.
template <ExecutionSpace Exec, Source S>
item_t<S> kth_largest(MPI_Comm comm, const Exec& exec, const S& source, std::int64_t k) {
  return detail::kth_best_of_all<Direction::largest>("winnow::mpi::kth_largest", comm, exec, source,
                                                     k);
}

}  // namespace winnow::mpi
