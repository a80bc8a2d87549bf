// Few items into many bins, where the totals cannot be the target itself. They are then the entries
// of a hash table, so that no kernel passes over all the bins.
#pragma once

#include <winnow/detail/accumulate/common_totals.hpp>
#include <winnow/detail/accumulate/intake.hpp>

namespace winnow::detail {

/// Gives each slot an entry, by linear probing. The slots of one place, which an exact sum has for
/// each block, all start from the same entry. Some entries always stay empty.
struct SlotTable {
  Slot* slots;
  std::uint32_t entries;
  Slot places;

  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t mixed(Slot slot) {
    const std::uint32_t bits = slot * 0x9E3779B1U;
    return (bits ^ bits >> 15U) * 0x85EBCA6BU;
  }

  KOKKOS_FORCEINLINE_FUNCTION Slot place_of(Slot slot) const {
    return slot < places ? slot : slot % places;
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t first_entry(Slot slot) const {
    return static_cast<std::uint32_t>(std::uint64_t{mixed(place_of(slot))} * entries >> word_bits);
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t after(std::uint32_t entry) const {
    return entry + 1 == entries ? 0 : entry + 1;
  }

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t claim(Slot slot) const {
    for (std::uint32_t entry = first_entry(slot);; entry = after(entry)) {
      // On a GPU the atomic takes no longer than the load.
      Slot held = is_device_code ? no_slot : load_relaxed(slots + entry);
      if (held == no_slot) held = Kokkos::atomic_compare_exchange(slots + entry, no_slot, slot);
      if (held == no_slot || held == slot) return entry;
    }
  }
};

/// Spares a hot slot most of its atomics: a GPU merges neighbouring lanes, and a CPU thread has a
/// cache.
template <class AnyRule, bool IsSerial>
class TableFunnel {
 public:
  using Rule = AnyRule;
  using Partial = typename Rule::Partial;

  KOKKOS_FORCEINLINE_FUNCTION TableFunnel(const SlotTable& table, const CommonTotals<Rule>& totals)
      : table_(table), totals_(totals) {}

  KOKKOS_FORCEINLINE_FUNCTION void add(bool is_valid, Slot slot, Partial value) {
    if constexpr (!IsSerial) {
      merge_lanes<Rule>(is_valid, slot, value);
      send(is_valid, {slot, value});
    } else if (is_valid) {
      Cell& cell = cells_[SlotTable::mixed(slot) >> (word_bits - tuned::table_cache_bits)];
      if (cell.slot == slot && Rule::can_grow(cell.value)) {
        cell.value = Rule::combine(cell.value, value);
      } else {
        send(cell.slot != no_slot, cell);
        cell = {slot, value};
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void close() const {
    if constexpr (IsSerial) {
      for (const Cell& cell : cells_) send(cell.slot != no_slot, cell);
    }
  }

 private:
  struct Cell {
    Slot slot = no_slot;
    Partial value{};
  };

  KOKKOS_FORCEINLINE_FUNCTION void send(bool is_valid, const Cell& cell) const {
    totals_.add(is_valid, is_valid ? table_.claim(cell.slot) : 0, cell.value);
  }

  const SlotTable& table_;
  const CommonTotals<Rule>& totals_;
  Cell cells_[IsSerial ? 1 << tuned::table_cache_bits : 1];
};

template <AnyTeam Team, class Rule, class Producer>
struct TableKernel {
  using Shared = NoSharedMemory;

  Producer producer;
  TargetLayout layout;
  Section section;
  SlotTable table;
  CommonTotals<Rule> totals;
  ErrorReport report;
  RunningBadBins* running;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    using Funnel = TableFunnel<Rule, Team::is_serial>;
    Funnel funnel(table, totals);
    Intake<false, Funnel, typename Producer::Terms> intake(layout, section, producer.terms(),
                                                           funnel);
    const Range own = share_of(producer.size(), team.index(), team.count());
    for (index_t index = own.first + team.rank(); index < own.last; index += Team::size)
      producer.feed_item(index, intake);
    funnel.close();
    report.gather(team, intake.bad_bins(), running, true);
  }
};

template <class Total>
struct ClearEntry {
  Slot* slots;
  Total* totals;
  Total start;

  KOKKOS_FUNCTION void operator()(index_t entry) const {
    slots[entry] = no_slot;
    totals[entry] = start;
  }
};

/// The memory of a table and its totals.
template <class Rule, class Exec>
class HashedTotals {
  using Total = typename Rule::Total;

 public:
  HashedTotals(const Exec& exec, const TablePlan& plan)
      : exec_(exec), plan_(plan), slots_(exec, plan.entries), totals_(exec, plan.entries) {}

  Total* totals() const { return totals_.data(); }

  /// Enqueues all contributions to a section, into totals that begin as `start`.
  template <FeedsItems Producer>
  SlotTable fill(const Producer& producer, const TargetLayout& layout, const Section& section,
                 const Total& start, const ErrorReport& report) const {
    using Team = team_t<Exec, tuned::plain_team>;
    const SlotTable table{slots_.data(), plan_.entries, static_cast<Slot>(section.count)};
    launch_range(exec_, "winnow::accumulate::start", plan_.entries,
                 ClearEntry<Total>{table.slots, totals(), start});
    const ZeroedScratch<RunningBadBins, Exec> running(exec_, 1);
    const CommonTotals<Rule> common({totals(), 1, plan_.entries}, 2 * producer.size());
    Team::launch(exec_, "winnow::accumulate::into_table", plan_.teams,
                 TableKernel<Team, Rule, Producer>{producer, layout, section, table, common, report,
                                                   running.data()});
    return table;
  }

 private:
  const Exec& exec_;
  TablePlan plan_;
  Scratch<Slot, Exec> slots_;
  Scratch<Total, Exec> totals_;
};

template <class Rule, class Exec, FeedsItems Producer>
TablePlan plan_table(const Exec& exec, const Producer& producer, index_t places) {
  return plan_for(exec, TableProblem{producer.size(), Producer::item_bytes, places,
                                     sizeof(typename Rule::Total)});
}

}  // namespace winnow::detail
