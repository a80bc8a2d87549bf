// Histograms over all ranks: the agreement on the axis, and the sum of the counts.
#pragma once

#include <winnow/detail/histogram/one_axis.hpp>
#include <winnow/detail/mpi/axis_code.hpp>
#include <winnow/detail/mpi/totals.hpp>

namespace winnow::detail {

inline constexpr const char* histogram_of_all = "winnow::mpi::histogram";

/// Returns the number of items on all ranks.
template <class T, class Weights, class Op, class Exec, Source S, Axis A>
index_t agree_on_histogram(const Call<Exec>& call, Ranks& ranks, const Exec& exec, Op op,
                           const S& source, const A& axis) {
  expect_same_sums<T>(call.name(), ranks, op);
  ranks.expect_same("the number of bins", axis.size());
  ranks.expect_same_code("the axis, or the use of weights,",
                         fold_code(axis_code(call, exec, axis), Source<Weights> ? 1 : 0));
  return ranks.agree(call.check_source(source));
}

template <class Op, class Exec, Source S, Axis A, class Weights, AnyView Counts>
void fill_histogram_of_all(const Call<Exec>& call, Ranks& ranks, const Exec& exec, Op op,
                           const S& source, const A& axis, const Weights& weights,
                           const Counts& counts, const StridedArray<item_t<Counts>>& outliers,
                           const ErrorReport& report) {
  const auto target = histogram_target(call.name(), op, counts, outliers, SlotOrder::row_major);
  with_binned<item_t<Counts>>(call, exec, source, axis, weights, true, [&](const auto& producer) {
    add_items_of_all<Op>(ranks, exec, producer, target, report);
  });
}

template <class Op, class Exec, Source S, Axis A, class Weights>
histogram_t<Weights, Exec> new_histogram_of_all(Op op, MPI_Comm comm, const Exec& exec,
                                                const S& source, const A& axis,
                                                const Weights& weights) {
  using T = tally_t<Weights>;
  return collectively<Exec>(histogram_of_all, comm, [&](const Call<Exec>& call, Ranks& ranks) {
    agree_on_histogram<T, Weights>(call, ranks, exec, op, source, axis);
    const auto counts = allocate<vector_t<T, Exec>>(exec, call.label("counts"), axis.size());
    auto histogram = finish_histogram(
        call, exec, op, counts, [&](const StridedArray<T>& outliers, const ErrorReport& report) {
          fill_histogram_of_all(call, ranks, exec, op, source, axis, weights, counts, outliers,
                                report);
        });
    ranks.agree();
    return histogram;
  });
}

template <class Op, class Exec, Source S, Axis A, class Weights, AnyView Counts, AnyView Out>
void add_histogram_of_all(Op op, MPI_Comm comm, const Exec& exec, const S& source, const A& axis,
                          const Weights& weights, const Counts& counts, const Out& outliers) {
  collectively<Exec>(histogram_of_all, comm, [&](const Call<Exec>& call, Ranks& ranks) {
    const index_t n =
        agree_on_histogram<item_t<Counts>, Weights>(call, ranks, exec, op, source, axis);
    check_along_axis(call, n, source, axis, weights, counts, outliers);
    throw_on_overflows(call, exec, op, counts, [&](const ErrorReport& report) {
      fill_histogram_of_all(call, ranks, exec, op, source, axis, weights, counts,
                            array_of(outliers), report);
    });
    ranks.agree();
  });
}

}  // namespace winnow::detail
