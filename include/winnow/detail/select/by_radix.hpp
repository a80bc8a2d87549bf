// Selection for large k: find the k-th best, compact the items up to it, and sort those.
#pragma once

#include <winnow/detail/primitives/sort.hpp>
#include <winnow/detail/select/bracket.hpp>
#include <winnow/detail/select/winners.hpp>

namespace winnow::detail {

template <class Order>
struct WithinBound {
  const RadixState<typename Order::Key>* state;
  SearchedRank k;

  KOKKOS_FORCEINLINE_FUNCTION bool is_cancelled() const { return k.get() == 0; }

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(typename Order::Value value, index_t index) const {
    return !state->bound.beats({Order::key(value), index});
  }
};

template <class Order, class Items>
struct EmitCandidates {
  using Key = typename Order::Key;
  static constexpr int fetches_in_flight = 1;

  Items items;
  const index_t* indices;  ///< of the items in the source; null if they are the source
  Pairs<Key, index_t> out;
  index_t count;

  KOKKOS_FORCEINLINE_FUNCTION index_t capacity() const { return count; }
  KOKKOS_FORCEINLINE_FUNCTION Candidate<Key> fetch(index_t index) const {
    return {Order::key(items(index)), indices == nullptr ? index : indices[index]};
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

/// Stores the winners, each at the number of its betters. A team counts those for a few of them.
template <AnyTeam Team, class Order, class Items>
struct StoreRankedKernel {
  using Key = typename Order::Key;
  static constexpr int per_team = tuned::ranked_per_team;

  struct Shared {
    int places[per_team];
  };

  Winners<Order, Items> winners;
  Pairs<Key, index_t> listed;  ///< in the order of their indices
  int count;

  KOKKOS_FORCEINLINE_FUNCTION ListEntry<Key> entry(int at) const {
    return {static_cast<std::uint32_t>(at), listed.keys[at]};
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    const int first = team.index() * per_team;
    ListEntry<Key> own[per_team];
    int betters[per_team]{};
    WINNOW_UNROLL
    for (int j = 0; j < per_team; ++j) own[j] = entry(min(first + j, count - 1));
    for_each_strided(team, per_team, [&](int j) { shared.places[j] = 0; });
    team.barrier();
    WINNOW_UNROLL_TWICE
    for (int at = team.rank(); at < count; at += Team::size) {
      const ListEntry<Key> other = entry(at);
      WINNOW_UNROLL
      for (int j = 0; j < per_team; ++j) betters[j] += other.beats(own[j]) ? 1 : 0;
    }
    WINNOW_UNROLL
    for (int j = 0; j < per_team; ++j) {
      const int in_warp = Team::Warp::sum(betters[j]);
      if (Team::Warp::lane() == 0) Team::fetch_add(&shared.places[j], in_warp);
    }
    team.barrier();
    for_each_strided(team, min(count - first, per_team), [&](int j) {
      winners.store(shared.places[j], {listed.keys[first + j], listed.values[first + j]});
    });
  }
};

template <class Exec, class Order, class Items>
void store_ranked(const Exec& exec, const Winners<Order, Items>& winners,
                  const Pairs<typename Order::Key, index_t>& listed, index_t count) {
  using Team = team_t<Exec, tuned::ranking_team>;
  using Kernel = StoreRankedKernel<Team, Order, Items>;
  Team::launch(exec, "winnow::select::rank", static_cast<int>(ceil_div(count, Kernel::per_team)),
               Kernel{winners, listed, static_cast<int>(count)});
}

/// Enqueues the selection of k winners. Compaction keeps them in the order of their indices, so a
/// stable sort by key alone settles the ties.
template <class Exec, class Order, class Items>
void select_by_radix(const Exec& exec, const Winners<Order, Items>& winners, index_t k,
                     const SelectPlan& plan) {
  using Key = typename Order::Key;
  const index_t count = min(k, winners.items.size());
  const Scratch<RadixState<Key>, Exec> state(exec, 1);
  const PairSorter<Key, index_t, Exec> sorter(exec, count);

  if (count > 0) {
    search_narrowed<Order, Goal::bound>(
        exec, winners.items, count, plan.bracket,
        [&]<class Searched>(const Searched& items, SearchedRank wanted, const index_t* indices) {
          find_radix_bound<Order>(exec, items, {wanted}, state.data());
          const EmitCandidates<Order, Searched> emitter{items, indices, sorter.input(), count};
          const WithinBound<Order> test{state.data(), wanted};
          const auto emit = [&](const auto& marker) { compact(exec, marker, emitter, {}); };
          // Only a compaction in the order of the indices can be cancelled.
          if (plan.bracket) {
            emit(TestedItems<Searched, WithinBound<Order>>{items, test});
          } else {
            with_item_marker(exec, items, test, emit);
          }
        });
  }
  if constexpr (!is_cpu<Exec>) {
    if (plan.ranks_by_counting) return store_ranked(exec, winners, sorter.input(), count);
  }
  launch_range(exec, "winnow::select::store", k,
               StoreSorted<Order, Items>{winners, sorter.sort(Order::key_bits), count});
}

}  // namespace winnow::detail
