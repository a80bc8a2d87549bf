// The types in which totals are kept, and the extremum behind Min and Max.
#pragma once

#include <winnow/detail/base/ordering.hpp>

#include <Kokkos_Complex.hpp>

namespace winnow::detail {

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
    std::conditional_t<sizeof(widened_t<T>) >= sizeof(std::int32_t), widened_t<T>,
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

}  // namespace winnow::detail
