// Writes the best candidates to the caller's results.
#pragma once

#include <winnow/detail/arguments/outputs.hpp>
#include <winnow/detail/primitives/candidate.hpp>

namespace winnow::detail {

/// Only a zero or a NaN has to be read again, for its sign and payload.
template <class Order, class Items>
KOKKOS_FUNCTION typename Order::Value value_of(const Candidate<typename Order::Key>& candidate,
                                               const Items& items) {
  return Order::is_ambiguous(candidate.key) ? items(candidate.index) : Order::value(candidate.key);
}

template <class Order>
KOKKOS_FUNCTION void store_no_item(const StridedArray<typename Order::Value>& values,
                                   const IndexArray& indices, index_t place) {
  values[place] = Order::value(Order::worst_number_key);
  indices.store(place, no_index);
}

/// Writes the winners, best first.
template <class Order, class Items>
struct Winners {
  Items items;
  StridedArray<typename Order::Value> values;
  IndexArray indices;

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
