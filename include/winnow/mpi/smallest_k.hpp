// smallest_k and largest_k over all ranks, in the order of the calls for one process.
#pragma once

#include <winnow/detail/mpi/smallest_k.hpp>

namespace winnow::mpi {

/// Returns the min(k, n) smallest of all n items, and their global indices. Throws
/// `std::invalid_argument` for a k that is negative or differs, and for over 2^26 winners.
template <ExecutionSpace Exec, Source S>
detail::selection_t<S, Exec> smallest_k(MPI_Comm comm, const Exec& exec, const S& source,
                                        std::int64_t k) {
  return detail::best_k_of_all<Direction::smallest>("winnow::mpi::smallest_k", comm, exec, source,
                                                    k);
}

/// The mirror of `smallest_k`.
template <ExecutionSpace Exec, Source S>
detail::selection_t<S, Exec> largest_k(MPI_Comm comm, const Exec& exec, const S& source,
                                       std::int64_t k) {
  return detail::best_k_of_all<Direction::largest>("winnow::mpi::largest_k", comm, exec, source, k);
}

}  // namespace winnow::mpi
