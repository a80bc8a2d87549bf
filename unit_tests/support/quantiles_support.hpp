// The serial reference of quantiles, and the tunings that force each way to them.
#pragma once

#include "support.hpp"
#include "tuning_support.hpp"

#include <cmath>

namespace test {

using Doubles = std::vector<double>;

/// NumPy's method 'linear' on a sorted copy, with the manual's rules for infinities and overflow.
template <class T>
Doubles serial_quantiles(const std::vector<T>& items, const Doubles& fractions) {
  Doubles sorted;
  for (const T item : items) {
    const auto number = static_cast<double>(item);
    if (!std::isnan(number)) sorted.push_back(number == 0 ? 0 : number);
  }
  std::sort(sorted.begin(), sorted.end());
  const auto times = [](double left, double right) {
    const volatile double unfused = left * right;
    return unfused;
  };
  const auto quantile = [&](double fraction) -> double {
    if (sorted.empty()) return nan;
    const double position = times(fraction, static_cast<double>(sorted.size() - 1));
    const double low = sorted[static_cast<Index>(std::floor(position))];
    const double high = sorted[static_cast<Index>(std::ceil(position))];
    const double part = position - std::floor(position);
    if (low == high) return low;
    if (std::isinf(low) && std::isinf(high)) return nan;
    if (std::isinf(high - low)) return times(low, 1 - part) + times(high, part);
    return part < 0.5 ? low + times(high - low, part) : high - times(high - low, 1 - part);
  };
  Doubles quantiles(fractions.size());
  std::transform(fractions.begin(), fractions.end(), quantiles.begin(), quantile);
  return quantiles;
}

/// So many fractions at equal distances, from 0 to 1.
inline Doubles even_fractions(int count) {
  Doubles fractions(count);
  for (int at = 0; at < count; ++at) fractions[at] = at / (count - 1.0);
  return fractions;
}

enum class Way {
  searched,    ///< passes over the source
  bracketed,   ///< a sample, one read, and passes over the survivors
  misled,      ///< brackets without a margin, which often miss
  overflowing  ///< no room for the survivors
};

inline constexpr Way ways[] = {Way::searched, Way::bracketed, Way::misled, Way::overflowing};

inline winnow::detail::Tuning going(Way way, winnow::detail::Tuning tuning) {
  winnow::detail::QuantileTuning& limits = tuning.quantiles;
  limits.least_bracketed_reads = way == Way::searched ? std::numeric_limits<Index>::max() : 0;
  limits.least_bracketed_reads_of_all = limits.least_bracketed_reads;
  limits.least_items_per_survivor = 1;
  // Tests count launches and collectives, to which a miss would add.
  limits.deviations = way == Way::misled ? 0 : 7;
  if (way == Way::misled) limits.least_margin = 0;
  if (way == Way::overflowing) limits.room_deviations = -1e6;
  return tuning;
}

}  // namespace test
