// A histogram by binary search, as NumPy makes it.
#pragma once

#include "support.hpp"

#include <winnow/accumulate.hpp>

#include <cmath>

namespace test {

/// The counts, and then below, above and NaN.
template <class T, class Edge>
Indices serial_histogram(const std::vector<T>& items, const std::vector<Edge>& edges) {
  const Index bins = std::ssize(edges) - 1;
  Indices counts(bins + 3);
  for (const T item : items) {
    const Index bin = std::upper_bound(edges.begin(), edges.end() - 1, item) - edges.begin() - 1;
    ++counts[std::isnan(item) ? bins + 2 : bin < 0 ? bins : item > edges.back() ? bins + 1 : bin];
  }
  return counts;
}

template <class Counts>
auto flattened(const winnow::Histogram<Counts>& histogram) {
  auto counts = to_vector(histogram.counts);
  counts.insert(counts.end(), {histogram.below, histogram.above, histogram.nan});
  return counts;
}

}  // namespace test
