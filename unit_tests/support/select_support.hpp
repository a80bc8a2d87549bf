// Compares a selection with a stable sort, index for index and bit for bit.
#pragma once

#include "support.hpp"

#include <winnow/select.hpp>

namespace test {

template <class Exec, bool Largest = false, class T>
void check_selection(const std::vector<T>& items, const Indices& ks) {
  const auto view = to_view<Exec>(items);
  const Indices order = serial_best(items, static_cast<Index>(items.size()), Largest);
  for (const Index k : ks) {
    CAPTURE(items.size(), k, Largest);
    const Indices expected(order.begin(), order.begin() + std::min<Index>(k, order.size()));
    winnow::Selection<T, typename Exec::memory_space> best;
    if constexpr (Largest) {
      best = winnow::largest_k(Exec(), view, k);
    } else {
      best = winnow::smallest_k(Exec(), view, k);
    }
    CHECK(identical(to_vector(best.indices), expected));
    CHECK(identical(to_vector(best.values), gather(items, expected)));
  }
}

}  // namespace test
