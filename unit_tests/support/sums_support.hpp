// Inputs on which a careless sum goes wrong.
#pragma once

#include "support.hpp"

#include <cmath>

namespace test {

/// A sum of ones in `float` stops at half of this.
inline constexpr Index stalling = Index{1} << 25;

template <class T>
struct Constant {
  T value;
  KOKKOS_FUNCTION T operator()(Index /*i*/) const { return value; }
};

/// Their true sum is 100000.
inline std::vector<double> cancelling_values() {
  std::vector<double> values;
  for (int round = 0; round < 100'000; ++round) values.insert(values.end(), {1e16, 1, -1e16});
  return values;
}

/// Values near 1e30 for bin 0, and near 1e-30 for bin 1.
template <class T, class Bin = int>
struct TwoScales {
  std::vector<Bin> bins = random_items<Bin>(100'000, 0, 1);
  std::vector<T> values = std::vector<T>(bins.size());
  long double sums[2] = {};

  TwoScales() {
    for (std::size_t i = 0; i < bins.size(); ++i) {
      values[i] = static_cast<T>((bins[i] == 0 ? 1e30 : 1e-30) * (1 + std::sin(i) / 2));
      sums[bins[i] == 0 ? 0 : 1] += values[i];
    }
  }

  template <class Total>
  bool sum_to(const std::vector<Total>& totals) const {
    const double tolerance = std::is_same_v<Total, float> ? 1e-6 : 1e-12;
    return std::abs(totals[0] / sums[0] - 1) < tolerance &&
           std::abs(totals[1] / sums[1] - 1) < tolerance;
  }
};

}  // namespace test
