// The one best item of each segment. The items are cut into equal slices. A segment's owner reads
// it only to the end of its second slice, and an earlier launch has found the best of each further
// one.
#pragma once

#include <winnow/detail/arguments/segments.hpp>
#include <winnow/detail/memory/scratch.hpp>
#include <winnow/detail/primitives/across_teams.hpp>
#include <winnow/detail/primitives/search.hpp>
#include <winnow/detail/select/lists/best_item.hpp>
#include <winnow/detail/select/lists/plan.hpp>

namespace winnow::detail {

/// Zero before and after the first launch.
struct RunningOffsets {
  index_t filled;           ///< the segments that have items
  std::uint64_t first_bad;  ///< the complement of the first bad entry
  int arrived;
};

template <AnyTeam Team, class Order, class Items, class Offsets>
struct SlicedSegments {
  using Best = Candidate<typename Order::Key>;
  using Group = WarpGroup<typename Team::Warp>;
  static constexpr int warps = Team::size / Group::size;
  static constexpr int owned_slices = 2;

  Items items;
  Offsets offsets;
  SegmentBestsPlan plan;
  Best* slice_bests;
  int* are_offsets_good;

  KOKKOS_FORCEINLINE_FUNCTION index_t offset(index_t entry) const {
    return static_cast<index_t>(offsets(entry));
  }

  /// The first slice that the owner of a segment leaves to others.
  KOKKOS_FORCEINLINE_FUNCTION index_t first_unowned(index_t first_item) const {
    return (first_item >> plan.slice_bits) + owned_slices;
  }

  KOKKOS_FORCEINLINE_FUNCTION Best best_between(index_t first, index_t last) const {
    const auto best = best_of<Team, Order>(Group{}, slice<false>(items, first, last - first));
    return {best.key, first + best.index};
  }
};

/// Also checks the offsets, which until then may be anything.
template <AnyTeam Team, class Segments>
struct SliceBestsKernel {
  using Shared = NoSharedMemory;

  Segments segments;
  RunningOffsets* running;
  SegmentReport report;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    const Range own = share_of(segments.plan.slices, team.index(), team.count());
    for (index_t at = own.first + team.rank() / Team::Warp::lanes; at < own.last;
         at += Segments::warps)
      run_slice(at);
    check_offsets(team);
  }

  KOKKOS_FORCEINLINE_FUNCTION void run_slice(index_t at) const {
    const index_t first = at << segments.plan.slice_bits;
    const index_t segment = last_at_most_by<typename Team::Warp>(
        first, segments.offsets.size() - 1, [&](index_t entry) { return segments.offset(entry); });
    const index_t last = min(min(segments.offset(segment + 1), segments.items.size()),
                             (at + 1) << segments.plan.slice_bits);
    if (at < segments.first_unowned(segments.offset(segment)) || last <= first) return;
    const auto best = segments.best_between(first, last);
    if (Team::Warp::lane() == 0) segments.slice_bests[at] = best;
  }

  KOKKOS_FORCEINLINE_FUNCTION void check_offsets(const Team& team) const {
    const index_t entries = segments.offsets.size();
    const Range own = share_of(entries, team.index(), team.count());
    index_t filled = 0;
    std::uint64_t first_bad = 0;
    for (index_t entry = own.first + team.rank(); entry < own.last; entry += Team::size) {
      if (!is_valid_offset(segments.offsets, entry, segments.items.size()))
        first_bad = max(first_bad, ~static_cast<std::uint64_t>(entry));
      filled += entry > 0 && segments.offset(entry - 1) != segments.offset(entry) ? 1 : 0;
    }
    if (first_bad != 0) Kokkos::atomic_fetch_max(&running->first_bad, first_bad);
    filled = team.scan(filled).total;
    if (team.rank() == 0) Kokkos::atomic_add(&running->filled, filled);
    if (!is_last_team(team, &running->arrived) || team.rank() != 0) return;
    first_bad = load_relaxed(&running->first_bad);
    *segments.are_offsets_good = first_bad == 0 ? 1 : 0;
    report.count.store(0, first_bad == 0 ? load_relaxed(&running->filled) : index_t{no_index});
    report.bad_entry.store(0, static_cast<index_t>(~first_bad));
    *running = {};
  }
};

/// A lane takes a short segment, and its warp a longer one.
template <AnyTeam Team, class Order, class Segments>
struct SegmentBestsKernel {
  using Shared = NoSharedMemory;
  using Warp = typename Team::Warp;
  using Best = typename Segments::Best;

  Segments segments;
  StridedArray<typename Order::Value> values;
  IndexArray indices;
  WorkCounter* work_counter;

  KOKKOS_FORCEINLINE_FUNCTION index_t units() const {
    return ceil_div(segments.offsets.size() - 1, Segments::warps * segments.plan.per_warp);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    if (*segments.are_offsets_good == 0) return;
    for_each_claimed(team, units(), work_counter, [&](index_t unit) {
      const index_t first =
          (unit * Segments::warps + team.rank() / Warp::lanes) * segments.plan.per_warp;
      const index_t last = min(first + segments.plan.per_warp, segments.offsets.size() - 1);
      for (index_t at = first; at < last; at += Warp::lanes)
        run(at + Warp::lane(), at + Warp::lane() < last);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void run(index_t segment, bool exists) const {
    const index_t first = exists ? segments.offset(segment) : 0;
    const index_t last = exists ? segments.offset(segment + 1) : 0;
    const bool is_long =
        last - first > (segments.plan.per_warp == Warp::lanes ? tuned::longest_best_of_segment_lane
                                                              : tuned::longest_best_by_lane);
    Best best = Best::none();
    if (!is_long && first < last) {
      const auto found = best_of_few<Order>(slice<false>(segments.items, first, last - first));
      best = {found.key, first + found.index};
    }
    for (LaneMask owners = Warp::ballot(is_long); owners.any(); owners.drop_first()) {
      const int owner = owners.first();
      const Best found = best_by_warp(Warp::shuffle(first, owner), Warp::shuffle(last, owner));
      if (Warp::lane() == owner) best = found;
    }
    if (!exists) return;
    if (!best.exists()) return store_no_item<Order>(values, indices, segment);
    values[segment] = value_of<Order>(best, segments.items);
    indices.store(segment, best.index);
  }

  KOKKOS_FORCEINLINE_FUNCTION Best best_by_warp(index_t first, index_t last) const {
    const int bits = segments.plan.slice_bits;
    const index_t unowned = segments.first_unowned(first);
    Best best = segments.best_between(first, min(last, unowned << bits));
    if (last <= unowned << bits) return best;
    for (index_t at = unowned + Warp::lane(); at << bits < last; at += Warp::lanes) {
      const Best other = segments.slice_bests[at];
      if (other.beats(best)) best = other;
    }
    return best_in_group(typename Segments::Group{}, best);
  }
};

/// Enqueues the check of the offsets, and unless that fails the writing of an entry per segment.
template <class Order, class Exec, class Items, class Offsets>
void select_segment_bests(const Exec& exec, const Items& items, const Offsets& offsets,
                          const StridedArray<typename Order::Value>& values, IndexArray indices,
                          const SegmentReport& report) {
  using Team = team_t<Exec, tuned::best_item_team>;
  using Segments = SlicedSegments<Team, Order, Items, Offsets>;
  const SegmentBestsPlan plan =
      plan_for(exec, SegmentBestsProblem{items.size(), max(offsets.size() - 1, 0)});
  const Scratch<typename Segments::Best, Exec> slice_bests(exec, plan.slices);
  const Scratch<int, Exec> are_offsets_good(exec, 1);
  const ZeroedScratch<RunningOffsets, Exec> running(exec, 1);
  const ZeroedScratch<WorkCounter, Exec> work_counter(exec, 1);
  const Segments segments{items, offsets, plan, slice_bests.data(), are_offsets_good.data()};
  Team::launch(exec, "winnow::select::slice_bests", plan.slicing_teams,
               SliceBestsKernel<Team, Segments>{segments, running.data(), report});
  if (offsets.size() <= 1) return;
  const SegmentBestsKernel<Team, Order, Segments> kernel{segments, values, indices,
                                                         work_counter.data()};
  Team::launch(exec, "winnow::select::segment_bests", claiming_teams<Team>(exec, kernel.units()),
               kernel);
}

}  // namespace winnow::detail
