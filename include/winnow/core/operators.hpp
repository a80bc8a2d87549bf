// The operators under which values accumulate.
#pragma once

#include <winnow/detail/base/totals.hpp>

namespace winnow {

/// Addition. `float` is summed in `double` and rounded once; integers wrap around.
struct Sum {
  template <class T>
  static constexpr bool accepts = Number<detail::real_t<T>> && !std::same_as<T, bool>;
  template <class T>
  using Total = std::conditional_t<std::floating_point<T>, double, detail::word_t<T>>;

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

template <class T>
concept Operator =
    std::same_as<T, Sum> || std::same_as<T, Min> || std::same_as<T, Max> || std::same_as<T, Or>;

/// As the last argument of a sum: each bin becomes the true sum of its old value and its items,
/// rounded once.
struct Exact {};
inline constexpr Exact exact{};

}  // namespace winnow
