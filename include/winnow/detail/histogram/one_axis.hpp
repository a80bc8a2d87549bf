// A histogram as an accumulation: each item goes to its bin, or to an outlier after the last.
#pragma once

#include <winnow/detail/accumulate/engine.hpp>
#include <winnow/detail/histogram/common.hpp>
#include <winnow/detail/histogram/edge_binner.hpp>
#include <winnow/detail/memory/allocate.hpp>

namespace winnow::detail {

template <class T, class Binner>
struct ToAxis {
  static constexpr bool takes_weights = true;
  Binner binner;
  int bins;

  template <class In, class Item, class Weight>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(In& intake, index_t /*index*/, Item item,
                                              bool /*none*/, Weight weight) const {
    const int bin = binner(widened(item));
    intake.put(true, bin >= 0 ? bin : bins + Outliers::place(bin), taken_by<T, Sum>(weight));
  }
};

/// Calls `take(producer)` with the producer of the weights for a histogram of T.
template <class T, class Exec, Source S, Axis A, class Weights, class Take>
void with_binned(const Call<Exec>& call, const Exec& exec, const S& source, const A& axis,
                 const Weights& weights, bool call_waits, Take&& take) {
  with_weights(call, source, weights, [&](const auto& weight_items) {
    with_binner<widened_t<item_t<S>>>(
        call, exec, axis, call_waits, [&]<class Binner>(const Binner& binner) {
          with_items(source, [&](const auto& items) {
            take(zip(ToAxis<T, Binner>{binner, static_cast<int>(axis.size())}, items, Ones{},
                     weight_items));
          });
        });
  });
}

template <class Op, class Exec, Source S, Axis A, class Weights, class T>
void fill_histogram(const Call<Exec>& call, const Exec& exec, const S& source, const A& axis,
                    const Weights& weights, const Target<T>& target, const ErrorReport& report) {
  with_binned<T>(
      call, exec, source, axis, weights, report.for_host != nullptr,
      [&](const auto& producer) { accumulate_items<Op>(exec, producer, target, report); });
}

template <class Weights, class Exec>
using histogram_t = Histogram<vector_t<tally_t<Weights>, Exec>>;

template <class Op, class Exec, Source S, Axis A, class Weights>
histogram_t<Weights, Exec> new_histogram(Op op, const Exec& exec, const S& source, const A& axis,
                                         const Weights& weights) {
  const Call<Exec> call("winnow::histogram");
  call.check_source(source);
  const auto counts =
      allocate<vector_t<tally_t<Weights>, Exec>>(exec, call.label("counts"), axis.size());
  return finish_histogram(
      call, exec, op, counts, [&](const auto& outliers, const ErrorReport& report) {
        fill_histogram<Op>(call, exec, source, axis, weights,
                           histogram_target(call.name(), op, counts, outliers), report);
      });
}

/// Checks the outputs of a histogram of n items.
template <class Exec, Source S, Axis A, class Weights, AnyView Counts, AnyView Out>
void check_along_axis(const Call<Exec>& call, index_t n, const S& source, const A& axis,
                      const Weights& weights, const Counts& counts, const Out& outliers) {
  check_histogram<1>(call, n, counts, outliers, weights, source);
  check_axis_apart(call, axis, counts, outliers);
  call.check_extent(counts, 0, axis.size(), [] { return "the bins of the axis"; });
}

template <class Op, class Exec, Source S, Axis A, class Weights, AnyView Counts, AnyView Out>
void add_histogram(Op op, const Exec& exec, const S& source, const A& axis, const Weights& weights,
                   const Counts& counts, const Out& outliers) {
  const Call<Exec> call("winnow::histogram");
  check_along_axis(call, call.check_source(source), source, axis, weights, counts, outliers);
  const auto target = histogram_target(call.name(), op, counts, array_of(outliers));
  overflows_as_nan<Op>(exec, outliers, [&](const ErrorReport& report) {
    fill_histogram<Op>(call, exec, source, axis, weights, target, report);
  });
}

}  // namespace winnow::detail
