// Adds the contributions of all ranks, once, into the target that each rank holds.
#pragma once

#include <winnow/detail/accumulate/engine.hpp>
#include <winnow/detail/mpi/exact_totals.hpp>

namespace winnow::detail {

/// For a result with entries of type T.
template <class T, class Op>
void expect_same_sums(const char* call, Ranks& ranks, Op op) {
  constexpr std::uint64_t code =
      4 * type_code<real_t<T>> + (is_complex<T> ? 2 : 0) + (std::same_as<Op, Exact> ? 1 : 0);
  ranks.expect_same_code(
      "the type of the result, or the use of winnow::exact or winnow::fixed_point,",
      code + to_bits(resolution_of(call, op)));
}

/// Adds the ranks' wide totals, and enqueues their addition to the target.
template <class Exec, class T>
void add_wide_totals(Ranks& ranks, const Exec& exec, const total_t<T, Sum>* own,
                     const Target<T>& target) {
  using Total = total_t<T, Sum>;
  const Stage<Total, Exec> stage(exec, min(target.size(), most_staged));
  for (index_t first = 0; first < target.size(); first += most_staged) {
    const index_t count = min(target.size() - first, most_staged);
    stage.fill(count, FlatSource<Total>{own + first, count});
    stage.sum(ranks, count);
    launch_range(exec, "winnow::mpi::narrow", count,
                 NarrowTotals<T, Sum>{stage.data(), target, first});
  }
}

template <class Op, class Exec, class T, class Producer>
void add_totals_of_all(Ranks& ranks, const Exec& exec, const Producer& producer,
                       const Target<T>& target, const ErrorReport& report) {
  const index_t places = target.size();
  if constexpr (Repeatable<Op>) {
    add_exact_totals(ranks, exec, target, [&](const SplitSums& finish) {
      with_evaluated_producer(exec, producer, [&](const auto& evaluated) {
        with_walk_of(exec, evaluated, [&](const auto& walk) {
          sum_exactly(exec, exactly_as<Op>(evaluated, target), walk, target.layout, places, report,
                      finish);
        });
      });
    });
  } else {
    using Total = total_t<T, Sum>;
    const Scratch<Total, Exec> own(exec, places);
    launch_range(exec, "winnow::mpi::start", places,
                 Fill<Total>{own.data(), Sum::identity<Total>()});
    accumulate_items<Sum>(exec, producer, Target<Total>{target.layout, {own.data(), 1, places}},
                          report);
    add_wide_totals(ranks, exec, own.data(), target);
  }
}

/// As `accumulate_items` under Sum, Exact or FixedPoint. The target is written only after an
/// agreement. The last kernels are still running at the end, so the caller must wait and then
/// agree.
template <class Op, class Exec, class T, class Producer>
void add_items_of_all(Ranks& ranks, const Exec& exec, const Producer& producer,
                      const Target<T>& target, const ErrorReport& report) {
  with_overflows<counts_overflows<Op, T, Producer>>(exec, report, [&](Overflows overflows) {
    add_totals_of_all<Op>(ranks, exec, producer, target.counting(overflows),
                          report.without_overflows());
    report_overflows(exec, overflows, report);
  });
}

}  // namespace winnow::detail
