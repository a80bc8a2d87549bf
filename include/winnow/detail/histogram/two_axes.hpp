// A histogram of pairs as an accumulation.
#pragma once

#include <winnow/detail/accumulate/engine.hpp>
#include <winnow/detail/histogram/common.hpp>
#include <winnow/detail/histogram/edge_binner.hpp>
#include <winnow/detail/memory/allocate.hpp>

namespace winnow::detail {

/// As in NumPy, the edges of two dimensions are never rounded to `float`.
template <Source S>
using widened_item_t = std::conditional_t<RealNumber<item_t<S>>, double, item_t<S>>;

template <class T, class XBinner, class YBinner>
struct ToAxes {
  static constexpr bool takes_weights = true;
  XBinner x_binner;
  YBinner y_binner;
  TargetLayout layout;
  index_t first_outlier;

  template <class In, class X, class Y, class Weight>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(In& intake, index_t /*index*/, X x, Y y,
                                              Weight weight) const {
    const int row = x_binner(widened(x));
    const int column = y_binner(widened(y));
    const index_t place = min(row, column) >= 0
                              ? row * layout.bin_step + column * layout.column_step
                              : first_outlier + Outliers::place(min(row, column));
    intake.put(true, place, taken_by<T, Sum>(weight));
  }
};

template <Source Xs, Source Ys, Axis XAxis, Axis YAxis>
struct Plane {
  const Xs& xs;
  const Ys& ys;
  const XAxis& x_axis;
  const YAxis& y_axis;

  template <class Exec>
  index_t check(const Call<Exec>& call) const {
    static_assert(Number<item_t<Ys>>,
                  "winnow: a histogram needs integer, bool or floating-point items");
    require_in_range(call.name(), "the number of bins", x_axis.size() * y_axis.size(), most_items);
    call.check_source(ys);
    call.check_same_shape(xs, ys);
    return call.check_source(xs);
  }

  template <class Op, class Exec, class Weights, AnyView Counts>
  void fill(const Call<Exec>& call, const Exec& exec, Op op, const Weights& weights,
            const Counts& counts, const StridedArray<item_t<Counts>>& outliers,
            const ErrorReport& report) const {
    const bool call_waits = report.for_host != nullptr;
    const auto target = histogram_target(call.name(), op, counts, outliers);
    const auto run = [&](const auto& use, const auto& weight_items) {
      with_items(xs, [&](const auto& x_items) {
        with_items(ys, [&](const auto& y_items) {
          accumulate_items<Op>(exec, zip(use, x_items, y_items, weight_items), target, report);
        });
      });
    };
    with_weights(call, xs, weights, [&](const auto& weight_items) {
      with_binner<widened_item_t<Xs>>(
          call, exec, x_axis, call_waits, [&]<class XBinner>(const XBinner& x_binner) {
            with_binner<widened_item_t<Ys>>(
                call, exec, y_axis, call_waits, [&]<class YBinner>(const YBinner& y_binner) {
                  run(ToAxes<item_t<Counts>, XBinner, YBinner>{x_binner, y_binner, target.layout,
                                                               target.places.size},
                      weight_items);
                });
          });
    });
  }
};

template <class Weights, class Exec>
using histogram2d_t = Histogram<matrix_t<tally_t<Weights>, Exec>>;

template <class Op, class Exec, class... P, class Weights>
histogram2d_t<Weights, Exec> new_histogram2d(Op op, const Exec& exec, const Plane<P...>& plane,
                                             const Weights& weights) {
  const Call<Exec> call("winnow::histogram2d");
  plane.check(call);
  const auto counts = allocate<matrix_t<tally_t<Weights>, Exec>>(
      exec, call.label("counts"), plane.x_axis.size(), plane.y_axis.size());
  return finish_histogram(call, exec, op, counts,
                          [&](const auto& outliers, const ErrorReport& report) {
                            plane.fill(call, exec, op, weights, counts, outliers, report);
                          });
}

template <class Op, class Exec, class... P, class Weights, AnyView Counts, AnyView Out>
void add_histogram2d(Op op, const Exec& exec, const Plane<P...>& plane, const Weights& weights,
                     const Counts& counts, const Out& outliers) {
  const Call<Exec> call("winnow::histogram2d");
  check_histogram<2>(call, plane.check(call), counts, outliers, weights, plane.xs, plane.ys);
  check_axis_apart(call, plane.x_axis, counts, outliers);
  check_axis_apart(call, plane.y_axis, counts, outliers);
  call.check_extent(counts, 0, plane.x_axis.size(), [] { return "the bins of the first axis"; });
  call.check_extent(counts, 1, plane.y_axis.size(), [] { return "the bins of the second axis"; });
  overflows_as_nan<Op>(exec, outliers, [&](const ErrorReport& report) {
    plane.fill(call, exec, op, weights, counts, array_of(outliers), report);
  });
}

template <Source Xs, Source Ys, Axis XAxis, Axis YAxis>
Plane<Xs, Ys, XAxis, YAxis> plane_of(const Xs& xs, const Ys& ys, const XAxis& x_axis,
                                     const YAxis& y_axis) {
  return {xs, ys, x_axis, y_axis};
}

}  // namespace winnow::detail
