// Where every accumulation from sources enters the engine, and gets its rule.
#pragma once

#include <winnow/accumulate/exact/accumulate.hpp>

namespace winnow::detail {

/// Calls `use(walk)` with the walk over a producer's sources.
template <class Exec, class Producer, class Use>
void with_walk_of(const Exec& exec, const Producer& producer, const Use& use) {
  using Team = typename Producer::template team_for<Exec>;
  with_walk<Team>(producer, [&](const auto& walk) { use(tapered<Team>(exec, walk)); });
}

/// Enqueues all contributions to `target` under Op, which is Exact or an operator.
template <class Op, class Exec, class T, class Producer>
void accumulate_items(const Exec& exec, const Producer& producer, const Target<T>& target,
                      const StrayReport& report) {
  with_walk_of(exec, producer, [&](const auto& walk) {
    if constexpr (Producer::only_counts) {
      accumulate<CountRule<total_t<T, Sum>>>(exec, producer, walk, target, report);
    } else if constexpr (!std::same_as<Op, Exact>) {
      accumulate<rule_t<T, Op>>(exec, producer, walk, target, report);
    } else if constexpr (std::integral<T>) {
      accumulate<rule_t<T, Sum>>(exec, producer, walk, target, report);
    } else {
      sum_exactly(exec, producer, walk, target.layout, target.size(), report, RoundInto<T>{target});
    }
  });
}

}  // namespace winnow::detail
