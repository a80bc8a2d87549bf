// Where every accumulation from sources enters the engine, and gets its rule.
#pragma once

#include <winnow/detail/accumulate/exactly.hpp>
#include <winnow/detail/accumulate/stored_zip.hpp>

namespace winnow::detail {

/// Calls `use(walk)` with the walk over a producer's sources.
template <class Exec, class Producer, class Use>
void with_walk_of(const Exec& exec, const Producer& producer, const Use& use) {
  using Team = typename Producer::template team_for<Exec>;
  with_walk<Team>(producer, [&](const auto& walk) { use(tapered<Team>(exec, walk)); });
}

/// Stands for Sum in a count whose target has no outliers, and so may serve as the totals.
struct CountInPlace {};

/// Whether the contributions under Op must not wrap around in silence: counts and repeatable sums.
template <class Op, class T, class Producer>
inline constexpr bool counts_overflows = std::same_as<Op, FixedPoint> ||
                                         (std::integral<T> &&
                                          (Producer::only_counts || std::same_as<Op, Exact>));

template <class Op, class Exec, class T, class Producer, class Walk>
void accumulate_walk(const Exec& exec, const Producer& producer, const Walk& walk,
                     const Target<T>& target, const ErrorReport& report) {
  if constexpr (Producer::only_counts) {
    accumulate<CountRule<total_t<T, Sum>, std::same_as<Op, CountInPlace>>>(exec, producer, walk,
                                                                           target, report);
  } else if constexpr (Repeatable<Op>) {
    sum_exactly(exec, exactly_as<Op>(producer, target), walk, target.layout, target.size(), report,
                RoundInto<T>{target});
    if constexpr (counts_overflows<Op, T, Producer>)
      report_overflows(exec, target.overflows, report);
  } else {
    accumulate<rule_t<T, Op>>(exec, producer, walk, target, report);
  }
}

/// As `accumulate_items`, for a producer that needs no storing.
template <class Op, class Exec, class T, class Producer>
void accumulate_evaluated(const Exec& exec, const Producer& producer, const Target<T>& target,
                          const ErrorReport& report) {
  with_overflows<counts_overflows<Op, T, Producer>>(exec, report, [&](Overflows overflows) {
    with_walk_of(exec, producer, [&](const auto& walk) {
      accumulate_walk<Op>(exec, producer, walk, target.counting(overflows), report);
    });
  });
}

/// Enqueues all contributions to `target` under Op, which is CountInPlace or an operator.
template <class Op, class Exec, class T, class Producer>
void accumulate_items(const Exec& exec, const Producer& producer, const Target<T>& target,
                      const ErrorReport& report) {
  with_evaluated_producer(exec, producer, [&](const auto& evaluated) {
    accumulate_evaluated<Op>(exec, evaluated, target, report);
  });
}

}  // namespace winnow::detail
