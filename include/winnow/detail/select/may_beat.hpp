// The filter in front of a short list of the best items.
#pragma once

#include <winnow/detail/base/ordering.hpp>
#include <winnow/detail/primitives/candidate.hpp>

namespace winnow::detail {

/// One comparison of the items themselves, which fails only items that cannot beat the bound.
template <class Order>
struct MayBeat {
  widened_t<typename Order::Value> limit;

  /// `first` is at most the index of any item that will be tested.
  KOKKOS_FORCEINLINE_FUNCTION MayBeat(const Candidate<typename Order::Key>& bound, index_t first) {
    const bool ties_lose = first > bound.index && bound.key != Order::best_key;
    limit = widened(Order::value(min(bound.key - (ties_lose ? 1 : 0), Order::worst_number_key)));
  }

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(typename Order::Value value, index_t) const {
    return Order::direction == Direction::smallest ? !(widened(value) > limit)
                                                   : !(widened(value) < limit);
  }
};

}  // namespace winnow::detail
