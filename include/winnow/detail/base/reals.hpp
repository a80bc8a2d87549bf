// The formats of floating-point numbers, and conversions that include the two of 16 bits. Engines
// load and store a half as it is, and compute with the `float` of the same value.
#pragma once

#include <winnow/detail/base/compiler.hpp>
#include <winnow/detail/base/numbers.hpp>

namespace winnow::detail {

/// A sign, a biased exponent and a fraction, as in IEEE 754.
template <RealNumber T>
struct Format {
  using Bits = bits_t<T>;

  static constexpr int digits = Half<T> ? half_digits<T> : std::numeric_limits<T>::digits;
  static constexpr int fraction_bits = digits - 1;
  static constexpr Bits sign_bit = Bits{1} << (8 * sizeof(T) - 1);
  static constexpr Bits least_normal = Bits{1} << fraction_bits;
  static constexpr Bits infinity = sign_bit - least_normal;
  static constexpr Bits quiet_nan = infinity | least_normal >> 1U;

  /// The biased exponents of infinity and of 1.
  static constexpr int top_exponent = static_cast<int>(infinity >> fraction_bits);
  static constexpr int bias = top_exponent / 2;
};

template <class T>
using widened_t = std::conditional_t<Half<T>, float, T>;

template <class T>
requires(!Half<T>) KOKKOS_FORCEINLINE_FUNCTION T widened(T value) { return value; }

/// The `float` of the same value. On a CPU this vectorises, which Kokkos's conversion does not.
template <Half T>
KOKKOS_FORCEINLINE_FUNCTION float widened(T value) {
  using From = Format<T>;
  using To = Format<float>;
  constexpr unsigned shift = To::digits - From::digits;
  if constexpr (From::bias == To::bias) {
    return from_bits<float>(to_bits(value) << shift);
  } else {
#if defined(WINNOW_DEVICE_PASS)
    return static_cast<float>(value);
#else
    constexpr std::uint32_t rebias = (To::bias - From::bias) * To::least_normal;
    constexpr float least = 1.0F / (1U << (From::bias - 1 + From::fraction_bits));
    const std::uint32_t magnitude = to_bits(value) & (From::sign_bit - 1);
    const std::uint32_t normal =
        (magnitude << shift) + (magnitude < From::infinity ? 1 : 2) * rebias;
    const std::uint32_t small = to_bits(static_cast<float>(static_cast<int>(magnitude)) * least);
    const std::uint32_t if_small = magnitude < From::least_normal ? ~0U : 0;
    const std::uint32_t sign = (to_bits(value) & From::sign_bit) << (8 * sizeof(T));
    return from_bits<float>(sign | (small & if_small) | (normal & ~if_small));
#endif
  }
}

/// The nearest T, ties to even. Kokkos takes a `double` there by way of `float`, which rounds
/// twice.
template <Half T, std::floating_point Real>
KOKKOS_FORCEINLINE_FUNCTION T nearest_half(Real value) {
  using From = Format<Real>;
  using To = Format<T>;
  using Bits = bits_t<Real>;
  constexpr int dropped = From::digits - To::digits;
  const std::uint32_t sign = to_bits(value) >= From::sign_bit ? To::sign_bit : 0;
  const Bits magnitude = to_bits(value) & (From::sign_bit - 1);
  const Bits fraction = magnitude & (From::least_normal - 1);
  if (magnitude > From::infinity) {
    const auto payload = static_cast<std::uint32_t>(fraction >> dropped);
    return from_bits<T>(sign | (payload == 0 ? To::quiet_nan : To::infinity | payload));
  }
  const Bits digits = magnitude < From::least_normal ? fraction : fraction | From::least_normal;
  // The binades above T's least normal number. Below that, each costs one more digit.
  const int height =
      max(static_cast<int>(magnitude >> From::fraction_bits), 1) - 1 - (From::bias - To::bias);
  const int shift = min(dropped + max(-height, 0), From::digits + 1);
  const Bits rounded = (digits + (Bits{1} << (shift - 1)) - 1 + (digits >> shift & 1U)) >> shift;
  // The leading digit, and any carry out of it, go into the exponent.
  const Bits result = (static_cast<Bits>(max(height, 0)) << To::fraction_bits) + rounded;
  return from_bits<T>(sign | static_cast<std::uint32_t>(min(result, Bits{To::infinity})));
}

/// As `static_cast`, with one rounding at most from a floating-point number to a half.
template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION To convert(const From& value) {
  if constexpr (std::same_as<To, From>) {
    return value;
  } else if constexpr (Half<From>) {
    return convert<To>(widened(value));
  } else if constexpr (!Half<To>) {
    return static_cast<To>(value);
  } else if constexpr (std::same_as<From, float>) {
    return nearest_half<To>(value);
  } else {
    return nearest_half<To>(static_cast<double>(value));
  }
}

}  // namespace winnow::detail
