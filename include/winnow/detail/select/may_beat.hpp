// The filter in front of a short list of the best items.
#pragma once

#include <winnow/detail/base/ordering.hpp>
#include <winnow/detail/primitives/candidate.hpp>

namespace winnow::detail {

/// One comparison of the items themselves, which fails only items that cannot beat the bound.
template <class Order>
struct MayBeat {
  typename Order::Value limit;
  bool passes_nan;

  /// `first` is at most the index of any item that will be tested.
  KOKKOS_FORCEINLINE_FUNCTION MayBeat(const Candidate<typename Order::Key>& bound, index_t first) {
    const bool ties_lose = first > bound.index && bound.key != Order::best_key;
    const typename Order::Key last = bound.key - (ties_lose ? 1 : 0);
    limit = Order::value(min(last, Order::worst_number_key));
    passes_nan = last > Order::worst_number_key;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(typename Order::Value value, index_t) const {
    return no_worse<Order>(value, limit) | passes_nan;
  }

  /// For a whole batch, which then decides only once about NaN.
  static constexpr bool combines_tests = true;
  template <class BitsOf>
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t combine(const BitsOf& bits_of) const {
    using T = typename Order::Value;
    if (passes_nan) return bits_of([](T, index_t) { return true; });
    return bits_of([&](T value, index_t) { return no_worse<Order>(value, limit); });
  }
};

}  // namespace winnow::detail
