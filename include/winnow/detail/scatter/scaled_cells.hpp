// Sums of doubles in a GPU's shared memory, which has fast atomics only for 32-bit integers. The
// binades are cut into scales of 32. Within one, a double is a 96-bit integer, so a cell that takes
// only one scale sums without any rounding.
#pragma once

#include <winnow/detail/accumulate/gpu/cells.hpp>

namespace winnow::detail {

/// Gives the cells of any rule the interface of ScaledCells, with one scale for all values.
template <class Totals>
class UnscaledCells {
  using Rule = typename Totals::Rule;

 public:
  using Value = typename Rule::Partial;
  static constexpr int cell_bytes = sizeof(Value);

  KOKKOS_FORCEINLINE_FUNCTION UnscaledCells(std::byte* memory, int count) : cells_(memory, count) {}

  KOKKOS_FORCEINLINE_FUNCTION static int scale_of(const Value& /*value*/) { return 0; }
  KOKKOS_FORCEINLINE_FUNCTION static bool has_cells(int /*scale*/) { return true; }

  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void clear(const Team& team) const {
    cells_.clear(team);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(int cell, const Value& value, const Totals& totals,
                                       Slot slot) const {
    cells_.add(cell, value, Wrapped{totals, slot});
  }

  KOKKOS_FORCEINLINE_FUNCTION Value take(int cell) const { return cells_.take(cell); }

  KOKKOS_FORCEINLINE_FUNCTION void send(int cell, int /*scale*/, const Totals& totals,
                                        Slot slot) const {
    if (const Value sum = take(cell); !Rule::is_identity(sum)) totals.add(slot, sum);
  }

 private:
  /// Not a lambda, which a compiler may leave a call.
  struct Wrapped {
    const Totals& totals;
    Slot slot;

    KOKKOS_FORCEINLINE_FUNCTION void operator()(bool is_negative) const {
      totals.add_wrap(slot, is_negative);
    }
  };

  team_cells_t<Rule> cells_;
};

struct ScaledRule {
  static constexpr bool counts_wraps = true;

  /// Two's complement, from the lowest word up.
  struct Partial {
    std::uint32_t words[3];
  };
};

template <class Totals>
class ScaledCells {
  using Words = ScaledRule::Partial;
  static constexpr int fraction_bits = std::numeric_limits<double>::digits - 1;
  static constexpr bool is_exact = std::same_as<typename Totals::Rule, ExactRule>;

 public:
  using Value = double;
  static constexpr int cell_bytes = sizeof(Words);

  KOKKOS_FORCEINLINE_FUNCTION ScaledCells(std::byte* memory, int count) : cells_(memory, count) {}

  KOKKOS_FORCEINLINE_FUNCTION static int scale_of(double value) {
    return static_cast<int>(position_of(value) / word_bits);
  }

  /// Zero, subnormal numbers, infinities and NaN are in the scales at the ends, which have none.
  KOKKOS_FORCEINLINE_FUNCTION static bool has_cells(int scale) { return is_below(scale - 4, 58); }

  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void clear(const Team& team) const {
    cells_.clear(team);
  }

  /// What outgrows the cell goes to its slot of the totals.
  KOKKOS_FORCEINLINE_FUNCTION void add(int cell, double value, const Totals& totals,
                                       Slot slot) const {
    constexpr std::uint64_t hidden = std::uint64_t{1} << fraction_bits;
    const std::uint64_t bits = to_bits(value);
    const auto magnitude = static_cast<std::int64_t>(bits % hidden | hidden);
    const std::int64_t mantissa = static_cast<std::int64_t>(bits) < 0 ? -magnitude : magnitude;
    const unsigned shift = position_of(value) % word_bits;
    const std::uint64_t low = static_cast<std::uint64_t>(mantissa) << shift;
    const std::uint64_t high = static_cast<std::uint64_t>(mantissa >> word_bits) << shift;
    const Words words{{static_cast<std::uint32_t>(low),
                       static_cast<std::uint32_t>(low >> word_bits),
                       static_cast<std::uint32_t>(high >> word_bits)}};
    cells_.add(cell, words,
               [&](bool is_negative) { send_wrap(is_negative, scale_of(value), totals, slot); });
  }

  /// Moves the sum of a cell to its total.
  KOKKOS_FORCEINLINE_FUNCTION void send(int cell, int scale, const Totals& totals,
                                        Slot slot) const {
    const Words sum = cells_.take(cell);
    if ((sum.words[0] | sum.words[1] | sum.words[2]) == 0) return;
    const auto high =
        static_cast<std::int64_t>(std::uint64_t{sum.words[2]} << word_bits | sum.words[1]);
    if constexpr (is_exact) {
      // The upper scale of a block has its unit one word up.
      const Wide wide =
          scale % 2 == 0
              ? Wide{static_cast<std::uint64_t>(high) << word_bits | sum.words[0],
                     static_cast<std::uint64_t>(high >> word_bits)}
              : Wide{std::uint64_t{sum.words[0]} << word_bits, static_cast<std::uint64_t>(high)};
      totals.add(slot + Blocks::at_height(scale / 2) * totals.stride, wide);
    } else {
      totals.add(slot, (static_cast<double>(high) * 0x1p32 + sum.words[0]) * unit_of(scale));
    }
  }

 private:
  /// One scale holds 2^-26 to 2^6, where most weights and forces lie. Those of an exact sum are the
  /// halves of its blocks.
  static constexpr int exponent_offset = is_exact ? Blocks::exponent_offset : 27;

  /// The biased exponent plus the offset, modulo 2^11.
  KOKKOS_FORCEINLINE_FUNCTION static unsigned position_of(double value) {
    constexpr unsigned below = fraction_bits + 1 - word_bits;
    return ((static_cast<std::uint32_t>(to_bits(value) >> word_bits) +
             (exponent_offset << (below - 1))) *
            2) >>
           below;
  }

  KOKKOS_FORCEINLINE_FUNCTION static double unit_of(int scale) {
    const int exponent = scale * word_bits - exponent_offset - fraction_bits;
    return from_bits<double>(static_cast<std::uint64_t>(exponent) << fraction_bits);
  }

  KOKKOS_FORCEINLINE_FUNCTION static void send_wrap(bool is_negative, int scale,
                                                    const Totals& totals, index_t slot) {
    if constexpr (is_exact) {
      constexpr std::uint64_t range = std::uint64_t{1} << word_bits;
      slot += Blocks::at_height(scale / 2) * totals.stride;
      if (scale % 2 != 0) return totals.add_wrap(slot, is_negative);
      totals.add(slot, {0, is_negative ? -range : range});
    } else {
      totals.add(slot, (is_negative ? -0x1p96 : 0x1p96) * unit_of(scale));
    }
  }

  CarryCells<ScaledRule> cells_;
};

/// Whether a table takes values as they come, before `prepare`.
template <class Totals>
inline constexpr bool has_scaled_cells =
    minds_crowds<typename Totals::Rule> || std::same_as<typename Totals::Rule, ExactRule>;

template <class Totals>
using table_cells_t =
    std::conditional_t<has_scaled_cells<Totals>, ScaledCells<Totals>, UnscaledCells<Totals>>;

}  // namespace winnow::detail
