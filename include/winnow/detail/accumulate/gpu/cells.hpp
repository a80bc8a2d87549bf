// Cells: partial results in a GPU team's own memory, which its threads update at the same time.
#pragma once

#include <winnow/detail/accumulate/rules.hpp>
#include <winnow/detail/backend/groups.hpp>
#include <winnow/detail/exact/blocks.hpp>

namespace winnow::detail {

/// For an operator that is one atomic, or that rarely changes a cell.
template <class Rule>
class PlainCells {
 public:
  using Partial = typename Rule::Partial;

  KOKKOS_FORCEINLINE_FUNCTION PlainCells(std::byte* memory, int count)
      : cells_(reinterpret_cast<Partial*>(memory)), count_(count) {}

  /// A cell that must not lose its whole range calls `wrapped(is_negative)` when it does.
  template <class Wrapped>
  KOKKOS_FORCEINLINE_FUNCTION void add(int cell, Partial value, const Wrapped& /*wrapped*/) const {
    if constexpr (std::same_as<typename Rule::Operator, Sum>) {
      shared_fetch_add(cells_ + cell, value);
    } else {
      combine_by_exchange<typename Rule::Operator>(
          cells_ + cell, value,
          [](auto* word, auto old, auto next) { return shared_compare_exchange(word, old, next); });
    }
  }

  /// Between barriers: `clear` before the additions, and `take` after them.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void clear(const Team& team) const {
    for (int cell = team.rank(); cell < count_; cell += Team::size) cells_[cell] = Rule::identity();
  }

  /// Leaves the cell clear.
  KOKKOS_FORCEINLINE_FUNCTION Partial take(int cell) const {
    const Partial partial = cells_[cell];
    cells_[cell] = Rule::identity();
    return partial;
  }

 private:
  Partial* cells_;
  int count_;
};

/// The doubles in one row of the banks of shared memory.
inline constexpr int bank_row = 16;

/// Moves a cell within its row, so that cells at a stride spread over all banks. It is its own
/// inverse.
KOKKOS_FORCEINLINE_FUNCTION unsigned swizzled(unsigned cell) {
  return cell ^ (cell / bank_row % bank_row);
}

KOKKOS_FORCEINLINE_FUNCTION constexpr index_t in_whole_rows(index_t cells) {
  return (cells + bank_row - 1) / bank_row * bank_row;
}

/// Sums of integers of 64 to 128 bits, by 32-bit atomics with carries: a GPU has no wider ones for
/// its shared memory.
template <class Rule>
class CarryCells {
 public:
  using Partial = typename Rule::Partial;

  KOKKOS_FORCEINLINE_FUNCTION CarryCells(std::byte* memory, int count)
      : words_(reinterpret_cast<std::uint32_t*>(memory)), count_(count) {}

  template <class Wrapped>
  KOKKOS_FORCEINLINE_FUNCTION void add(int cell, const Partial& value,
                                       [[maybe_unused]] const Wrapped& wrapped) const {
    const auto digits = bit_cast<Words>(value);
    std::uint64_t amount = digits.at[0];  // with the carry, of up to 33 bits
    WINNOW_UNROLL
    for (int j = 0; j < top; ++j) {
      amount += shared_fetch_add(word(j, cell), static_cast<std::uint32_t>(amount));
      amount = (amount >> word_bits) + digits.at[j + 1];
    }
    const auto last = static_cast<std::uint32_t>(amount);
    if (top != 2 && last == 0)
      return;  // as for most 64-bit counts, and exact sums of small numbers
    const std::uint32_t old = shared_fetch_add(word(top, cell), last);
    if constexpr (requires { Rule::counts_wraps; }) {
      // The sum has wrapped if its sign is that of neither term. The carry may have changed the
      // sign of `last`, so it cannot stand for the value.
      const std::uint32_t sum = old + last;
      if (static_cast<std::int32_t>((sum ^ old) & (sum ^ digits.at[top])) < 0) [[unlikely]]
        wrapped(static_cast<std::int32_t>(old) < 0);
    }
  }

  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void clear(const Team& team) const {
    for (int at = team.rank(); at < (top + 1) * count_; at += Team::size) words_[at] = 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION Partial take(int cell) const {
    Words digits;
    WINNOW_UNROLL
    for (int j = 0; j <= top; ++j) {
      digits.at[j] = *word(j, cell);
      *word(j, cell) = 0;
    }
    return bit_cast<Partial>(digits);
  }

 private:
  static constexpr int top = sizeof(Partial) / sizeof(std::uint32_t) - 1;

  struct Words {
    std::uint32_t at[top + 1];
  };

  /// Either way, the same word of neighbouring cells lies in different banks.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t* word(int j, int cell) const {
    return words_ + (top % 2 == 0 ? cell * (top + 1) + j : j * count_ + cell);
  }

  std::uint32_t* words_;
  int count_;
};

template <class Rule>
struct TeamCellsOf {
  using type = PlainCells<Rule>;
};
template <std::integral T>
requires(sizeof(T) == sizeof(std::int64_t)) struct TeamCellsOf<PlainRule<T, Sum>> {
  using type = CarryCells<PlainRule<T, Sum>>;
};
template <>
struct TeamCellsOf<ExactRule> {
  using type = CarryCells<ExactRule>;
};

template <class Rule>
using team_cells_t = typename TeamCellsOf<Rule>::type;

}  // namespace winnow::detail
