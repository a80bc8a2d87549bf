// histogram: the number of items, or the sum of their weights, in each bin of an axis.
#pragma once

#include <winnow/detail/histogram/common.hpp>

namespace winnow {
namespace detail {

template <class T, class Binner>
struct ToAxis {
  static constexpr bool takes_weights = true;
  Binner binner;
  int bins;

  template <class In, class Item, class Weight>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(In& intake, index_t /*index*/, Item item,
                                              bool /*none*/, Weight weight) const {
    const int bin = binner(item);
    intake.put(true, bin >= 0 ? bin : bins + Outliers::place(bin), taken_by<T, Sum>(weight));
  }
};

/// Calls `take(producer)` with the producer of the weights for a histogram of T.
template <class T, class Exec, Source S, Axis A, class Weights, class Take>
void with_binned(const Call<Exec>& call, const Exec& exec, const S& source, const A& axis,
                 const Weights& weights, bool may_wait, Take&& take) {
  with_weights(call, source, weights, [&](const auto& weight_items) {
    with_binner<item_t<S>>(call, exec, axis, may_wait, [&]<class Binner>(const Binner& binner) {
      with_items(source, [&](const auto& items) {
        take(zip(ToAxis<T, Binner>{binner, static_cast<int>(axis.size())}, items, Ones{},
                 weight_items));
      });
    });
  });
}

template <class Op, class Exec, Source S, Axis A, class Weights, class T>
void fill_histogram(const Call<Exec>& call, const Exec& exec, const S& source, const A& axis,
                    const Weights& weights, const Target<T>& target, const StrayReport& report) {
  with_binned<T>(
      call, exec, source, axis, weights, report.for_host != nullptr,
      [&](const auto& producer) { accumulate_items<Op>(exec, producer, target, report); });
}

template <class Weights, class Exec>
using histogram_t = Histogram<vector_t<tally_t<Weights>, Exec>>;

template <class Op, class Exec, Source S, Axis A, class Weights>
histogram_t<Weights, Exec> new_histogram(const Exec& exec, const S& source, const A& axis,
                                         const Weights& weights) {
  const Call<Exec> call("winnow::histogram");
  call.check_source(source);
  const auto counts =
      allocate<vector_t<tally_t<Weights>, Exec>>(exec, call.label("counts"), axis.size());
  return finish_histogram<Op>(call, exec, counts,
                              [&](const auto& outliers, const StrayReport& report) {
                                fill_histogram<Op>(call, exec, source, axis, weights,
                                                   histogram_target(counts, outliers), report);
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
void add_histogram(const Exec& exec, const S& source, const A& axis, const Weights& weights,
                   const Counts& counts, const Out& outliers) {
  const Call<Exec> call("winnow::histogram");
  check_along_axis(call, call.check_source(source), source, axis, weights, counts, outliers);
  fill_histogram<Op>(call, exec, source, axis, weights,
                     histogram_target(counts, slots_of(outliers)), overflows_as_nan(outliers));
}

}  // namespace detail

/// Returns 64-bit counts. Waits for `exec`. Throws `std::invalid_argument` for edges that descend.
template <ExecutionSpace Exec, Source S, Axis A>
detail::histogram_t<detail::NoWeights, Exec> histogram(const Exec& exec, const S& source,
                                                       const A& axis) {
  return detail::new_histogram<Sum>(exec, source, axis, detail::NoWeights{});
}

/// Returns sums of the weights, which have the shape of the source: 64-bit integers, or doubles for
/// floating-point weights. `winnow::exact` may follow.
template <ExecutionSpace Exec, Source S, Axis A, Source Weights, std::same_as<Exact>... Mode>
detail::histogram_t<Weights, Exec> histogram(const Exec& exec, const S& source, const A& axis,
                                             const Weights& weights, Mode... /*exact*/) {
  return detail::new_histogram<detail::sum_t<Mode...>>(exec, source, axis, weights);
}

/// Enqueues the additions to `counts`, and to `outliers`: below, above and NaN. If the edges
/// descend, every item goes to NaN, and so does a one for each count or exact sum that wraps
/// around. Throws `std::invalid_argument` if a shape is wrong, the type of the counts is too
/// narrow, or arguments overlap.
template <ExecutionSpace Exec, Source S, Axis A, AnyView Counts, AnyView Outliers>
void histogram(const Exec& exec, const S& source, const A& axis, const Counts& counts,
               const Outliers& outliers) {
  detail::add_histogram<Sum>(exec, source, axis, detail::NoWeights{}, counts, outliers);
}

template <ExecutionSpace Exec, Source S, Axis A, Source Weights, AnyView Counts, AnyView Outliers,
          std::same_as<Exact>... Mode>
void histogram(const Exec& exec, const S& source, const A& axis, const Weights& weights,
               const Counts& counts, const Outliers& outliers, Mode... /*exact*/) {
  detail::add_histogram<detail::sum_t<Mode...>>(exec, source, axis, weights, counts, outliers);
}

}  // namespace winnow
