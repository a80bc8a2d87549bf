// Cells: partial results in a team's own memory, which its threads update at the same time.
#pragma once

#include <winnow/accumulate/engine/rules.hpp>
#include <winnow/accumulate/exact/blocks.hpp>

namespace winnow::detail {

/// The cells of a CPU thread, or of a team whose operator is one atomic or rarely changes a cell.
template <class Rule>
class PlainCells {
 public:
  using Partial = typename Rule::Partial;

  /// The bytes that are needed beside one Partial per cell.
  static constexpr int extra_bytes = 0;

  /// More copies of a slot than this gain nothing.
  static constexpr int most_copies = 32;

  KOKKOS_FORCEINLINE_FUNCTION PlainCells(std::byte* memory, int count, int /*rank*/)
      : cells_(reinterpret_cast<Partial*>(memory)), count_(count) {}

  /// What does not fit goes to `spill(partial)`. `crowded` says that threads may meet at a cell.
  template <class Spill>
  KOKKOS_FORCEINLINE_FUNCTION void add(int cell, Partial value, bool /*crowded*/,
                                       const Spill& /*spill*/) const {
    if constexpr (std::same_as<typename Rule::Operator, Sum>) {
      shared_fetch_add(cells_ + cell, value);
    } else {
      combine_by_exchange<typename Rule::Operator>(
          cells_ + cell, value,
          [](auto* word, auto old, auto next) { return shared_compare_exchange(word, old, next); });
    }
  }

  /// For a thread that is its whole team.
  template <class Spill>
  KOKKOS_FORCEINLINE_FUNCTION void add_alone(int cell, const Partial& value,
                                             const Spill& spill) const {
    cells_[cell] = Rule::combine(cells_[cell], value);
    if (!Rule::can_grow(cells_[cell])) spill(take(cell));
  }

  /// Between barriers: `clear` before any addition, `settle` after them, and then `take`.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void clear(const Team& team) const {
    for (int cell = team.rank(); cell < count_; cell += Team::size) cells_[cell] = Rule::identity();
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void settle(const Team& /*team*/) {}

  /// Leaves the cell clear.
  KOKKOS_FORCEINLINE_FUNCTION Partial take(int cell) const {
    const Partial partial = cells_[cell];
    cells_[cell] = Rule::identity();
    return partial;
  }

 protected:
  KOKKOS_FORCEINLINE_FUNCTION Partial* data() const { return cells_; }
  KOKKOS_FORCEINLINE_FUNCTION int count() const { return count_; }

 private:
  Partial* cells_;
  int count_;
};

/// Sums of doubles. A GPU adds those by compare-and-exchange, which crawls when threads crowd at
/// one cell. So a cell at which a thread fails twice is spread over a row of copies, and from then
/// on holds that row's number, in a signalling NaN that no sum can give.
class RealCells : public PlainCells<PlainRule<double, Sum>> {
  using Base = PlainCells<PlainRule<double, Sum>>;
  static constexpr int row_bits = 6;
  static constexpr int rows = 1 << row_bits;
  static constexpr int row_length = 32;
  static constexpr std::uint32_t spread_mark = 0x7FF4A5A5U;
  static constexpr std::uint32_t no_owner = ~0U;

 public:
  static constexpr int extra_bytes = rows * (row_length * sizeof(double) + sizeof(std::uint32_t));
  static constexpr int most_copies = 1024;

  KOKKOS_FORCEINLINE_FUNCTION RealCells(std::byte* memory, int count, int rank)
      : Base(memory, count, rank), own_copy_(count + rank % row_length) {}

  template <class Spill>
  KOKKOS_FORCEINLINE_FUNCTION void add(int cell, double value, bool crowded,
                                       const Spill& spill) const {
    if (!crowded) return Base::add(cell, value, crowded, spill);
    std::uint64_t old = load_relaxed(word(cell));
    for (int failures = 0;;) {
      if (old >> word_bits == spread_mark) {
        cell = own_copy_ + static_cast<int>(old % rows) * row_length;
        old = load_relaxed(word(cell));
      }
      const std::uint64_t seen =
          shared_compare_exchange(word(cell), old, to_bits(from_bits<double>(old) + value));
      if (seen == old) return;
      old = seen;
      if (++failures == 2 && cell < count()) value += spread(cell);
    }
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void clear(const Team& team) const {
    Base::clear(team);
    for (int at = team.rank(); at < rows * row_length; at += Team::size) take(count() + at);
    for (int row = team.rank(); row < rows; row += Team::size) owners()[row] = no_owner;
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void settle(const Team& team) const {
    for (int row = team.rank(); row < rows; row += Team::size) {
      if (owners()[row] == no_owner) continue;
      double sum = Sum::identity<double>();
      for (int j = 0; j < row_length; ++j)
        sum += take(count() + row * row_length + (row + j) % row_length);
      data()[owners()[row]] = sum;
      owners()[row] = no_owner;
    }
    team.barrier();
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t* word(int cell) const {
    return reinterpret_cast<std::uint64_t*>(data() + cell);
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t* owners() const {
    return reinterpret_cast<std::uint32_t*>(data() + count() + rows * row_length);
  }

  /// Returns what the cell held, if this thread is the one that spreads it.
  KOKKOS_FORCEINLINE_FUNCTION double spread(int cell) const {
    constexpr unsigned tries = 4;
    const auto own = static_cast<std::uint32_t>(cell);
    WINNOW_DO_NOT_UNROLL
    for (unsigned tried = 0; tried < tries; ++tried) {
      const std::uint32_t row = ((own * golden_word >> (word_bits - row_bits)) + tried) % rows;
      const std::uint32_t owner = shared_compare_exchange(owners() + row, no_owner, own);
      if (owner == own) break;
      if (owner != no_owner) continue;
      return from_bits<double>(
          shared_exchange(word(cell), std::uint64_t{spread_mark} << word_bits | row));
    }
    return Sum::identity<double>();
  }

  int own_copy_;  ///< this thread's cell in row 0
};

/// Sums of integers of 64 or 128 bits, by 32-bit atomics with carries: a GPU has no wider ones for
/// its shared memory. Each word of the cells has its own array, so that they spread over all banks.
template <class Rule>
class CarryCells {
 public:
  using Partial = typename Rule::Partial;
  static constexpr int extra_bytes = 0;
  static constexpr int most_copies = 32;

  KOKKOS_FORCEINLINE_FUNCTION CarryCells(std::byte* memory, int count, int /*rank*/)
      : words_(reinterpret_cast<std::uint32_t*>(memory)), count_(count) {}

  template <class Spill>
  KOKKOS_FORCEINLINE_FUNCTION void add(int cell, const Partial& value, bool /*crowded*/,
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

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void clear(const Team& team) const {
    for (int at = team.rank(); at < (top + 1) * count_; at += Team::size) words_[at] = 0;
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void settle(const Team& /*team*/) {}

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
template <>
struct TeamCellsOf<PlainRule<double, Sum>> {
  using type = RealCells;
};
template <std::integral T>
requires(sizeof(T) == sizeof(std::int64_t)) struct TeamCellsOf<PlainRule<T, Sum>> {
  using type = CarryCells<PlainRule<T, Sum>>;
};
template <>
struct TeamCellsOf<ExactRule> {
  using type = CarryCells<ExactRule>;
};

/// The cells of a team of many threads.
template <class Rule>
using team_cells_t = typename TeamCellsOf<Rule>::type;

}  // namespace winnow::detail
