// quantiles over all ranks.
#pragma once

#include <winnow/detail/mpi/quantiles.hpp>

#include <initializer_list>
#include <span>
#include <vector>

namespace winnow::mpi {

/// Returns what `winnow::quantiles` gives for the items of all ranks, bit for bit. Throws
/// `std::invalid_argument` if a fraction is not from 0 to 1, or they differ between the ranks.
template <ExecutionSpace Exec, Source S>
std::vector<double> quantiles(MPI_Comm comm, const Exec& exec, const S& source,
                              std::span<const double> fractions) {
  return detail::quantiles_of_all("winnow::mpi::quantiles", comm, exec, source, fractions);
}

template <ExecutionSpace Exec, Source S>
std::vector<double> quantiles(MPI_Comm comm, const Exec& exec, const S& source,
                              std::initializer_list<double> fractions) {
  return mpi::quantiles(comm, exec, source, std::span(fractions.begin(), fractions.size()));
}

}  // namespace winnow::mpi
