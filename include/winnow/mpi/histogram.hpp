// histogram over all ranks. All forms throw `std::invalid_argument`, before writing, where the call
// for one process does, for edges that descend, and if the ranks differ in their axes or in
// the use of weights. They throw `std::overflow_error` if a count or an exact sum wraps around.
#pragma once

#include <winnow/detail/mpi/histogram.hpp>

namespace winnow::mpi {

/// Returns 64-bit counts of the items of all ranks.
template <ExecutionSpace Exec, Source S, Axis A>
detail::histogram_t<detail::NoWeights, Exec> histogram(MPI_Comm comm, const Exec& exec,
                                                       const S& source, const A& axis) {
  return detail::new_histogram_of_all(Sum{}, comm, exec, source, axis, detail::NoWeights{});
}

/// Returns sums of the weights: 64-bit integers, or doubles for floating-point weights.
/// `exact` or a `fixed_point` may follow.
template <ExecutionSpace Exec, Source S, Axis A, Source Weights, Repeatable... Mode>
requires(sizeof...(Mode) <=
         1) detail::histogram_t<Weights, Exec> histogram(MPI_Comm comm, const Exec& exec,
                                                         const S& source, const A& axis,
                                                         const Weights& weights, Mode... mode) {
  return detail::new_histogram_of_all(detail::sum_or(mode...), comm, exec, source, axis, weights);
}

/// Adds the items of all ranks, once, to each rank's `counts` and `outliers`: below, above and NaN.
template <ExecutionSpace Exec, Source S, Axis A, AnyView Counts, AnyView Outliers>
void histogram(MPI_Comm comm, const Exec& exec, const S& source, const A& axis,
               const Counts& counts, const Outliers& outliers) {
  detail::add_histogram_of_all(Sum{}, comm, exec, source, axis, detail::NoWeights{}, counts,
                               outliers);
}

template <ExecutionSpace Exec, Source S, Axis A, Source Weights, AnyView Counts, AnyView Outliers,
          Repeatable... Mode>
requires(sizeof...(Mode) <= 1) void histogram(MPI_Comm comm, const Exec& exec, const S& source,
                                              const A& axis, const Weights& weights,
                                              const Counts& counts, const Outliers& outliers,
                                              Mode... mode) {
  detail::add_histogram_of_all(detail::sum_or(mode...), comm, exec, source, axis, weights, counts,
                               outliers);
}

}  // namespace winnow::mpi
