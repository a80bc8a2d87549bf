// Index type and small arithmetic that device code can call.
#pragma once

#include <winnow/concepts.hpp>

#include <concepts>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

namespace winnow::detail {

using index_t = std::int64_t;

/// The most items of one source: 4.4e12. Counts share 64-bit words with flags.
inline constexpr index_t most_items = index_t{1} << 42;

/// Items per word of a mask.
inline constexpr int word_bits = 32;

/// About 2^32 and 2^64 over the golden ratio. The high bits of a product with them are well mixed.
inline constexpr std::uint32_t golden_word = 0x9E3779B1U;
inline constexpr std::uint64_t golden_long = 0x9E3779B97F4A7C15U;

template <class T>
inline constexpr T highest = std::numeric_limits<T>::max();
template <class T>
inline constexpr T lowest = std::numeric_limits<T>::lowest();

/// The unsigned type of 32 or 64 bits that holds the bits of T.
template <class T>
using bits_t = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T min(T left, std::type_identity_t<T> right) {
  return right < left ? right : left;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T max(T left, std::type_identity_t<T> right) {
  return left < right ? right : left;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T clamp(T value, std::type_identity_t<T> low,
                                              std::type_identity_t<T> high) {
  return detail::min(detail::max(value, low), high);
}

KOKKOS_FORCEINLINE_FUNCTION constexpr index_t ceil_div(index_t count, index_t divisor) {
  return (count + divisor - 1) / divisor;
}

/// Whether `number` is in [0, count).
KOKKOS_FORCEINLINE_FUNCTION constexpr bool is_below(index_t number, index_t count) {
  return static_cast<std::uint64_t>(number) < static_cast<std::uint64_t>(count);
}

/// The number of bits needed to write `value`.
KOKKOS_FORCEINLINE_FUNCTION constexpr int bit_width(std::uint64_t value) {
  int width = 0;
  for (; value != 0; value >>= 1U) ++width;
  return width;
}

/// A word whose lowest `count` bits are set, for a count from 0 to 32.
KOKKOS_FORCEINLINE_FUNCTION constexpr std::uint32_t low_bits(int count) {
  return count >= word_bits ? ~0U : (1U << count) - 1U;
}

template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

/// A number in a word that `from_bits` turns back into it.
template <Number T>
KOKKOS_FORCEINLINE_FUNCTION bits_t<T> to_bits(T value) {
  if constexpr (std::integral<T>) {
    return static_cast<bits_t<T>>(value);
  } else if constexpr (Half<T>) {
    return detail::bit_cast<std::uint16_t>(value);
  } else {
    return bit_cast<bits_t<T>>(value);
  }
}

template <Number T>
KOKKOS_FORCEINLINE_FUNCTION T from_bits(bits_t<T> bits) {
  if constexpr (std::integral<T>) {
    return static_cast<T>(bits);
  } else if constexpr (Half<T>) {
    return bit_cast<T>(static_cast<std::uint16_t>(bits));
  } else {
    return bit_cast<T>(bits);
  }
}

/// The integer type that a bin or a key counts as. Types that are no `BinNumber` pass unchanged, so
/// that the sentence which refuses them stays the only error.
template <class T>
using bin_integer_t = typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>,
                                                  std::type_identity<T>>::type;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr bin_integer_t<T> bin_integer(T bin) {
  return static_cast<bin_integer_t<T>>(bin);
}

/// The half-open interval [first, last).
struct Range {
  index_t first;
  index_t last;
};

/// Part `part` of [0, count) cut into `parts` consecutive, near-equal parts.
KOKKOS_FORCEINLINE_FUNCTION Range share_of(index_t count, index_t part, index_t parts) {
  const index_t each = count / parts;
  const index_t longer = count - each * parts;
  const index_t first = part * each + min(part, longer);
  return {first, first + each + (part < longer ? 1 : 0)};
}

/// The largest power of two, from 1 to `most`, of items that fit in `bytes`.
constexpr int items_within(std::size_t bytes, std::size_t item_bytes, int most) {
  return min(1 << (bit_width(max(bytes / item_bytes, 1)) - 1), most);
}

}  // namespace winnow::detail
