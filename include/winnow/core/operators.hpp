// The operators under which values accumulate.
#pragma once

#include <winnow/detail/base/totals.hpp>

namespace winnow {

/// Addition. `float` and the halves are summed in `double` and rounded once; integers wrap around.
struct Sum {
  template <class T>
  static constexpr bool accepts = Number<detail::real_t<T>> && !std::same_as<T, bool>;
  template <class T>
  using Total = std::conditional_t<RealNumber<T>, double, detail::word_t<T>>;

  /// For floating-point types -0.0, which changes no bit of what it is added to.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T identity() {
    return static_cast<T>(-0.0);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T combine(T left, T right) {
    if constexpr (std::integral<T>) {
      using Bits = detail::bits_t<T>;
      return static_cast<T>(static_cast<Bits>(left) + static_cast<Bits>(right));
    } else {
      return left + right;
    }
  }
};

/// The least and the greatest value. A NaN loses to any number, and -0.0 is below +0.0.
struct Min : detail::Extremum<Direction::smallest> {};
struct Max : detail::Extremum<Direction::largest> {};

/// Bitwise or, of integers or `bool`.
struct Or {
  template <class T>
  static constexpr bool accepts = Number<T>&& std::integral<T>;
  template <class T>
  using Total = detail::word_t<T>;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T identity() {
    return 0;
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T combine(T left, T right) {
    return left | right;
  }
};

/// A sum in which each bin becomes the true sum of its old value and its items, rounded once.
struct Exact {
  template <class T>
  static constexpr bool accepts = Sum::accepts<T>;
};
inline constexpr Exact exact{};

/// A sum of integers, in units of a resolution. `fixed_point` makes one.
struct FixedPoint {
  template <class T>
  static constexpr bool accepts = Sum::accepts<T>&& RealNumber<detail::real_t<T>>;

  double resolution = 0;
};

/// Each value is rounded to the nearest multiple of `resolution`, ties to even. Those add as 64-bit
/// integers, and their sum is added once to the target, so its bits do not depend on any order.
/// Throws `std::invalid_argument` unless the resolution is a power of two from 2^-960 to 2^960.
FixedPoint fixed_point(double resolution);

/// The last argument of a sum whose bits must not depend on the order of its items.
template <class T>
concept Repeatable = std::same_as<T, Exact> || std::same_as<T, FixedPoint>;

template <class T>
concept Operator = std::same_as<T, Sum> || std::same_as<T, Min> || std::same_as<T, Max> ||
    std::same_as<T, Or> || Repeatable<T>;

}  // namespace winnow
