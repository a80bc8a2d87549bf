// Brings a bound or an edge into the type in which items are compared, such that no item changes
// sides. A double alone cannot do that, since it rounds integers beyond 2^53.
#pragma once

#include <winnow/detail/base/reals.hpp>

namespace winnow::detail {

/// A double holds every integer up to this magnitude.
inline constexpr double most_whole_double = 0x1p53;

template <class T>
concept WideInteger = std::integral<T> && sizeof(T) == sizeof(std::int64_t);

/// The 64-bit type that holds every value of an integer type.
template <Number T>
using whole_t =
    std::conditional_t<WideInteger<T> && std::is_unsigned_v<T>, std::uint64_t, std::int64_t>;

/// The widest type of the same kind as T.
template <Number T>
using widest_t = std::conditional_t<std::integral<T>, whole_t<T>, double>;

/// A type that holds every value of T: double, wherever that does.
template <Number T>
using compared_t = std::conditional_t<WideInteger<T>, whole_t<T>, double>;

/// A double or a 64-bit integer of either sign, whose value is exactly `nearest + rest`.
struct Bound {
  double nearest;
  int rest = 0;
  bool is_integer = false;

  KOKKOS_FORCEINLINE_FUNCTION Bound(double value) : nearest(value) {}

  template <Half T>
  KOKKOS_FORCEINLINE_FUNCTION Bound(T value) : nearest(widened(value)) {}

  template <std::integral T>
  KOKKOS_FORCEINLINE_FUNCTION Bound(T value)
      : nearest(static_cast<double>(value)), is_integer(sizeof(T) <= sizeof(std::int64_t)) {
    if constexpr (WideInteger<T>) {
      if (nearest < most_whole_double && nearest > -most_whole_double) return;
      // The highest integers round to a double that T does not hold, but it holds half of that.
      const auto half = static_cast<std::uint64_t>(static_cast<T>(nearest / 2));
      rest = static_cast<int>(static_cast<std::uint64_t>(value) - 2 * half);
    }
  }

  /// A class that converts to double is a bound wherever a double is.
  template <std::convertible_to<double> T>
  requires std::is_class_v<T> Bound(const T& value) : nearest(value) {}

  /// Whether every value of C is below this one.
  template <Number C>
  KOKKOS_FORCEINLINE_FUNCTION bool is_above_all() const {
    return std::integral<C> && (nearest > past<C> || (nearest == past<C> && rest >= 0));
  }

  template <Number C>
  KOKKOS_FORCEINLINE_FUNCTION bool is_below_all() const {
    return std::integral<C> && nearest < static_cast<double>(lowest<C>);
  }

  /// The least value of C that is not below this one, or else the highest.
  template <Number C>
  KOKKOS_FORCEINLINE_FUNCTION C rounded_up() const {
    return rounded<C>(1);
  }

  /// The greatest value of C that is not above this one, or else the lowest.
  template <Number C>
  KOKKOS_FORCEINLINE_FUNCTION C rounded_down() const {
    return rounded<C>(-1);
  }

 private:
  template <Number C>
  static constexpr double past = std::is_signed_v<C> ? 0x1p63 : 0x1p64;

  template <std::same_as<double> C>
  KOKKOS_FORCEINLINE_FUNCTION C rounded(int direction) const {
    if (rest * direction <= 0) return nearest;
    return bit_cast<C>(bit_cast<std::int64_t>(nearest) + (nearest > 0 ? direction : -direction));
  }

  template <WideInteger C>
  KOKKOS_FORCEINLINE_FUNCTION C rounded(int direction) const {
    if (is_below_all<C>()) return lowest<C>;
    if (is_above_all<C>()) return highest<C>;
    if (nearest == past<C>) return highest<C> + static_cast<C>(rest + 1);
    const auto whole = static_cast<C>(nearest);
    const auto cut = static_cast<double>(whole);
    const bool falls_short = direction > 0 ? cut < nearest : cut > nearest;
    return whole + static_cast<C>(falls_short ? direction : rest);
  }
};

/// An item reaches an edge of type double just if this number does.
template <Number T>
KOKKOS_FORCEINLINE_FUNCTION double double_at_most(T item) {
  if constexpr (WideInteger<T>) {
    // One integer comparison lets the items that a double holds skip the rounding.
    constexpr auto limit = static_cast<std::uint64_t>(most_whole_double);
    constexpr std::uint64_t shift = std::is_signed_v<T> ? limit : 0;
    if (static_cast<std::uint64_t>(item) + shift > limit + shift)
      return Bound(item).rounded_down<double>();
  }
  return static_cast<double>(item);
}

/// The outer edges of an axis, as they were given.
struct Bounds {
  Bound low;
  Bound high;

  /// Whether both are integers and one is beyond 2^53, where NumPy's edges no longer serve.
  bool are_wide_integers() const;
};

}  // namespace winnow::detail
