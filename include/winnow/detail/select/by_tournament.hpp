// Selection for small k on a GPU, in one launch whose time hardly depends on the data.
//
// Each thread finds only its own best item, at the speed of the memory. Rank the teams by their
// best item: the k winners all belong to the first k teams, and likewise to the first k threads of
// those. So the team that finishes last narrows down from teams to threads, and reads only those
// threads' items again.
#pragma once

#include <winnow/detail/memory/scratch.hpp>
#include <winnow/detail/primitives/across_teams.hpp>
#include <winnow/detail/primitives/team_shortlist.hpp>
#include <winnow/detail/select/winners.hpp>
#include <winnow/detail/source/walk.hpp>

namespace winnow::detail {

/// What a thread knows of its items after one read.
template <class Key>
struct alignas(vector_bytes) ThreadBest {
  index_t index;
  Key key;
  Key runner_up;  ///< the best key among its other items

  KOKKOS_FORCEINLINE_FUNCTION Candidate<Key> best() const { return {key, index}; }
};

template <AnyTeam Team, class Order, class Items, class Walk>
struct TournamentKernel {
  using Key = typename Order::Key;
  using Shape = typename Walk::Shape;
  using List = TeamShortlist<Team, Key>;

  struct Shared {
    typename List::Shared shortlist;
    int leaders[tuned::most_in_tournament];  ///< the threads that found shortlisted items
    int leader_count;
  };

  Winners<Order, Items> winners;
  Walk walk;
  int k;
  ThreadBest<Key>* thread_bests;
  Candidate<Key>* team_bests;
  int* arrived;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    const ThreadBest<Key> own = read_own_items(team);
    if (k > 1) thread_bests[team.index() * Team::size + team.rank()] = own;
    if (team.count() > 1) {
      List best(team, shared.shortlist, 1);
      best.offer(own.best());
      best.sort();
      if (team.rank() == 0) team_bests[team.index()] = best[0];
      if (!is_last_team(team, arrived)) return;
    }

    List list(team, shared.shortlist, k);
    for (int first = 0; first == 0 || first < team.count(); first += Team::size) {
      const int other = first + team.rank();
      const Candidate<Key> entry = team.count() == 1      ? own.best()
                                   : other < team.count() ? team_bests[other]
                                                          : Candidate<Key>::none();
      list.offer(entry);
    }
    list.sort();
    if (k > 1) {
      if (team.count() > 1) offer_leading_teams(team, shared, list);
      offer_leading_threads(team, shared, list);
    }
    for (int place = team.rank(); place < k; place += Team::size) winners.store(place, list[place]);
  }

  KOKKOS_FORCEINLINE_FUNCTION int all_threads(const Team& team) const {
    return team.count() * Team::size;
  }

  KOKKOS_FORCEINLINE_FUNCTION ThreadBest<Key> read_own_items(const Team& team) const {
    Candidate<Key> best = Candidate<Key>::none();
    Key runner_up = highest<Key>;
    const index_t batches = walk.batches();
    for (index_t batch = team.index() * Team::size + team.rank(); batch < batches;
         batch += all_threads(team)) {
      const BatchStart start = walk.start_of(batch);
      if (start.available <= 0) continue;
      Key least = highest<Key>;
      int offset = 0;
      visit_batch<Shape>(winners.items, start, [&](int j, typename Order::Value value) {
        const Key key = Order::key(value);
        runner_up = min(runner_up, max(key, least));
        if (key < least) offset = Shape::offset(j);
        least = min(least, key);
      });
      runner_up = min(runner_up, max(least, best.key));
      const Candidate<Key> found{least, start.first + offset};
      if (found.beats(best)) best = found;
    }
    return {best.index, best.key, runner_up};
  }

  /// Lists the threads that found the shortlisted items and pass `wanted`, and returns their
  /// number.
  template <class Wanted>
  KOKKOS_FORCEINLINE_FUNCTION int list_leaders(const Team& team, Shared& shared, const List& list,
                                               const Wanted& wanted) const {
    if (team.rank() == 0) shared.leader_count = 0;
    team.barrier();
    // The thread that found the k-th best has nothing better, so it is left out.
    for (int place = team.rank(); place < min(list.size(), k - 1); place += Team::size) {
      const auto thread = static_cast<int>(walk.batch_of(list[place].index) % all_threads(team));
      if (wanted(thread)) shared.leaders[Team::fetch_add(&shared.leader_count, 1)] = thread;
    }
    team.barrier();
    const int count = shared.leader_count;
    team.barrier();
    return count;
  }

  /// Offers the bests of the other threads in the shortlisted teams.
  KOKKOS_FORCEINLINE_FUNCTION void offer_leading_teams(const Team& team, Shared& shared,
                                                       List& list) const {
    const int leaders = list_leaders(team, shared, list, [](int) { return true; });
    for (int first = 0; first < leaders; first += tuned::leading_teams_at_once) {
      Candidate<Key> entries[tuned::leading_teams_at_once];
      WINNOW_UNROLL
      for (int j = 0; j < tuned::leading_teams_at_once; ++j) {
        entries[j] = Candidate<Key>::none();
        if (first + j >= leaders) continue;
        const int leader = shared.leaders[first + j];
        const int thread = leader - leader % Team::size + team.rank();
        if (thread != leader) entries[j] = thread_bests[thread].best();
      }
      list.template offer<tuned::leading_teams_at_once>(low_bits(tuned::leading_teams_at_once),
                                                        [&](int j) { return entries[j]; });
    }
    list.sort();
  }

  /// Offers the other items of those shortlisted threads whose runner-up may be a winner too.
  KOKKOS_FORCEINLINE_FUNCTION void offer_leading_threads(const Team& team, Shared& shared,
                                                         List& list) const {
    const Key bound = list[k - 1].key;
    const int leaders = list_leaders(
        team, shared, list, [&](int thread) { return thread_bests[thread].runner_up <= bound; });
    if (leaders == 0) return;
    const index_t visits = leaders * ceil_div(walk.batches(), all_threads(team));
    for (index_t first = 0; first < visits; first += Team::size) {
      const index_t visit = first + team.rank();
      const int thread = shared.leaders[visit % leaders];
      const index_t taken = thread_bests[thread].index;
      const BatchStart start = walk.start_of(visit / leaders * all_threads(team) + thread);
      Key keys[Shape::count]{};
      std::uint32_t pending = 0;
      visit_batch<Shape>(winners.items, start, [&](int j, typename Order::Value value) {
        keys[j] = Order::key(value);
        if (keys[j] <= bound && start.first + Shape::offset(j) != taken) pending |= 1U << j;
      });
      list.template offer<Shape::count>(pending, [&](int j) {
        return Candidate<Key>{keys[j], start.first + Shape::offset(j)};
      });
    }
    list.sort();
  }
};

/// Enqueues the selection of k winners, for a k from 1 to `most_in_tournament`.
template <class Exec, class Order, class Items>
void select_by_tournament(const Exec& exec, const Winners<Order, Items>& winners, int k) {
  using Team = team_t<Exec, tuned::tournament_team>;
  using Key = typename Order::Key;
  with_walk<Team>(winners.items, [&]<class Walk>(const Walk& walk) {
    using Kernel = TournamentKernel<Team, Order, Items, Walk>;
    const bool alone = step_count<Team>(walk) <= tuned::most_steps_alone;
    const int teams = alone ? 1 : walking_teams<Team>(exec, walk, sizeof(typename Kernel::Shared));
    const Scratch<ThreadBest<Key>, Exec> thread_bests(exec,
                                                      k > 1 ? index_t{teams} * Team::size : 0);
    const Scratch<Candidate<Key>, Exec> team_bests(exec, teams);
    const ZeroedScratch<int, Exec> arrived(exec, 1);
    Team::launch(exec, "winnow::select::tournament", teams,
                 Kernel{winners, walk, k, thread_bests.data(), team_bests.data(), arrived.data()});
  });
}

}  // namespace winnow::detail
