// Accumulates into a target: directly, or by way of wider totals where its type needs them.
// A producer's `feed<Shape>(place, intake)` contributes one batch of its walk. It also names its
// `team_for<Exec>` and its `item_bytes`, has `terms()` for an exact sum, and says whether it
// `only_counts`.
#pragma once

#include <winnow/detail/accumulate/cpu/on_cpu.hpp>
#include <winnow/detail/accumulate/gpu/on_gpu.hpp>
#include <winnow/detail/accumulate/hashed.hpp>

namespace winnow::detail {

/// Enqueues all contributions to one section.
template <class Exec, class Rule, class Producer, class Walk>
void accumulate_section(const Exec& exec, const Producer& producer, const Walk& walk,
                        const Destination<Rule>& to) {
  using Team = typename Producer::template team_for<Exec>;
  if constexpr (is_cpu<Exec>) {
    accumulate_on_cpu<Team>(exec, producer, walk, to);
  } else {
    accumulate_on_gpu<Team>(exec, producer, walk, to);
  }
}

/// The bytes of totals and of a spool that a call may take. With the margin of scratch and the
/// teams' memory, that stays below the size of its input and 64 MiB.
template <class Producer, class Walk>
index_t totals_budget(const Walk& walk) {
  constexpr index_t least = 24 << 20;
  return least + walk.items() * Producer::item_bytes / 8 * 7;
}

/// Combines each total into its place, and leaves it as the identity.
template <class T, class Op>
struct NarrowTotals {
  using Total = total_t<T, Op>;
  Total* totals;
  Target<T> target;
  index_t first;
  const Slot* slots = nullptr;  ///< of the totals, if those are the entries of a table

  KOKKOS_FUNCTION void operator()(index_t slot) const {
    const Total total = totals[slot];
    if (same_bits(total, Op::template identity<Total>())) return;
    totals[slot] = Op::template identity<Total>();
    T& place = target[first + (slots == nullptr ? slot : slots[slot])];
    target.overflows.check_count(place, convert<T>(total));
    place = convert<T>(Op::combine(convert<Total>(place), total));
  }
};

template <class Producer, class Exec, class T, class Op>
void narrow(const Exec& exec, index_t count, const NarrowTotals<T, Op>& totals,
            [[maybe_unused]] const ErrorReport& report) {
  constexpr const char* label = "winnow::accumulate::narrow";
  if constexpr (Producer::only_counts && std::integral<T>) {
    launch_and_report(exec, label, count, totals, totals.target.overflows, report);
  } else {
    launch_range(exec, label, count, totals);
  }
}

/// Enqueues all contributions to `target`, and the report of its overflows.
template <class Rule, class Exec, class T, class Producer, class Walk>
void accumulate(const Exec& exec, const Producer& producer, const Walk& walk,
                const Target<T>& target, const ErrorReport& report) {
  using Total = typename Rule::Total;
  using Op = typename Rule::Operator;
  const index_t places = target.size();
  constexpr index_t total_bytes = sizeof(Total);
  const index_t budget = totals_budget<Producer>(walk);
  const index_t most_slots = min(places, index_t{no_slot});
  if constexpr (std::same_as<Total, T>) {
    if (target.is_one_row()) {
      const Sections sections{places, most_slots};
      for (index_t number = 0; sections.has(number); ++number) {
        const Section section = sections[number];
        const StridedArray<T> totals{target.places.data + section.first * target.places.stride,
                                     target.places.stride, section.count};
        accumulate_section(exec, producer, walk,
                           Destination<Rule>{target.layout, sections, number, totals,
                                             number == 0 ? report : report.without_bad_bins(),
                                             budget, target.overflows});
      }
      return;
    }
  }
  if constexpr (FeedsItems<Producer>) {
    if (const TablePlan plan = plan_table<Rule>(exec, producer, places); plan.entries != 0) {
      const HashedTotals<Rule, Exec> hashed(exec, plan);
      const Sections sections{places, most_slots};
      for (index_t number = 0; sections.has(number); ++number) {
        const Section section = sections[number];
        const SlotTable table =
            hashed.fill(producer, target.layout, section, Op::template identity<Total>(),
                        number == 0 ? report : report.without_bad_bins());
        narrow<Producer>(exec, plan.entries,
                         NarrowTotals<T, Op>{hashed.totals(), target, section.first, table.slots},
                         report);
      }
      return;
    }
  }
  const Sections sections{places, min(most_slots, budget / total_bytes)};
  constexpr bool starts_at_zero =
      std::integral<Total> && (std::same_as<Op, Sum> || std::same_as<Op, Or>);
  const Scratch<Total, Exec, starts_at_zero ? Contents::zero : Contents::undefined> wide(
      exec, sections.slots);
  launch_range(exec, "winnow::accumulate::start", starts_at_zero ? 0 : sections.slots,
               Fill<Total>{wide.data(), Op::template identity<Total>()});
  for (index_t section = 0; sections.has(section); ++section) {
    accumulate_section(exec, producer, walk,
                       Destination<Rule>{target.layout,
                                         sections,
                                         section,
                                         {wide.data(), 1, sections.slots},
                                         section == 0 ? report : report.without_bad_bins(),
                                         budget - sections.slots * total_bytes});
    narrow<Producer>(exec, sections[section].count,
                     NarrowTotals<T, Op>{wide.data(), target, sections[section].first}, report);
  }
}

}  // namespace winnow::detail
