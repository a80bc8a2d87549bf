// The two 16-bit types, and their values and rounding by ordinary arithmetic.
#pragma once

#include "support.hpp"

#include <winnow/concepts.hpp>

#include <cmath>

namespace test {

/// Takes the place of a type that Kokkos makes `float` or lacks, so that every build tests 16 bits.
template <int Digits>
struct BareHalf {
  std::uint16_t bits = 0;
};

#if KOKKOS_HALF_T_IS_FLOAT
using Half = BareHalf<11>;
#else
using Half = Kokkos::Experimental::half_t;
#endif
#if !defined(KOKKOS_BHALF_T_IS_FLOAT) || KOKKOS_BHALF_T_IS_FLOAT
using BHalf = BareHalf<8>;
#else
using BHalf = Kokkos::Experimental::bhalf_t;
#endif

}  // namespace test

namespace winnow::detail {
template <int Digits>
inline constexpr int half_digits<test::BareHalf<Digits>> = Digits;
}  // namespace winnow::detail

namespace test {

inline constexpr int half_sign = 0x8000;
template <class T>
inline constexpr int half_fraction_bits = std::is_same_v<T, Half> ? 10 : 7;
template <class T>
inline constexpr int half_infinity = half_sign - (1 << half_fraction_bits<T>);

template <class T>
T half_with_bits(int bits) {
  const auto word = static_cast<std::uint16_t>(bits);
  T half;
  std::memcpy(static_cast<void*>(&half), &word, sizeof(word));
  return half;
}

/// The value of a bit pattern without a sign, as if no exponent were reserved.
template <class T>
double half_magnitude(int bits) {
  constexpr int steps = 1 << half_fraction_bits<T>;
  constexpr int least_exponent = std::is_same_v<T, Half> ? -24 : -133;
  if (bits < steps) return std::ldexp(bits, least_exponent);
  return std::ldexp(steps + bits % steps, least_exponent + bits / steps - 1);
}

template <class T>
float half_value(T half) {
  std::uint16_t word = 0;
  std::memcpy(&word, &half, sizeof(word));
  const int bits = word % half_sign;
  if (bits > half_infinity<T>) return nan;
  const float magnitude =
      bits == half_infinity<T> ? inf : static_cast<float>(half_magnitude<T>(bits));
  return word < half_sign ? magnitude : -magnitude;
}

/// The nearest T, ties to even, by a search among the points halfway between neighbours.
template <class T>
T half_nearest(double value) {
  int bits = 0;
  for (int step = half_sign / 2; step > 0; step /= 2) {
    const int next = bits + step;
    if (next > half_infinity<T>) continue;
    const double halfway = (half_magnitude<T>(next - 1) + half_magnitude<T>(next)) / 2;
    if (std::abs(value) > halfway || (std::abs(value) == halfway && next % 2 == 0)) bits = next;
  }
  return half_with_bits<T>(std::signbit(value) ? bits + half_sign : bits);
}

template <class T>
std::vector<T> halves_of(const std::vector<double>& values) {
  std::vector<T> halves(values.size());
  std::transform(values.begin(), values.end(), halves.begin(), half_nearest<T>);
  return halves;
}

template <class T>
std::vector<float> half_values(const std::vector<T>& halves) {
  std::vector<float> values(halves.size());
  std::transform(halves.begin(), halves.end(), values.begin(), half_value<T>);
  return values;
}

/// n items that go through all bit patterns in a scattered order, again and again.
template <class T>
std::vector<T> every_half(Index n = 1 << 16) {
  std::vector<T> items(n);
  for (Index i = 0; i < n; ++i) items[i] = half_with_bits<T>(static_cast<int>(i * 40503 % 65536));
  return items;
}

}  // namespace test
