// histogram2d: as `histogram`, for pairs from two sources of one shape. Entry (i, j) is for bin i
// of the first axis and bin j of the second. A pair that fits no entry counts as NaN if either item
// is one, else as below if either is, and else as above.
#pragma once

#include <winnow/detail/histogram/two_axes.hpp>

namespace winnow {

template <ExecutionSpace Exec, Source Xs, Source Ys, Axis XAxis, Axis YAxis>
detail::histogram2d_t<detail::NoWeights, Exec> histogram2d(const Exec& exec, const Xs& xs,
                                                           const Ys& ys, const XAxis& x_axis,
                                                           const YAxis& y_axis) {
  return detail::new_histogram2d(Sum{}, exec, detail::plane_of(xs, ys, x_axis, y_axis),
                                 detail::NoWeights{});
}

template <ExecutionSpace Exec, Source Xs, Source Ys, Axis XAxis, Axis YAxis, Source Weights,
          Repeatable... Mode>
requires(sizeof...(Mode) <=
         1) detail::histogram2d_t<Weights, Exec> histogram2d(const Exec& exec, const Xs& xs,
                                                             const Ys& ys, const XAxis& x_axis,
                                                             const YAxis& y_axis,
                                                             const Weights& weights, Mode... mode) {
  return detail::new_histogram2d(detail::sum_or(mode...), exec,
                                 detail::plane_of(xs, ys, x_axis, y_axis), weights);
}

template <ExecutionSpace Exec, Source Xs, Source Ys, Axis XAxis, Axis YAxis, AnyView Counts,
          AnyView Outliers>
void histogram2d(const Exec& exec, const Xs& xs, const Ys& ys, const XAxis& x_axis,
                 const YAxis& y_axis, const Counts& counts, const Outliers& outliers) {
  detail::add_histogram2d(Sum{}, exec, detail::plane_of(xs, ys, x_axis, y_axis),
                          detail::NoWeights{}, counts, outliers);
}

template <ExecutionSpace Exec, Source Xs, Source Ys, Axis XAxis, Axis YAxis, Source Weights,
          AnyView Counts, AnyView Outliers, Repeatable... Mode>
requires(sizeof...(Mode) <= 1) void histogram2d(const Exec& exec, const Xs& xs, const Ys& ys,
                                                const XAxis& x_axis, const YAxis& y_axis,
                                                const Weights& weights, const Counts& counts,
                                                const Outliers& outliers, Mode... mode) {
  detail::add_histogram2d(detail::sum_or(mode...), exec, detail::plane_of(xs, ys, x_axis, y_axis),
                          weights, counts, outliers);
}

}  // namespace winnow
