// Selection for small k on a CPU, in one read. Each thread filters its share of the source by the
// k-th best item that it has seen; the thread that finishes last merges all threads' lists.
#pragma once

#include <winnow/detail/memory/scratch.hpp>
#include <winnow/detail/source/walk.hpp>
#include <winnow/detail/select/heap_shortlist.hpp>

#include <numeric>

namespace winnow::detail {

/// The order in which a thread visits the segments of its share. Leaps of the golden ratio sample
/// the share evenly, so a sorted source improves the bound as rarely as a random one.
struct Itinerary {
  int steps_per_segment;
  int segments;
  int leap;
};

inline Itinerary choose_itinerary(index_t steps_per_team) {
  constexpr int least_steps_per_segment = 512;  // long enough for the prefetcher
  constexpr int most_segments = 1 << 20;
  constexpr double golden_ratio = 0.6180339887;
  const index_t steps = max(ceil_div(steps_per_team, most_segments), least_steps_per_segment);
  const auto segments = static_cast<int>(max(ceil_div(steps_per_team, steps), 1));
  auto leap = static_cast<int>(segments * golden_ratio);
  while (std::gcd(leap, segments) != 1) ++leap;
  return {static_cast<int>(steps), segments, leap};
}

/// One comparison in the items' own type, which fails only items that cannot beat the bound.
template <class Order>
struct MayBeat {
  typename Order::Value limit;

  /// `first` is at most the index of any item that will be tested.
  KOKKOS_FORCEINLINE_FUNCTION MayBeat(const Candidate<typename Order::Key>& bound, index_t first) {
    const bool ties_lose = first > bound.index && bound.key != Order::best_key;
    limit = Order::value(min(bound.key - (ties_lose ? 1 : 0), Order::worst_number_key));
  }

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(typename Order::Value value, index_t) const {
    return Order::direction == Direction::smallest ? !(value > limit) : !(value < limit);
  }
};

template <class Team, class Order, class Items, class Walk>
struct StreamKernel {
  using Key = typename Order::Key;
  using Shape = typename Walk::Shape;
  using Shared = NoSharedMemory;

  Winners<Order, Items> winners;
  Walk walk;
  Itinerary itinerary;
  int k;
  Candidate<Key>* lists;  ///< k per thread, sorted
  int* arrived;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    HeapShortlist<Key> own(k);
    filter_share(team, own);
    own.sort();
    for (int place = 0; place < k; ++place) lists[team.index() * k + place] = own[place];
    if (!is_last_team(team, arrived)) return;

    HeapShortlist<Key> merged(k);
    for (int list = 0; list < team.count(); ++list) {
      int place = 0;
      while (place < k && merged.offer(lists[list * k + place])) ++place;
    }
    merged.sort();
    for (int place = 0; place < k; ++place) winners.store(place, merged[place]);
  }

  KOKKOS_FORCEINLINE_FUNCTION void filter_share(const Team& team, HeapShortlist<Key>& list) const {
    const Range share = share_of(walk.batches(), team.index(), team.count());
    int segment = 0;
    for (int visited = 0; visited < itinerary.segments; ++visited) {
      const index_t first = share.first + index_t{segment} * itinerary.steps_per_segment;
      filter_segment({first, min(first + itinerary.steps_per_segment, share.last)}, list);
      segment += itinerary.leap;
      if (segment >= itinerary.segments) segment -= itinerary.segments;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void filter_segment(Range batches, HeapShortlist<Key>& list) const {
    for (index_t batch = batches.first; batch < batches.last; ++batch) {
      const Place place = walk.place(batch);
      const Candidate<Key> bound = list.bound();
      if (bound.key == Order::best_key && place.first > bound.index) continue;
      will_read_ahead<Shape>(winners.items, place);
      typename Order::Value buffer[Shape::count];
      const typename Order::Value* items = nullptr;
      const MayBeat<Order> may_beat(bound, place.first);
      std::uint32_t pending = test_batch<Shape>(winners.items, place, may_beat, buffer, items);
      for (; pending != 0; pending &= pending - 1) {
        const int j = lowest_bit(pending);
        list.offer({Order::key(items[j]), place.first + j});
      }
    }
  }
};

/// Enqueues the selection of k winners, for a k from 1 to `most_shortlisted`.
template <class Exec, class Order, class Items>
void select_by_streaming(const Exec& exec, const Winners<Order, Items>& winners, int k) {
  using Team = team_t<Exec, 1, 1>;
  with_walk<Team>(winners.items, [&]<class Walk>(const Walk& walk) {
    const int teams = walking_teams<Team>(exec, walk);
    const Scratch<Candidate<typename Order::Key>, Exec> lists(exec, index_t{k} * teams);
    const ZeroedScratch<int, Exec> arrived(exec, 1);
    const Itinerary itinerary = choose_itinerary(ceil_div(walk.batches(), teams));
    using Kernel = StreamKernel<Team, Order, Items, Walk>;
    Team::launch(exec, "winnow::select::stream", teams,
                 Kernel{winners, walk, itinerary, k, lists.data(), arrived.data()});
  });
}

}  // namespace winnow::detail
