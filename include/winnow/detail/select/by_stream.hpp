// Selection for small k on a CPU, in one read. Each thread filters its share of the source by the
// k-th best item that it has seen; the thread that finishes last merges all threads' lists.
#pragma once

#include <winnow/detail/base/leaps.hpp>
#include <winnow/detail/memory/scratch.hpp>
#include <winnow/detail/primitives/across_teams.hpp>
#include <winnow/detail/primitives/heap_shortlist.hpp>
#include <winnow/detail/select/may_beat.hpp>
#include <winnow/detail/select/winners.hpp>
#include <winnow/detail/source/walk.hpp>

namespace winnow::detail {

/// The order in which a thread visits the segments of its share. Leaps of the golden ratio sample
/// the share evenly, so a sorted source improves the bound as rarely as a random one.
struct VisitOrder {
  int steps_per_segment;
  int segments;
  int leap;
};

inline VisitOrder choose_visit_order(index_t steps_per_team) {
  constexpr int most_segments = 1 << 20;
  const index_t steps = max(ceil_div(steps_per_team, most_segments), tuned::least_batches_in_a_row);
  const auto segments = static_cast<int>(max(ceil_div(steps_per_team, steps), 1));
  return {static_cast<int>(steps), segments, golden_leap(segments)};
}

template <AnyTeam Team, class Order, class Items, class Walk>
struct StreamKernel {
  using Key = typename Order::Key;
  using Shape = typename Walk::Shape;
  using List = HeapShortlist<Key>;
  using Shared = NoSharedMemory;

  Winners<Order, Items> winners;
  Walk walk;
  VisitOrder visit_order;
  int k;
  Candidate<Key>* lists;  ///< k per thread, sorted
  int* arrived;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    List own(k);
    filter_share(team, own);
    own.sort();
    for (int place = 0; place < k; ++place) lists[team.index() * k + place] = own[place];
    if (!is_last_team(team, arrived)) return;

    List merged(k);
    for (int list = 0; list < team.count(); ++list) {
      int place = 0;
      while (place < k && merged.offer(lists[list * k + place])) ++place;
    }
    merged.sort();
    for (int place = 0; place < k; ++place) winners.store(place, merged[place]);
  }

  KOKKOS_FORCEINLINE_FUNCTION void filter_share(const Team& team, List& list) const {
    const Range share = share_of(walk.batches(), team.index(), team.count());
    int segment = 0;
    for (int visited = 0; visited < visit_order.segments; ++visited) {
      const index_t first = share.first + index_t{segment} * visit_order.steps_per_segment;
      filter_segment({first, min(first + visit_order.steps_per_segment, share.last)}, list);
      segment += visit_order.leap;
      if (segment >= visit_order.segments) segment -= visit_order.segments;
    }
  }

  /// Items that keep beating the bound are sorted the wrong way, so the rest is read backwards.
  KOKKOS_FORCEINLINE_FUNCTION void filter_segment(Range batches, List& list) const {
    const int most_crowded = 2 * k / Shape::count + tuned::crowded_batches_to_turn;
    int crowded = 0;
    while (batches.first < batches.last) {
      const index_t batch = crowded < most_crowded ? batches.first++ : --batches.last;
      const BatchStart start = walk.start_of(batch);
      const Candidate<Key> bound = list.bound();
      if (bound.key == Order::best_key && start.first > bound.index) continue;
      will_read_ahead<Shape>(winners.items, start);
      typename Order::Value buffer[Shape::count];
      const typename Order::Value* items = nullptr;
      const MayBeat<Order> may_beat(bound, start.first);
      std::uint32_t pending = test_batch<Shape>(winners.items, start, may_beat, buffer, items);
      if (pending == 0) continue;
      crowded += pending == low_bits(Shape::count) ? 1 : 0;
      for (; pending != 0; pending &= pending - 1) {
        const int j = lowest_bit(pending);
        list.offer({Order::key(items[j]), start.first + j});
      }
    }
  }
};

/// Enqueues the selection of k winners, for a k from 1 to `most_shortlisted`.
template <class Exec, class Order, class Items>
void select_by_streaming(const Exec& exec, const Winners<Order, Items>& winners, int k) {
  using Team = team_t<Exec, tuned::lone_team>;
  with_walk<Team>(winners.items, [&]<class Walk>(const Walk& walk) {
    const int teams = walking_teams<Team>(exec, walk);
    const Scratch<Candidate<typename Order::Key>, Exec> lists(exec, index_t{k} * teams);
    const ZeroedScratch<int, Exec> arrived(exec, 1);
    const VisitOrder visit_order = choose_visit_order(ceil_div(walk.batches(), teams));
    using Kernel = StreamKernel<Team, Order, Items, Walk>;
    Team::launch(exec, "winnow::select::stream", teams,
                 Kernel{winners, walk, visit_order, k, lists.data(), arrived.data()});
  });
}

}  // namespace winnow::detail
