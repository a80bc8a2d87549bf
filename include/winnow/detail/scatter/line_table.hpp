// A table of cells in a GPU team's memory that follows the data. It knows nothing of the grid: a
// line of consecutive slots takes a free place when it is first used, and keeps it until the table
// is emptied. A value whose places are taken misses.
#pragma once

#include <winnow/detail/primitives/scan.hpp>
#include <winnow/detail/scatter/plan.hpp>
#include <winnow/detail/scatter/scaled_cells.hpp>

namespace winnow::detail {

/// TeamCells documents the interface.
template <class Totals>
class LineTable {
  using Cells = table_cells_t<Totals>;
  static constexpr int line_number_bits = word_bits - scale_bits;
  /// No value has this tag: the plan keeps line numbers below it, and that of `no_slot` is above.
  static constexpr std::uint32_t no_tag = (1U << line_number_bits) - 1;
  static_assert(tuned::line_bits < scale_bits);
  static constexpr int line_slots = 1 << tuned::line_bits;

 public:
  KOKKOS_FORCEINLINE_FUNCTION LineTable(std::byte* memory, int lines)
      : tags_(reinterpret_cast<std::uint32_t*>(memory)),
        cells_(reinterpret_cast<std::byte*>(tags_ + lines), lines * line_slots),
        lines_(lines) {}

  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void clear(const Team& team) const {
    cells_.clear(team);
    clear_tags(team);
  }

  /// False if the value missed. There is no loop, after which lanes might not come together again.
  template <int Probes>
  KOKKOS_FORCEINLINE_FUNCTION bool add(Slot slot, const typename Cells::Value& value,
                                       const Totals& totals) const {
    const int scale = Cells::scale_of(value);
    const std::uint32_t tag = slot / line_slots | static_cast<std::uint32_t>(scale)
                                                      << line_number_bits;
    auto line = static_cast<int>(std::uint64_t{tag * golden_word} * static_cast<unsigned>(lines_) >>
                                 word_bits);
    std::uint32_t held = find_or_claim(line, tag, slot);
    if (Probes == 2 && held != tag) held = find_or_claim(line ^= 1, tag, slot);
    if (held != tag) return false;
    cells_.add(cell_of(line, slot), value, totals, slot);
    return true;
  }

  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void empty(const Team& team, const Totals& totals) const {
    for_each_strided(team, lines_ * line_slots, [&](int at) {
      const int line = at >> tuned::line_bits;
      const std::uint32_t tag = tags_[line];
      if (tag == no_tag) return;
      const Slot slot = (tag & low_bits(line_number_bits)) * line_slots + (at & (line_slots - 1));
      cells_.send(cell_of(line, slot), static_cast<int>(tag >> line_number_bits), totals, slot);
    });
    team.barrier();
    clear_tags(team);
  }

 private:
  /// Each line is rotated by its place, so that slots at a stride still spread over all banks.
  KOKKOS_FORCEINLINE_FUNCTION static int cell_of(int line, Slot slot) {
    return line * line_slots + static_cast<int>((slot + line) % line_slots);
  }

  /// Returns the tag that the line then has.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t find_or_claim(int line, std::uint32_t tag,
                                                          Slot slot) const {
    std::uint32_t held = load_relaxed(tags_ + line);
    if (held == no_tag) [[unlikely]] {
      if (Cells::has_cells(static_cast<int>(tag >> line_number_bits)) && slot != no_slot) {
        held = shared_compare_exchange(tags_ + line, no_tag, tag);
        if (held == no_tag) held = tag;
      }
    }
    return held;
  }

  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void clear_tags(const Team& team) const {
    for_each_strided(team, lines_, [&](int line) { tags_[line] = no_tag; });
  }

  std::uint32_t* tags_;
  Cells cells_;
  int lines_;
};

}  // namespace winnow::detail
