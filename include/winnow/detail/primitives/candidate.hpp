// An item as selection sees it, and its way back into the caller's results.
#pragma once

#include <winnow/detail/base/ordering.hpp>
#include <winnow/detail/arguments/outputs.hpp>

namespace winnow::detail {

/// The largest k that the strategies with a list per team take.
inline constexpr int most_shortlisted = 1024;

/// No two items are equal candidates, so "the k best" has one answer on every back end.
template <class Key>
struct Candidate {
  Key key;
  index_t index;

  /// Worse than every item.
  KOKKOS_FORCEINLINE_FUNCTION static Candidate none() { return {highest<Key>, highest<index_t>}; }

  KOKKOS_FORCEINLINE_FUNCTION bool exists() const { return index != highest<index_t>; }

  KOKKOS_FORCEINLINE_FUNCTION bool beats(const Candidate& other) const {
    return key == other.key ? index < other.index : key < other.key;
  }
};

/// Only a zero or a NaN has to be read again, for its sign and payload.
template <class Order, class Items>
KOKKOS_FUNCTION typename Order::Value value_of(const Candidate<typename Order::Key>& candidate,
                                               const Items& items) {
  return Order::is_ambiguous(candidate.key) ? items(candidate.index) : Order::value(candidate.key);
}

template <class Order>
KOKKOS_FUNCTION void store_no_item(const Slots<typename Order::Value>& values,
                                   const IndexSlots& indices, index_t place) {
  values[place] = Order::value(Order::worst_number_key);
  indices.store(place, no_index);
}

/// Writes the winners, best first.
template <class Order, class Items>
struct Winners {
  Items items;
  Slots<typename Order::Value> values;
  IndexSlots indices;

  KOKKOS_FUNCTION void store(index_t place, const Candidate<typename Order::Key>& winner) const {
    if (winner.exists()) {
      values[place] = value_of<Order>(winner, items);
      indices.store(place, winner.index);
    } else {
      store_no_item<Order>(values, indices, place);
    }
  }
};

}  // namespace winnow::detail
