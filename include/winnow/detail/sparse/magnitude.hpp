// Magnitudes as unsigned keys, which are the same on every back end.
#pragma once

#include <winnow/detail/backend/intrinsics.hpp>
#include <winnow/detail/base/totals.hpp>

#include <cmath>

namespace winnow::detail::crs {

template <class T>
concept HasMagnitude = RealNumber<real_t<T>>;

template <HasMagnitude Value>
using magnitude_t = std::conditional_t<is_complex<Value>, double, Value>;

template <HasMagnitude Value>
using magnitude_key_t = bits_t<magnitude_t<Value>>;

/// The libraries' `hypot` differ in the last bit, so this uses correctly rounded operations only.
/// Scaling by a power of two keeps the squares from overflowing or vanishing.
KOKKOS_INLINE_FUNCTION double modulus(double real, double imaginary) {
  constexpr double huge = 0x1p500;
  constexpr double step = 0x1p600;
  const double larger = max(fabs(real), fabs(imaginary));
  const double scale = larger > huge ? 1 / step : larger < 1 / huge ? step : 1;
  const double unscale = larger > huge ? step : larger < 1 / huge ? 1 / step : 1;
  const double x = unfused_product(real, scale);
  const double y = unfused_product(imaginary, scale);
  return sqrt(unfused_product(x, x) + unfused_product(y, y)) * unscale;
}

/// Below the key of every value.
inline constexpr unsigned no_magnitude = 0;

/// Ascends with the magnitude. All NaNs share one key, above that of infinity.
template <HasMagnitude Value>
KOKKOS_FORCEINLINE_FUNCTION magnitude_key_t<Value> magnitude_key(const Value& value) {
  if constexpr (is_complex<Value>) {
    return magnitude_key(modulus(value.real(), value.imag()));
  } else {
    using Key = bits_t<Value>;
    using Order = Ordering<Value, Direction::smallest>;
    constexpr Key all_but_sign = Format<Value>::sign_bit - 1;
    constexpr Key not_a_number = Order::worst_key - (all_but_sign + 1);
    return min<Key>(to_bits(value) & all_but_sign, not_a_number) + 1;
  }
}

/// Passes the entries whose key is above `key`, and those that equal it up to entry `last_tie`.
template <class Key>
struct Cutoff {
  Key key;
  index_t last_tie = highest<index_t>;

  template <HasMagnitude Value>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Value& value, index_t entry) const {
    return magnitude_key(value) >= key + (entry > last_tie ? 1 : 0);
  }
};

}  // namespace winnow::detail::crs
