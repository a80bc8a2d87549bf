// Accumulates into a target: directly, or by way of wider totals where its type needs them.
#pragma once

#include <winnow/accumulate/engine/kernel.hpp>

namespace winnow::detail {

/// The bytes of totals and of a spool that a call may take. With the margin of scratch and the
/// teams' memory, that stays below the size of its input and 64 MiB.
template <class Producer, class Walk>
index_t totals_budget(const Walk& walk) {
  constexpr index_t least = 24 << 20;
  return least + items_of(walk) * Producer::item_bytes / 8 * 7;
}

/// Combines each total into its place, and leaves it as the identity.
template <class T, class Op>
struct NarrowTotals {
  using Total = total_t<T, Op>;
  Total* totals;
  Target<T> target;
  index_t first;

  KOKKOS_FUNCTION void operator()(index_t slot) const {
    const Total total = totals[slot];
    if (same_bits(total, Op::template identity<Total>())) return;
    totals[slot] = Op::template identity<Total>();
    T& place = target[first + slot];
    place = static_cast<T>(Op::combine(static_cast<Total>(place), total));
  }
};

/// Enqueues all contributions to `target`.
template <class Rule, class Exec, class T, class Producer, class Walk>
void accumulate(const Exec& exec, const Producer& producer, const Walk& walk,
                const Target<T>& target, const StrayReport& report) {
  using Total = typename Rule::Total;
  using Op = typename Rule::Operator;
  const index_t places = target.size();
  constexpr index_t total_bytes = sizeof(Total);
  const index_t budget = Producer::repeatable ? totals_budget<Producer>(walk) : 0;
  if constexpr (std::same_as<Total, T>) {
    if (target.is_one_row()) {
      return accumulate_section(
          exec, producer, walk,
          Destination<Rule>{target.layout, {places, places}, 0, target.places, report, budget});
    }
  }
  const Sections sections{places,
                          Producer::repeatable ? min(places, budget / total_bytes) : places};
  const Scratch<Total, Exec> wide(exec, sections.slots);
  launch_range(exec, "winnow::accumulate::start", sections.slots,
               Fill<Total>{wide.data(), Op::template identity<Total>()});
  for (index_t section = 0; section == 0 || sections[section].count > 0; ++section) {
    accumulate_section(exec, producer, walk,
                       Destination<Rule>{target.layout,
                                         sections,
                                         section,
                                         {wide.data(), 1, sections.slots},
                                         report,
                                         budget - sections.slots * total_bytes});
    launch_range(exec, "winnow::accumulate::narrow", sections[section].count,
                 NarrowTotals<T, Op>{wide.data(), target, sections[section].first});
  }
}

}  // namespace winnow::detail
