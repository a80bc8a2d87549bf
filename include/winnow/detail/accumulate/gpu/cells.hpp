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

  /// What does not fit goes to `spill(partial)`.
  template <class Spill>
  KOKKOS_FORCEINLINE_FUNCTION void add(int cell, Partial value, const Spill& /*spill*/) const {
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

/// Sums of integers of 64 or 128 bits, by 32-bit atomics with carries: a GPU has no wider ones for
/// its shared memory. Each word of the cells has its own array, so that they spread over all banks.
template <class Rule>
class CarryCells {
 public:
  using Partial = typename Rule::Partial;

  KOKKOS_FORCEINLINE_FUNCTION CarryCells(std::byte* memory, int count)
      : words_(reinterpret_cast<std::uint32_t*>(memory)), count_(count) {}

  template <class Spill>
  KOKKOS_FORCEINLINE_FUNCTION void add(int cell, const Partial& value,
                                       [[maybe_unused]] const Spill& spill) const {
    const auto digits = bit_cast<Words>(value);
    std::uint32_t carry = 0;
    WINNOW_UNROLL
    for (int j = 0; j < top; ++j) {
      const std::uint32_t amount = digits.at[j] + carry;
      const std::uint32_t old = shared_fetch_add(words_ + j * count_ + cell, amount);
      carry = amount < carry || old + amount < old ? 1 : 0;
    }
    const std::uint32_t amount = digits.at[top] + carry;
    if (amount == 0) return;
    const std::uint32_t old = shared_fetch_add(words_ + top * count_ + cell, amount);
    if constexpr (std::same_as<Rule, ExactRule>) {
      const std::int64_t sum = std::int64_t{static_cast<std::int32_t>(old)} +
                               static_cast<std::int32_t>(digits.at[top]) + carry;
      if (sum == static_cast<std::int32_t>(sum)) return;
      // The cell has wrapped by 2^128, which is more than a Wide holds.
      constexpr std::uint64_t quarter = std::uint64_t{1} << 62U;
      WINNOW_DO_NOT_UNROLL
      for (int j = 0; j < 4; ++j) spill(Wide{0, sum < 0 ? -quarter : quarter});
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
      digits.at[j] = words_[j * count_ + cell];
      words_[j * count_ + cell] = 0;
    }
    return bit_cast<Partial>(digits);
  }

 private:
  static constexpr int top = sizeof(Partial) / sizeof(std::uint32_t) - 1;

  struct Words {
    std::uint32_t at[top + 1];
  };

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
