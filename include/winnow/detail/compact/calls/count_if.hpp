// Counts hits, with no mask and no order.
#pragma once

#include <winnow/detail/compact/engine.hpp>

namespace winnow::detail {

struct RunningCount {
  index_t hits;
  int arrived;
};

/// Sums `hits_in(item, index)` over the items.
template <AnyTeam Team, class Items, class Walk, class HitsIn>
struct CountKernel {
  using Shared = NoSharedMemory;

  Items items;
  Walk walk;
  HitsIn hits_in;
  RunningCount* running;
  IndexArray total;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    using Shape = typename Walk::Shape;
    index_t own_hits = 0;
    for_own_batches(team, walk, [&](BatchStart start) {
      int hits = 0;
      visit_batch<Shape>(items, start, [&](int j, const auto& item) {
        hits += static_cast<int>(hits_in(item, start.first + Shape::offset(j)));
      });
      own_hits += hits;
    });

    const index_t team_hits = team.scan(own_hits).total;
    if (team.rank() == 0) Kokkos::atomic_add(&running->hits, team_hits);
    if (is_last_team(team, &running->arrived) && team.rank() == 0) {
      total.store(0, Kokkos::atomic_exchange(&running->hits, index_t{0}));
    }
  }
};

struct BitsSet {
  KOKKOS_FORCEINLINE_FUNCTION int operator()(std::uint32_t word, index_t /*index*/) const {
    return popcount(word);
  }
};

template <class Exec, class Items, class HitsIn>
void count_items(const Exec& exec, const Items& items, const HitsIn& hits_in, IndexArray total) {
  using Team = compact_team_t<Exec>;
  const ZeroedScratch<RunningCount, Exec> running(exec, 1);
  with_walk<Team>(items, [&]<class Walk>(const Walk& walk) {
    Team::launch(
        exec, "winnow::compact::count", walking_teams<Team>(exec, walk),
        CountKernel<Team, Items, Walk, HitsIn>{items, walk, hits_in, running.data(), total});
  });
}

template <class Exec, Source S, class Predicate>
void count_hits(const Exec& exec, const S& source, const Predicate& predicate, IndexArray total) {
  if constexpr (is_stored_mask<S, Predicate>) {
    const FlatSource<std::uint32_t> words{source.words().data(), word_count(source.size())};
    count_items(exec, words, BitsSet{}, total);
  } else {
    with_tested(exec, source, predicate, [&](const auto& items, const auto& test) {
      count_items(exec, items, test, total);
    });
  }
}

}  // namespace winnow::detail
