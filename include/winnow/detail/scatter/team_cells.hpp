// One target's part of a GPU team's memory, in which values wait on their way to the totals.
#pragma once

#include <winnow/detail/scatter/line_table.hpp>
#include <winnow/detail/scatter/plain_totals.hpp>
#include <winnow/detail/scatter/private_bins.hpp>

namespace winnow::detail {

/// How one thread uses that memory. It is one word, to keep the call at each add short.
class CellsUse {
 public:
  CellsUse() = default;

  /// With `merges`, neighbouring lanes first combine their values for one slot.
  KOKKOS_FORCEINLINE_FUNCTION CellsUse(const CellsPlan& plan, CellKind kind, bool merges,
                                       int rank) {
    const int count = kind == CellKind::table ? plan.lines : plan.private_cells;
    const std::uint32_t own = rank & low_bits(plan.copy_bits);
    word_ = static_cast<std::uint32_t>(kind) << kind_at | (merges ? 1U << merges_at : 0) |
            plan.copy_bits << copy_bits_at | own << own_at | count;
  }

  KOKKOS_FORCEINLINE_FUNCTION CellKind kind() const {
    return static_cast<CellKind>(word_ >> kind_at);
  }
  KOKKOS_FORCEINLINE_FUNCTION bool merges() const { return (word_ >> merges_at & 1U) != 0; }
  KOKKOS_FORCEINLINE_FUNCTION unsigned copy_bits() const {
    return (word_ & low_bits(merges_at)) >> copy_bits_at;
  }
  /// The thread's copy of the private bins.
  KOKKOS_FORCEINLINE_FUNCTION unsigned own() const {
    return (word_ & low_bits(copy_bits_at)) >> own_at;
  }
  /// Of private cells or lines.
  KOKKOS_FORCEINLINE_FUNCTION int count() const {
    return static_cast<int>(word_ & low_bits(own_at));
  }

 private:
  static constexpr int own_at = 16;
  static constexpr int copy_bits_at = 24;
  static constexpr int merges_at = 28;
  static constexpr int kind_at = 29;
  static_assert(tuned::scatter_team.size <= 1 << (copy_bits_at - own_at));

  std::uint32_t word_ = 0;
};

/// The memory starts with a copy of the Totals.
template <class Totals>
class TeamCells {
  using Rule = typename Totals::Rule;
  using Partial = typename Rule::Partial;
  using Value = typename Totals::Value;
  static_assert(sizeof(Totals) <= cells_header_bytes);

 public:
  /// Under Min, Max and Or most values only read their cell.
  static constexpr bool gains_by_merging = [] {
    if constexpr (is_plain<Totals>)
      return Totals::is_sum;
    else
      return true;
  }();

  KOKKOS_FORCEINLINE_FUNCTION TeamCells(std::byte* memory, CellsUse use)
      : memory_(memory), use_(use) {}

  /// All threads of the team call this together, and a barrier must follow.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void clear(const Team& team, const Totals& totals) const {
    if (team.rank() == 0) *reinterpret_cast<Totals*>(memory_) = totals;
    if (use_.kind() == CellKind::private_bins) private_bins().clear(team);
    if (use_.kind() == CellKind::table) table().clear(team);
  }

  /// With `no_slot` it does nothing. `lines` are those of a table that needs no merging and no
  /// second try, or zero. Returns 1 if the value went on to its total, and else 0. Were this
  /// inlined at each add, the compiler would no longer unroll the body's loops.
  WINNOW_DO_NOT_INLINE KOKKOS_FUNCTION static unsigned add(std::byte* memory, int lines,
                                                           CellsUse use, Slot slot, Value value) {
    const Totals& totals = *reinterpret_cast<const Totals*>(memory);
    const TeamCells cells(memory, use);
    if (!is_plain<Totals> && slot == no_slot) return 0;
    if constexpr (std::same_as<Rule, ExactRule>) {
      // Its table takes a value as it comes.
      if (use.kind() == CellKind::table && cells.table().template add<1>(slot, value, totals))
        return 0;
    }
    Partial partial = totals.prepare(slot, value);
    if (Rule::can_grow(partial) && cells.keeps(lines, slot, partial, totals)) return 0;
    if (slot == no_slot || is_zero(partial)) return 0;
    totals.add(slot, partial);
    return 1;
  }

  /// All threads of the team call this together, between barriers. It leaves the cells clear.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void empty(const Team& team, const Totals& totals) const {
    if (use_.kind() == CellKind::private_bins && Totals::planes == 1)
      private_bins().empty(team, totals);
    if (use_.kind() == CellKind::table) table().empty(team, totals);
  }

 private:
  /// Zero has no scale, and so always misses a table of doubles.
  KOKKOS_FORCEINLINE_FUNCTION static bool is_zero(const Partial& partial) {
    if constexpr (minds_crowds<Rule>)
      return to_bits(partial) << 1U == 0;
    else
      return Rule::is_identity(partial);
  }

  /// If false, `partial` is what must go to the total.
  KOKKOS_FORCEINLINE_FUNCTION bool keeps([[maybe_unused]] int lines, Slot slot, Partial& partial,
                                         const Totals& totals) const {
    if constexpr (std::same_as<Rule, ExactRule>) {
      return false;
    } else {
      if (lines > 0)
        return LineTable<Totals>(memory_ + cells_header_bytes, lines)
            .template add<1>(slot, partial, totals);
      bool is_valid = slot != no_slot;
      if (use_.merges()) merge_lanes<Rule>(is_valid, slot, partial);
      if (!is_valid) return true;
      if (use_.kind() == CellKind::table) return table().template add<2>(slot, partial, totals);
      if (use_.kind() == CellKind::private_bins)
        private_bins().add(use_.own(), slot, partial, totals);
      return use_.kind() == CellKind::private_bins;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION PrivateBins<Totals> private_bins() const {
    return {memory_ + cells_header_bytes, use_.count(), use_.copy_bits()};
  }
  KOKKOS_FORCEINLINE_FUNCTION LineTable<Totals> table() const {
    return {memory_ + cells_header_bytes, use_.count()};
  }

  std::byte* memory_;
  CellsUse use_;
};

}  // namespace winnow::detail
