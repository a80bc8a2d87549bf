// An independent exact sum: one long binary number, which the C library rounds from its digits.
#pragma once

#include "support.hpp"

#include <cmath>
#include <cstdlib>
#include <map>

namespace test {

/// For finite values. It keeps a signed count for each power of two.
class ReferenceSum {
 public:
  void add(double value) {
    int exponent = 0;
    const auto mantissa = static_cast<Index>(std::ldexp(std::frexp(value, &exponent), 53));
    counts_[exponent - 53] += mantissa % (1 << 26);
    counts_[exponent - 27] += mantissa / (1 << 26);
  }

  template <class T>
  T rounded() const {
    if (counts_.empty()) return 0;
    std::string text = digits(1);
    if (text.empty()) text.append("-").append(digits(-1));
    if constexpr (std::is_same_v<T, float>) {
      return std::strtof(text.c_str(), nullptr);
    } else {
      return std::strtod(text.c_str(), nullptr);
    }
  }

 private:
  /// The sum times `sign` in hexadecimal, or nothing if that is negative.
  std::string digits(int sign) const {
    const int lowest = counts_.begin()->first;
    std::string reversed;
    Index carry = 0;
    for (int power = lowest; power < counts_.rbegin()->first + 72; power += 4) {
      int digit = 0;
      for (int bit = 0; bit < 4; ++bit) {
        if (counts_.contains(power + bit)) carry += sign * counts_.at(power + bit);
        digit += static_cast<int>(carry & 1) << bit;
        carry >>= 1;
      }
      reversed += "0123456789abcdef"[digit];
    }
    if (carry < 0) return "";
    return std::string("0x")
        .append(reversed.rbegin(), reversed.rend())
        .append("p")
        .append(std::to_string(lowest));
  }

  std::map<int, Index> counts_;
};

/// Values of both signs with full mantissas, times 2^low to 2^high.
template <class T>
std::vector<T> spread_values(Index n, int low, int high) {
  const auto mantissas = random_items<double>(n, -(Index{1} << 53), Index{1} << 53, 7);
  const auto exponents = random_items<int>(n, low, high, 8);
  std::vector<T> values(n);
  for (Index i = 0; i < n; ++i)
    values[i] = static_cast<T>(std::ldexp(mantissas[i], exponents[i] - 53));
  return values;
}

template <class T, class Value>
std::vector<T> serial_exact(const std::vector<int>& bins, const std::vector<Value>& values,
                            std::vector<T> totals) {
  std::map<int, ReferenceSum> sums;
  for (std::size_t i = 0; i < bins.size(); ++i) sums[bins[i]].add(values[i]);
  for (auto& [bin, sum] : sums) {
    if (totals[bin] == 0 && sum.template rounded<double>() == 0) continue;
    sum.add(totals[bin]);
    totals[bin] = sum.template rounded<T>();
  }
  return totals;
}

}  // namespace test
