// count_if: the number of items that pass a test.
#pragma once

#include <winnow/detail/compact/engine.hpp>
#include <winnow/detail/arguments/call.hpp>

namespace winnow {
namespace detail {

struct RunningCount {
  index_t hits;
  int arrived;
};

/// Sums `hits_in(item, index)` over the items.
template <class Team, class Items, class Walk, class HitsIn>
struct CountKernel {
  using Shared = NoSharedMemory;

  Items items;
  Walk walk;
  HitsIn hits_in;
  RunningCount* running;
  IndexSlots total;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    using Shape = typename Walk::Shape;
    index_t own_hits = 0;
    for_own_batches(team, walk, [&](Place place) {
      int hits = 0;
      visit_batch<Shape>(items, place, [&](int j, const auto& item) {
        hits += static_cast<int>(hits_in(item, place.first + Shape::offset(j)));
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
void count_items(const Exec& exec, const Items& items, const HitsIn& hits_in, IndexSlots total) {
  using Team = compact_team_t<Exec>;
  const ZeroedScratch<RunningCount, Exec> running(exec, 1);
  with_walk<Team>(items, [&]<class Walk>(const Walk& walk) {
    Team::launch(
        exec, "winnow::compact::count", walking_teams<Team>(exec, walk),
        CountKernel<Team, Items, Walk, HitsIn>{items, walk, hits_in, running.data(), total});
  });
}

template <class Exec, Source S, class Predicate>
void count_hits(const Exec& exec, const S& source, const Predicate& predicate, IndexSlots total) {
  if constexpr (is_stored_mask<S, Predicate>) {
    const FlatSource<std::uint32_t> words{source.words().data(), word_count(source.size())};
    count_items(exec, words, BitsSet{}, total);
  } else {
    const auto test = test_for<S>(predicate);
    with_items(source, [&](const auto& items) { count_items(exec, items, test, total); });
  }
}

}  // namespace detail

/// Returns the number of hits, or without a predicate of nonzero items. Waits for `exec`.
template <ExecutionSpace Exec, Source S, Functor Predicate = detail::Nonzero>
std::int64_t count_if(const Exec& exec, const S& source, const Predicate& predicate = {}) {
  const detail::Call<Exec> call("winnow::count_if");
  call.check_source(source);
  const detail::Readback<std::int64_t, Exec> total(exec);
  detail::count_hits(exec, source, predicate, detail::IndexSlots(total.data()));
  return total.wait();
}

/// Enqueues the writing of the number of hits to the rank-0 View `count`.
/// Throws `std::invalid_argument` if its type is too narrow or it overlaps the source.
template <ExecutionSpace Exec, Source S, Functor Predicate, AnyView Count>
void count_if(const Exec& exec, const S& source, const Predicate& predicate, const Count& count) {
  const detail::Call<Exec> call("winnow::count_if");
  call.template check_index_output<0>(count, call.check_source(source), source);
  detail::count_hits(exec, source, predicate, detail::IndexSlots(count));
}

template <ExecutionSpace Exec, Source S, AnyView Count>
void count_if(const Exec& exec, const S& source, const Count& count) {
  winnow::count_if(exec, source, detail::Nonzero{}, count);
}

}  // namespace winnow
