// Exact sums are sums of integers. The range of doubles is cut into blocks of 64 binades, and a
// value is a 128-bit integer in the unit of its block. Each bin has a slot for each block.
#pragma once

#include <winnow/detail/backend/device_info.hpp>
#include <winnow/detail/backend/intrinsics.hpp>
#include <winnow/detail/base/reals.hpp>

namespace winnow::detail {

/// A signed integer in two's complement.
struct Wide {
  std::uint64_t low;
  std::uint64_t high;

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t word(int j) const {
    return static_cast<std::uint32_t>((j < 2 ? low : high) >> (j % 2 * word_bits));
  }
};

/// The sum of Wides, with a limb for each of their words. Only the last limb is signed.
struct alignas(32) Limbs {
  static constexpr int count = 4;
  std::uint64_t at[count];

  KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t digit(unsigned j, std::uint32_t word) {
    return j + 1 < count ? word : static_cast<std::uint64_t>(static_cast<std::int32_t>(word));
  }

  /// `fetch_add(limb, amount)` returns the limb's old value. A limb wraps after 2^32 additions at
  /// the earliest, which is then carried.
  template <class FetchAdd>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Wide& wide, const FetchAdd& fetch_add) {
    std::uint64_t carry = 0;
    WINNOW_UNROLL
    for (int j = 0; j < count; ++j) {
      const std::uint64_t amount = digit(j, wide.word(j)) + carry;
      carry = fetch_add(at + j, amount) + amount < amount ? std::uint64_t{1} << word_bits : 0;
    }
  }
};

/// PlainRule documents the interface.
struct ExactRule {
  using Partial = Wide;
  using Total = Limbs;
  static constexpr bool combines_runs = true;
  static constexpr bool counts_wraps = true;

  KOKKOS_FORCEINLINE_FUNCTION static Wide identity() { return {0, 0}; }
  KOKKOS_FORCEINLINE_FUNCTION static bool is_identity(const Wide& wide) {
    return (wide.low | wide.high) == 0;
  }
  KOKKOS_FORCEINLINE_FUNCTION static Wide combine(const Wide& left, const Wide& right) {
    const std::uint64_t low = left.low + right.low;
    return {low, left.high + right.high + (low < left.low ? 1 : 0)};
  }

  /// A Wide holds magnitudes below 2^127, and a value's is below 2^116. A partial may take one
  /// lane's share of that range, less one more value. The limit is in units of the top word.
  KOKKOS_FORCEINLINE_FUNCTION static bool can_grow(const Wide& wide) {
    constexpr std::uint32_t range = 1U << (127 - 3 * word_bits);
    constexpr std::uint32_t value = 1U << (116 - 3 * word_bits);
    constexpr std::uint32_t limit = range / most_lanes - value;
    return wide.word(3) + limit < 2 * limit;
  }

  KOKKOS_FORCEINLINE_FUNCTION static Wide quarter_of_range(bool is_negative) {
    constexpr std::uint64_t quarter = std::uint64_t{1} << 62U;
    return {0, is_negative ? -quarter : quarter};
  }

  KOKKOS_FORCEINLINE_FUNCTION static void add_to(Limbs& total, const Wide& wide) {
    total.add(wide,
              [](std::uint64_t* limb, std::uint64_t amount) { return (*limb += amount) - amount; });
  }
};

/// Blocks are numbered by their distance from the one that holds 2^-31 to 2^33, alternately below
/// and above it, so that the first few hold all ordinary data.
struct Blocks {
  static constexpr int finite = 33;
  static constexpr int count = finite + 1;
  static constexpr std::uint64_t all = (std::uint64_t{1} << count) - 1;

  /// The block after the finite ones counts these, each in one limb.
  enum Special : int { plus_infinity, minus_infinity, not_a_number };

  static constexpr int binades = 64;
  static constexpr int middle = finite / 2;

  /// Added to a double's biased exponent, this centres the middle block.
  static constexpr int exponent_offset = binades / 2;

  KOKKOS_FORCEINLINE_FUNCTION static int at_height(int height) {
    return height >= middle ? 2 * (height - middle) : 2 * (middle - height) - 1;
  }
  KOKKOS_FORCEINLINE_FUNCTION static int height_of(int block) {
    return block % 2 == 0 ? middle + block / 2 : middle - (block + 1) / 2;
  }

  /// The place of a block among those whose bits are set.
  KOKKOS_FORCEINLINE_FUNCTION static int place_among(std::uint64_t used, int block) {
    const std::uint64_t earlier = used & ((std::uint64_t{1} << block) - 1);
    return popcount(static_cast<std::uint32_t>(earlier)) +
           popcount(static_cast<std::uint32_t>(earlier >> word_bits));
  }
};

struct Term {
  int block;
  Wide wide;
};

/// Uses integer operations only, so that no compiler flag can flush or round anything.
template <std::floating_point T>
KOKKOS_FORCEINLINE_FUNCTION Term term_of(T value) {
  using Bits = bits_t<T>;
  constexpr int fraction_bits = Format<T>::fraction_bits;
  constexpr int top_exponent = Format<T>::top_exponent;
  constexpr int widening = Format<double>::fraction_bits - fraction_bits;
  constexpr int rebias = Format<double>::bias - Format<T>::bias;
  const auto bits = bit_cast<Bits>(value);
  const bool negative = bits >> (8 * sizeof(T) - 1) != 0;
  const int exponent = static_cast<int>(bits >> fraction_bits) & top_exponent;
  const std::uint64_t fraction = bits & ((Bits{1} << fraction_bits) - 1);
  const auto shifted = [negative](std::uint64_t digits, unsigned position) {
    const auto magnitude = static_cast<std::int64_t>(digits << widening);
    const std::int64_t mantissa = negative ? -magnitude : magnitude;
    const unsigned shift = position % Blocks::binades;
    return Wide{static_cast<std::uint64_t>(mantissa) << shift,
                static_cast<std::uint64_t>((mantissa >> 1) >> (63 - shift))};
  };
  constexpr std::uint64_t hidden = std::uint64_t{1} << fraction_bits;
  const auto position = static_cast<unsigned>(exponent + rebias + Blocks::exponent_offset);
  if (position / Blocks::binades == Blocks::middle) [[likely]]
    return {0, shifted(fraction | hidden, position)};
  if (exponent == top_exponent) {
    if (fraction != 0) return {Blocks::finite, {0, 1}};
    return {Blocks::finite, {negative ? std::uint64_t{1} << word_bits : 1, 0}};
  }
  // A subnormal number has the unit of the least normal one.
  const unsigned unit = exponent == 0 ? position + 1 : position;
  return {Blocks::at_height(static_cast<int>(unit / Blocks::binades)),
          shifted(exponent == 0 ? fraction : fraction | hidden, unit)};
}

/// A 64-bit integer is the sum of two terms, and any other number is one.
template <Number T>
inline constexpr int term_count = std::integral<T> && sizeof(T) == sizeof(double) ? 2 : 1;

/// The double that stands for one of the terms of a number, without any rounding.
template <Number T>
KOKKOS_FORCEINLINE_FUNCTION double part_of(T value, [[maybe_unused]] int which) {
  if constexpr (Half<T>) {
    return part_of(widened(value), which);
  } else if constexpr (std::same_as<T, float>) {
    // A compiler flag may make the conversion flush a subnormal number.
    constexpr std::uint32_t least_normal = Format<float>::least_normal;
    const auto bits = bit_cast<std::uint32_t>(value);
    if (bits << 1U >= least_normal << 1U) return value;
    return static_cast<double>(bits % least_normal) * (bits < least_normal ? 0x1p-149 : -0x1p-149);
  } else if constexpr (term_count<T> == 1) {
    return static_cast<double>(value);
  } else {
    const T low = value & highest<std::uint32_t>;
    return static_cast<double>(which == 0 ? low : value - low);
  }
}

template <Number T>
KOKKOS_FORCEINLINE_FUNCTION Term term_of(T value, [[maybe_unused]] int which) {
  if constexpr (RealNumber<T>) {
    return term_of(widened(value));
  } else {
    return term_of(part_of(value, which));
  }
}

/// Turns the values of an exact sum into its terms.
struct ExactTerms {
  template <class T>
  static constexpr int count = term_count<T>;

  template <Number T>
  KOKKOS_FORCEINLINE_FUNCTION Term operator()(T value, int which, bool /*is_valid*/) const {
    return term_of(value, which);
  }
};

}  // namespace winnow::detail
