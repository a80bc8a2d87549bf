// An order of visits that samples a range evenly from the start.
#pragma once

#include <numeric>

namespace winnow::detail {

/// Leaps of this length, modulo `places`, reach each place once before they return. They are of
/// about the golden ratio, and no longer than `places`.
inline int golden_leap(int places) {
  constexpr double golden_ratio = 0.6180339887;
  auto leap = static_cast<int>(places * golden_ratio);
  while (std::gcd(leap, places) != 1) ++leap;
  return leap;
}

}  // namespace winnow::detail
