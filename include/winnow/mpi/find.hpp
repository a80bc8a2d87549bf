// count_if and find_indices over all ranks. Without a predicate, the nonzero items are the hits.
#pragma once

#include <winnow/compact/count_if.hpp>
#include <winnow/compact/find.hpp>
#include <winnow/detail/mpi/collective.hpp>
#include <winnow/detail/mpi/find.hpp>

namespace winnow::mpi {

/// One rank's part of the list of all hits.
template <class MemorySpace>
struct Hits {
  Kokkos::View<std::int64_t*, MemorySpace> indices;  ///< global, and ascending
  std::int64_t offset;                               ///< the number of hits on lower ranks
  std::int64_t total;                                ///< the number of hits on all ranks
};

/// Returns the number of hits on all ranks.
template <ExecutionSpace Exec, Source S, Functor Predicate = detail::Nonzero>
std::int64_t count_if(MPI_Comm comm, const Exec& exec, const S& source,
                      const Predicate& predicate = {}) {
  const auto body = [&](const detail::Call<Exec>& /*call*/, detail::Ranks& ranks) {
    return ranks.agree(winnow::count_if(exec, source, predicate));
  };
  return detail::collectively<Exec>("winnow::mpi::count_if", comm, body);
}

/// Returns this rank's hits, and their place among those of all ranks.
template <ExecutionSpace Exec, Source S, Functor Predicate = detail::Nonzero>
Hits<typename Exec::memory_space> find_indices(MPI_Comm comm, const Exec& exec, const S& source,
                                               const Predicate& predicate = {}) {
  const auto body = [&](const detail::Call<Exec>& /*call*/, detail::Ranks& ranks) {
    const auto indices = winnow::find_indices(exec, source, predicate);
    const std::int64_t count = detail::size_of(indices);
    const std::int64_t total = ranks.agree(count);
    std::int64_t before[] = {detail::size_of(source), count};
    ranks.sum_before(before, std::ssize(before));
    const auto [items_before, hits_before] = before;
    detail::launch_range(exec, "winnow::mpi::shift_indices", count,
                         detail::ShiftIndices{indices.data(), items_before});
    detail::wait_for(exec);
    ranks.agree();
    return Hits<typename Exec::memory_space>{indices, hits_before, total};
  };
  return detail::collectively<Exec>("winnow::mpi::find_indices", comm, body);
}

}  // namespace winnow::mpi
