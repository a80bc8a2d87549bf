// A GPU adds doubles in shared memory by compare-and-exchange, which crawls when threads crowd at
// one cell. So a hot cell gets a row of further cells, one for each lane. The hottest are the first
// that two neighbouring lanes want at once.
#pragma once

#include <winnow/core/operators.hpp>
#include <winnow/detail/tuning/accumulate.hpp>

namespace winnow::detail {

class HotRows {
  static constexpr int pair_bits = tuned::hot_row_pair_bits;
  static constexpr int rows = 2 << pair_bits;
  static constexpr std::uint32_t no_owner = ~0U;

 public:
  static constexpr int row_length = gpu_lanes;
  static constexpr int cells = rows * row_length;
  static constexpr int bytes = rows * sizeof(std::uint32_t);

  /// The rows are the cells from `first_cell` on, and `memory` holds their owners.
  KOKKOS_FORCEINLINE_FUNCTION HotRows(std::byte* memory, int first_cell)
      : owners_(reinterpret_cast<std::uint32_t*>(memory)), first_cell_(first_cell) {}

  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void clear(const Team& team) const {
    for (int row = team.rank(); row < rows; row += Team::size) owners_[row] = no_owner;
  }

  /// This thread's cell in the row of `owner`, or else `usual`. A cell that is `hot` takes a free
  /// row.
  KOKKOS_FORCEINLINE_FUNCTION int choose(int owner, int usual, bool hot, int rank) const {
    const auto own = static_cast<std::uint32_t>(owner);
    const auto row = static_cast<int>(own * golden_word >> (word_bits - pair_bits)) * 2;
    const std::uint32_t first = load_relaxed(owners_ + row);
    const std::uint32_t second = load_relaxed(owners_ + row + 1);
    if (first == own || second == own)
      return first_cell_ + (first == own ? row : row + 1) * row_length + (rank & (row_length - 1));
    if (hot && second == no_owner)
      shared_compare_exchange(owners_ + (first == no_owner ? row : row + 1), no_owner, own);
    return usual;
  }

  /// Between barriers: moves each row into its owner, and frees it.
  template <AnyTeam Team, class Cells>
  KOKKOS_FORCEINLINE_FUNCTION void settle(const Team& team, const Cells& team_cells) const {
    for (int row = team.rank(); row < rows; row += Team::size) {
      if (owners_[row] == no_owner) continue;
      double sum = Sum::identity<double>();
      for (int j = 0; j < row_length; ++j)
        sum += team_cells.take(first_cell_ + row * row_length + (row + j) % row_length);
      team_cells.add(static_cast<int>(owners_[row]), sum, [](double) {});
      owners_[row] = no_owner;
    }
  }

 private:
  std::uint32_t* owners_;
  int first_cell_;
};

}  // namespace winnow::detail
