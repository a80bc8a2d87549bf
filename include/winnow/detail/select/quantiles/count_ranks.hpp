// The passes of a search for many ranks. The team that ends a pass also narrows the ranges, so the
// host waits only once. One team alone makes all passes in one launch. Otherwise each has its own,
// and those that are not needed end at once.
#pragma once

#include <winnow/detail/memory/scratch.hpp>
#include <winnow/detail/primitives/across_teams.hpp>
#include <winnow/detail/select/quantiles/classifier.hpp>
#include <winnow/detail/select/quantiles/plan.hpp>
#include <winnow/detail/source/walk.hpp>

namespace winnow::detail {

/// Zero before a pass, and again once it has narrowed the ranges.
struct RankCounts {
  index_t counters[rank_counters];
  int arrived;
};

/// What passes work on. Without a `result`, one pass only adds to `counts`.
struct RankPasses {
  int count;
  RankCounts* counts;
  RankSearch* between;  ///< carries the search from one launch to the next
  RankSearch* result;
};

template <AnyTeam Team, class Order, class Items, class Walk>
struct RankKernel {
  using Key = typename Order::Key;
  using Shape = typename Walk::Shape;
  using Ranges = Classifier<Key, most_ranks + 1, tuned::search_guide_bits>;

  /// How the keys of a range become digits.
  struct alignas(2 * sizeof(Key)) Scale {
    Key first;
    int shift;
  };

  struct Shared {
    std::uint32_t counters[rank_counters];
    Scale scales[most_ranks + 1];
    typename Ranges::Tables tables;
    RankSearch search;
    RankPass pass;
  };

  Items items;
  Walk walk;
  RankSearch start;
  RankPasses passes;
  int first_pass;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    // One reference to either would take a copy of the kernel's parameters onto each stack.
    if (first_pass == 0) {
      copy_search(team, start, shared.search);
    } else {
      copy_search(team, *passes.between, shared.search);
    }
    team.barrier();
    const bool alone = team.count() == 1 && passes.result != nullptr;
    for (int pass = first_pass;; ++pass) {
      const int ranges = shared.pass.lay_out(team, shared.search);
      if (ranges == 0) return;
      count_digits(team, ranges, shared);
      count_blocks(team, shared);
      if (alone) {
        shared.pass.narrow(team, ranges, shared.counters, shared.search);
      } else {
        if (!narrow_in_last_team(team, ranges, shared)) return;
        copy_search(team, shared.search, *passes.between);
      }
      if (!is_open(team, shared.search) || pass + 1 == passes.count)
        return copy_search(team, shared.search, *passes.result);
      if (!alone) return;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static bool is_open(const Team& team, const RankSearch& search) {
    bool any = false;
    for_each_strided(team, search.count, [&](int at) { any = any || search.is_open(at); });
    return team.votes(any) != 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION void count_digits(const Team& team, int ranges,
                                                Shared& shared) const {
    const int width = digit_width(ranges);
    for (int at = team.rank(); at < rank_counters; at += Team::size) shared.counters[at] = 0;
    for_each_strided(team, ranges + 1, [&](int at) {
      const KeyRange keys = at < ranges ? shared.pass.range(at) : KeyRange{0, 0};
      shared.scales[at] = {static_cast<Key>(keys.first), keys.shift_for(width)};
    });
    const Ranges classifier(team, shared.tables, ranges,
                            [&](int at) { return static_cast<Key>(shared.pass.range(at).last); });
    for_own_batches(team, walk, [&](BatchStart batch) {
      if (batch.available <= 0) return;
      will_read_ahead<Shape>(items, batch);
      typename Order::Value buffer[Shape::count];
      const auto* values = load_batch<Shape>(items, batch, buffer);
      const auto available = static_cast<int>(min(batch.available, Shape::span));
      classifier.template classify<Shape::count>(
          [&](int j) { return Order::key(values[j]); },
          [&](int j, Key key, KeyClass key_class) {
            const Scale scale = key_class.in(shared.scales);
            const int range = key_class.number();
            const auto digit = static_cast<std::uint32_t>((key - scale.first) >> scale.shift);
            const bool counts =
                (Shape::offset(j) < available) & (range < ranges) & (key >= scale.first);
            // The others go to the blocks' counters, which are not yet in use. That spares a
            // branch.
            const auto spare =
                static_cast<std::uint32_t>(Team::is_serial ? j : team.rank()) % gpu_lanes;
            const std::uint32_t counter = ((range << width) + digit) % digit_counters;
            Team::fetch_add(&shared.counters[counts ? counter : digit_counters + spare], 1U);
          });
    });
    team.barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION static void count_blocks(const Team& team, Shared& shared) {
    for_each_strided(team, counter_blocks, [&](int block) {
      // Each lane starts at another bank of shared memory.
      const int turn = Team::is_serial ? 0 : block;
      std::uint32_t sum = 0;
      for (int at = 0; at < counters_per_block; ++at)
        sum += shared.counters[block * counters_per_block + (at + turn) % counters_per_block];
      shared.counters[digit_counters + block] = sum;
    });
    team.barrier();
  }

  /// Adds this team's counts to the common ones, and says whether it has narrowed the ranges.
  KOKKOS_FORCEINLINE_FUNCTION bool narrow_in_last_team(const Team& team, int ranges,
                                                       Shared& shared) const {
    index_t* common = passes.counts->counters;
    for (int at = team.rank(); at < rank_counters; at += Team::size) {
      const index_t count = shared.counters[at];
      if (count != 0) Kokkos::atomic_add(&common[at], count);
    }
    if (passes.result == nullptr || !is_last_team(team, &passes.counts->arrived)) return false;
    shared.pass.narrow(team, ranges, common, shared.search);
    for (int at = team.rank(); at < rank_counters; at += Team::size) common[at] = 0;
    return true;
  }
};

template <class Order, class Exec, class Items>
void enqueue_passes(const Exec& exec, const Items& items, const RankSearch& search,
                    const QuantilePlan& plan, const RankPasses& passes) {
  using Team = large_team_t<Exec, tuned::rank_search_team, Items>;
  with_walk<Team>(items, [&]<class Walk>(const Walk& walk) {
    const int teams = plan.teams(items.size(), walking_teams<Team>(exec, walk));
    for (int pass = 0; pass < (teams == 1 ? 1 : passes.count); ++pass) {
      Team::launch(exec, "winnow::quantiles::count", teams,
                   RankKernel<Team, Order, Items, Walk>{items, walk, search, passes, pass});
    }
  });
}

}  // namespace winnow::detail
