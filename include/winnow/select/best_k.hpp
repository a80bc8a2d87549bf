// BestK, and its reducers SmallestK and LargestK: selection inside the user's own kernels.
#pragma once

#include <winnow/detail/base/compiler.hpp>
#include <winnow/detail/base/kokkos_versions.hpp>
#include <winnow/detail/base/ordering.hpp>
#include <winnow/detail/primitives/candidate.hpp>

namespace winnow {

/// The K best items pushed so far, sorted, in the order of `smallest_k` or `largest_k`. It has a
/// fixed size, starts empty, and belongs to one thread.
template <Number T, int K, Direction Best = Direction::smallest>
class BestK {
  static_assert(K >= 1 && K <= 64, "winnow::BestK: K must be from 1 to 64; smallest_k takes any k");
  using Order = detail::Ordering<T, Best>;
  using Key = typename Order::Key;

 public:
  KOKKOS_FUNCTION BestK() {
    WINNOW_UNROLL
    for (int place = 0; place < K; ++place) {
      values_[place] = Order::value(Order::worst_key);
      indices_[place] = detail::Candidate<Key>::none().index;
    }
  }

  /// Returns whether the item is now among the K best.
  KOKKOS_FORCEINLINE_FUNCTION bool push(T value, std::int64_t index) {
    const detail::Candidate<Key> pushed{Order::key(value), index};
    if (!pushed.beats(entry(K - 1))) return false;
    // Constant subscripts keep the list in a GPU's registers.
    WINNOW_UNROLL
    for (int place = K - 1; place >= 0; --place) {
      const int above = place > 0 ? place - 1 : 0;
      const bool goes_on = place > 0 && pushed.beats(entry(above));
      if (goes_on || pushed.beats(entry(place))) {
        values_[place] = goes_on ? values_[above] : value;
        indices_[place] = goes_on ? indices_[above] : index;
      }
    }
    return true;
  }

  /// `other` must be another list.
  KOKKOS_FUNCTION void merge(const BestK& other) {
    for (int place = 0; place < K && push(other.values_[place], other.indices_[place]);) ++place;
  }

  /// No number worse than this can enter. Until K numbers are in, it is the worst number of T.
  KOKKOS_FORCEINLINE_FUNCTION T bound() const {
    return Order::value(detail::min(entry(K - 1).key, Order::worst_number_key));
  }

  KOKKOS_FUNCTION int size() const {
    int count = 0;
    WINNOW_UNROLL
    for (int place = 0; place < K; ++place) count += entry(place).exists() ? 1 : 0;
    return count;
  }

  /// For a place from 0 to K - 1. Past `size()` they are the worst number of T and `no_index`.
  KOKKOS_FORCEINLINE_FUNCTION T value(int place) const {
    return entry(place).exists() ? values_[place] : Order::value(Order::worst_number_key);
  }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t index(int place) const {
    return entry(place).exists() ? indices_[place] : no_index;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION detail::Candidate<Key> entry(int place) const {
    return {Order::key(values_[place]), indices_[place]};
  }

  std::int64_t indices_[K];
  T values_[K];
};

/// A reducer for `Kokkos::parallel_reduce`, whose functor pushes into a BestK. The result goes to a
/// BestK on the host, or to a rank-0 View in Space.
template <Number T, int K, Direction Best, class Space>
class BestKReducer {
 public:
  using reducer = BestKReducer;
  using value_type = BestK<T, K, Best>;
  using result_view_type = Kokkos::View<value_type, Space>;

  KOKKOS_FUNCTION explicit BestKReducer(value_type& result) : result_(&result), is_scalar_(true) {}
  KOKKOS_FUNCTION explicit BestKReducer(const result_view_type& result) : result_(result) {}

  KOKKOS_FUNCTION void init(value_type& list) const { list = value_type(); }
  KOKKOS_FUNCTION void join(value_type& into, const value_type& from) const { into.merge(from); }

  /// Kokkos 3 joins through volatile references, though only after a barrier.
  template <std::same_as<value_type> List>
  requires detail::joins_volatile KOKKOS_FUNCTION void join(volatile List& into,
                                                            const volatile List& from) const {
    const_cast<List&>(into).merge(const_cast<const List&>(from));
  }

  KOKKOS_FUNCTION value_type& reference() const { return *result_.data(); }
  KOKKOS_FUNCTION result_view_type view() const { return result_; }
  KOKKOS_FUNCTION bool references_scalar() const { return is_scalar_; }

 private:
  result_view_type result_;
  bool is_scalar_ = false;
};

template <Number T, int K, class Space = Kokkos::HostSpace>
using SmallestK = BestKReducer<T, K, Direction::smallest, Space>;

template <Number T, int K, class Space = Kokkos::HostSpace>
using LargestK = BestKReducer<T, K, Direction::largest, Space>;

}  // namespace winnow
