// Chooses the strategy of a selection, and holds the one for large k: bound, compact, sort.
#pragma once

#include <winnow/compact/engine.hpp>
#include <winnow/core/call.hpp>
#include <winnow/core/sort.hpp>
#include <winnow/select/radix.hpp>
#include <winnow/select/stream.hpp>
#include <winnow/select/tournament.hpp>

namespace winnow::detail {

template <class Order>
struct WithinBound {
  const RadixState<typename Order::Key>* state;

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(typename Order::Value value, index_t index) const {
    return !state->bound.beats({Order::key(value), index});
  }
};

template <class Order, class Items>
struct EmitCandidates {
  using Key = typename Order::Key;
  static constexpr int fetches_in_flight = 1;

  Items items;
  Pairs<Key, index_t> out;
  index_t count;

  KOKKOS_FORCEINLINE_FUNCTION index_t capacity() const { return count; }
  KOKKOS_FORCEINLINE_FUNCTION Candidate<Key> fetch(index_t index) const {
    return {Order::key(items(index)), index};
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(index_t slot, const Candidate<Key>& candidate) const {
    out.keys[slot] = candidate.key;
    out.values[slot] = candidate.index;
  }
};

template <class Order, class Items>
struct StoreSorted {
  using Key = typename Order::Key;

  Winners<Order, Items> winners;
  Pairs<Key, index_t> sorted;
  index_t count;

  KOKKOS_FUNCTION void operator()(index_t place) const {
    winners.store(place, place < count ? Candidate<Key>{sorted.keys[place], sorted.values[place]}
                                       : Candidate<Key>::none());
  }
};

/// Enqueues the selection of k winners. Compaction keeps them in the order of their indices, so a
/// stable sort by key alone settles the ties.
template <class Exec, class Order, class Items>
void select_by_radix(const Exec& exec, const Winners<Order, Items>& winners, index_t k) {
  using Key = typename Order::Key;
  const index_t count = min(k, winners.items.size());
  const Scratch<RadixState<Key>, Exec> state(exec, 1);
  const PairSorter<Key, index_t, Exec> sorter(exec, count);

  if (count > 0) {
    find_radix_bound<Order>(exec, winners.items, count, state.data());
    const EmitCandidates<Order, Items> emitter{winners.items, sorter.input(), count};
    with_item_marker(exec, winners.items, WithinBound<Order>{state.data()},
                     [&](const auto& marker) { compact(exec, marker, emitter, {}); });
  }
  launch_range(exec, "winnow::select::store", k,
               StoreSorted<Order, Items>{winners, sorter.sort(Order::key_bits), count});
}

/// Enqueues the selection of k winners, for a k from 1 to `most_shortlisted`.
template <class Exec, class Order, class Items>
void select_few(const Exec& exec, const Winners<Order, Items>& winners, int k) {
  if constexpr (is_cpu<Exec>) {
    select_by_streaming(exec, winners, k);
  } else {
    select_by_tournament(exec, winners, k);
  }
}

/// Calls `use(winners)`.
template <Direction Best, Source S, class Use>
void with_winners(const S& source, const Slots<item_t<S>>& values, IndexSlots indices, Use&& use) {
  static_assert(Number<item_t<S>>, "winnow: selection needs integer, bool, float or double items");
  with_items(source, [&]<class Items>(const Items& items) {
    use(Winners<Ordering<item_t<S>, Best>, Items>{items, values, indices});
  });
}

/// Enqueues the selection of as many winners as `values` has slots.
template <Direction Best, class Exec, Source S>
void select_best(const Exec& exec, const S& source, const Slots<item_t<S>>& values,
                 IndexSlots indices) {
  const index_t k = values.size;
  if (k == 0) return;
  with_winners<Best>(source, values, indices, [&]<class W>(const W& winners) {
    if (k <= most_shortlisted) {
      select_few(exec, winners, static_cast<int>(k));
    } else {
      select_by_radix(exec, winners, k);
    }
  });
}

/// Checks the outputs of a selection, which are Views of rank Rank.
template <int Rank, class Exec, Source S, AnyView Values, AnyView Indices>
void check_selection(const Call<Exec>& call, const S& source, const Values& values,
                     const Indices& indices) {
  static_assert(std::same_as<item_t<Values>, item_t<S>>,
                "winnow: the View of selected values needs the item type of the source");
  const index_t n = call.check_source(source);
  call.template check_output<Rank>(values, source);
  call.template check_index_output<Rank>(indices, n - 1, source, values);
  call.check_same_shape(values, indices);
  if (size_of(indices) > n) call.check_holds(indices, no_index);
}

}  // namespace winnow::detail
