// The operators under which values accumulate.
#pragma once

#include <winnow/detail/backend/intrinsics.hpp>
#include <winnow/detail/base/ordering.hpp>

namespace winnow {
namespace detail {

/// A complex number is summed as two real ones.
template <class T>
struct Parts {
  using Real = T;
  static constexpr int count = 1;
};
template <class T>
struct Parts<Kokkos::complex<T>> {
  using Real = T;
  static constexpr int count = 2;
};

template <class T>
using real_t = typename Parts<T>::Real;
template <class T>
inline constexpr bool is_complex = Parts<T>::count == 2;

/// The type of a running total: at least 32 bits wide, since atomics need that.
template <class T>
using word_t =
    std::conditional_t<sizeof(T) >= sizeof(std::int32_t), T,
                       std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>>;

template <Direction Best>
struct Extremum {
  template <class T>
  static constexpr bool accepts = Number<T>;
  template <class T>
  using Total = word_t<T>;

  /// NaN for floating-point types, as it loses to any number.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T identity() {
    return Ordering<T, Best>::value(Ordering<T, Best>::worst_key);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T combine(T left, T right) {
    using Order = Ordering<T, Best>;
    if constexpr (std::floating_point<T>) {
      // So that the result does not depend on the order of arrival, -0.0 is below +0.0.
      if (Order::key(left) == Order::key(T{0}) && Order::key(right) == Order::key(T{0})) {
        const auto left_bits = bit_cast<bits_t<T>>(left);
        const auto right_bits = bit_cast<bits_t<T>>(right);
        return bit_cast<T>(Best == Direction::smallest ? left_bits | right_bits
                                                       : left_bits & right_bits);
      }
    }
    return Order::key(right) < Order::key(left) ? right : left;
  }
};

}  // namespace detail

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
struct Min : detail::Extremum<detail::Direction::smallest> {};
struct Max : detail::Extremum<detail::Direction::largest> {};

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

namespace detail {

template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool same_bits(T left, T right) {
  return bit_cast<bits_t<T>>(left) == bit_cast<bits_t<T>>(right);
}

/// Combines atomically, by `compare_exchange(word, expected, desired)`. A value that would change
/// nothing, as most do under Min, Max and Or, costs only a read.
template <class Op, class T, class CompareExchange>
KOKKOS_FORCEINLINE_FUNCTION void combine_by_exchange(T* address, T value,
                                                     const CompareExchange& compare_exchange) {
  using Bits = bits_t<T>;
  auto* word = reinterpret_cast<Bits*>(address);
  for (Bits old = load_relaxed(word);;) {
    const auto next = bit_cast<Bits>(Op::combine(bit_cast<T>(old), value));
    if (next == old) return;
    const Bits seen = compare_exchange(word, old, next);
    if (seen == old) return;
    old = seen;
  }
}

}  // namespace detail
}  // namespace winnow
