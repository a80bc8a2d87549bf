// What histogram and histogram2d share.
#pragma once

#include <winnow/core/results.hpp>
#include <winnow/detail/accumulate/target.hpp>
#include <winnow/detail/accumulate/zip.hpp>
#include <winnow/detail/exact/fixed_sum.hpp>
#include <winnow/detail/histogram/binners.hpp>

namespace winnow::detail {

/// Stands for the weights of a histogram that only counts.
struct NoWeights {};

/// The type of a returned histogram's entries.
template <class Weights>
struct TallyOf {
  using type = std::conditional_t<std::integral<item_t<Weights>>, std::int64_t, double>;
};
template <>
struct TallyOf<NoWeights> {
  using type = std::int64_t;
};
template <class Weights>
using tally_t = typename TallyOf<Weights>::type;

/// The operator that a call names last, if any.
inline Sum sum_or() { return {}; }

template <Repeatable Mode>
Mode sum_or(Mode mode) {
  return mode;
}

/// Checks the weights against the items, and calls `use(weights)` with what Zip takes.
template <class Exec, Source S, class Weights, class Use>
void with_weights([[maybe_unused]] const Call<Exec>& call, [[maybe_unused]] const S& source,
                  [[maybe_unused]] const Weights& weights, Use&& use) {
  static_assert(Number<item_t<S>>,
                "winnow: a histogram needs integer, bool or floating-point items");
  if constexpr (std::same_as<Weights, NoWeights>) {
    use(Ones{});
  } else {
    static_assert(Number<item_t<Weights>>,
                  "winnow: weights must be integers, bool or floating-point numbers");
    call.check_source(weights);
    call.check_same_shape(source, weights);
    with_items(weights, use);
  }
}

/// The places of `counts`, and then those of the outliers.
template <class Op, AnyView Counts>
Target<item_t<Counts>> histogram_target(const char* call, Op op, const Counts& counts,
                                        const StridedArray<item_t<Counts>>& outliers,
                                        SlotOrder order = SlotOrder::in_place) {
  static_assert(Op::template accepts<item_t<Counts>>,
                "winnow: fixed_point needs floating-point sums");
  auto target = target_of(counts, order).in_units_of(resolution_of(call, op));
  target.more = outliers;
  return target;
}

/// Checks the outputs of a histogram of `n` items, apart from the shape of `counts`.
template <int Rank, class Exec, AnyView Counts, AnyView Out, class Weights, class... Inputs>
void check_histogram(const Call<Exec>& call, index_t n, const Counts& counts, const Out& outliers,
                     const Weights& weights, const Inputs&... inputs) {
  static_assert(
      std::same_as<item_t<Counts>, item_t<Out>> && Sum::accepts<item_t<Counts>> &&
          Number<item_t<Counts>>,
      "winnow: the counts and the outliers of a histogram need one integer or floating-point type");
  call.template check_output<Rank>(counts, inputs...);
  call.template check_output<1>(outliers, counts, inputs...);
  call.check_extent(outliers, 0, Outliers::count, [] { return "for below, above and NaN"; });
  if constexpr (Source<Weights>) {
    call.check_apart(counts, weights);
    call.check_apart(outliers, weights);
  } else if constexpr (std::integral<item_t<Counts>>) {
    call.check_fits(counts, n);
  }
}

template <class Exec, Axis A, AnyView... Outputs>
void check_axis_apart([[maybe_unused]] const Call<Exec>& call, [[maybe_unused]] const A& axis,
                      [[maybe_unused]] const Outputs&... outputs) {
  if constexpr (is_bin_edges<A>) (call.check_apart(outputs, axis.edges()), ...);
}

template <class T>
struct AddCount {
  const index_t* count;
  T* sum;

  KOKKOS_FUNCTION void operator()(index_t /*i*/) const {
    if (*count != 0) *sum = convert<T>(widened(*sum) + convert<widened_t<T>>(*count));
  }
};

/// Runs `enqueue(report)` for a histogram that only enqueues, which counts each overflow as a NaN.
template <class Op, class Exec, AnyView Out, class Enqueue>
void overflows_as_nan([[maybe_unused]] const Exec& exec, const Out& outliers,
                      const Enqueue& enqueue) {
  item_t<Out>* nan = &array_of(outliers)[Outliers::place(Outliers::nan)];
  if constexpr (std::same_as<Op, FixedPoint>) {
    const Scratch<index_t, Exec> count(exec, 1);
    launch_range(exec, "winnow::accumulate::start", 1, Fill<index_t>{count.data(), 0});
    enqueue(ErrorReport{{}, nullptr, IndexArray(count.data())});
    launch_range(exec, "winnow::accumulate::overflows", 1,
                 AddCount<item_t<Out>>{count.data(), nan});
  } else {
    enqueue(ErrorReport{{}, nullptr, IndexArray(StridedArray<item_t<Out>>{nan})});
  }
}

/// Runs `enqueue(report)`, waits, and throws `std::overflow_error` if an entry has wrapped around.
template <class Op, class Exec, AnyView Counts, class Enqueue>
void throw_on_overflows(const Call<Exec>& call, const Exec& exec, Op op, const Counts& counts,
                        Enqueue&& enqueue) {
  const Readback<CallErrors, Exec> readback(exec);
  enqueue(report_into(readback.data()));
  if (const index_t overflows = readback.wait().overflows; overflows != 0)
    throw_target_overflow(call.name(), overflows, 0, "of " + describe(counts) + " and its outliers",
                          resolution_of(call.name(), op));
}

/// Runs `enqueue(outliers, report)`, waits, and returns the histogram.
template <class Op, class Exec, AnyView Counts, class Enqueue>
Histogram<Counts> finish_histogram(const Call<Exec>& call, const Exec& exec, Op op,
                                   const Counts& counts, Enqueue&& enqueue) {
  using T = item_t<Counts>;
  const Readback<Kokkos::Array<T, Outliers::count>, Exec> readback(exec);
  // Scratch may still be in use by earlier kernels, so the host must not write it.
  T* outliers = readback.data()->data();
  launch_range(exec, "winnow::accumulate::start", Outliers::count, Fill<T>{outliers, 0});
  launch_range(exec, "winnow::accumulate::start", static_cast<index_t>(counts.span()),
               Fill<T>{counts.data(), 0});
  throw_on_overflows(call, exec, op, counts, [&](const ErrorReport& report) {
    enqueue(StridedArray<T>{outliers, 1, Outliers::count},
            Repeatable<Op> ? report : report.without_overflows());
  });
  return {counts, outliers[0], outliers[1], outliers[2]};
}

}  // namespace winnow::detail
