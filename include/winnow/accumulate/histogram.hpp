// histogram: the number of items, or the sum of their weights, in each bin of an axis.
#pragma once

#include <winnow/detail/histogram/one_axis.hpp>

namespace winnow {

/// Returns 64-bit counts. Waits for `exec`. Throws `std::invalid_argument` for edges that descend.
template <ExecutionSpace Exec, Source S, Axis A>
detail::histogram_t<detail::NoWeights, Exec> histogram(const Exec& exec, const S& source,
                                                       const A& axis) {
  return detail::new_histogram(Sum{}, exec, source, axis, detail::NoWeights{});
}

/// Returns sums of the weights, which have the shape of the source: 64-bit integers, or doubles for
/// floating-point weights. `exact` or a `fixed_point` may follow.
template <ExecutionSpace Exec, Source S, Axis A, Source Weights, Repeatable... Mode>
requires(sizeof...(Mode) <= 1) detail::histogram_t<Weights, Exec> histogram(
    const Exec& exec, const S& source, const A& axis, const Weights& weights, Mode... mode) {
  return detail::new_histogram(detail::sum_or(mode...), exec, source, axis, weights);
}

/// Enqueues the additions to `counts`, and to `outliers`: below, above and NaN. If the edges
/// descend, every item goes to NaN, and so does a one for each count or exact sum that wraps
/// around, and each value or sum that does not fit a fixed-point sum. Throws
/// `std::invalid_argument` if a shape is wrong, the type of the counts is too narrow, or arguments
/// overlap.
template <ExecutionSpace Exec, Source S, Axis A, AnyView Counts, AnyView Outliers>
void histogram(const Exec& exec, const S& source, const A& axis, const Counts& counts,
               const Outliers& outliers) {
  detail::add_histogram(Sum{}, exec, source, axis, detail::NoWeights{}, counts, outliers);
}

template <ExecutionSpace Exec, Source S, Axis A, Source Weights, AnyView Counts, AnyView Outliers,
          Repeatable... Mode>
requires(sizeof...(Mode) <= 1) void histogram(const Exec& exec, const S& source, const A& axis,
                                              const Weights& weights, const Counts& counts,
                                              const Outliers& outliers, Mode... mode) {
  detail::add_histogram(detail::sum_or(mode...), exec, source, axis, weights, counts, outliers);
}

}  // namespace winnow
