// Checks the segments and their k, and finds where each segment's winners start in the output.
#pragma once

#include <winnow/detail/arguments/segments.hpp>
#include <winnow/detail/memory/scratch.hpp>
#include <winnow/detail/primitives/across_teams.hpp>
#include <winnow/detail/primitives/scan.hpp>
#include <winnow/detail/select/lists/task.hpp>

namespace winnow::detail {

enum class SegmentFault : int { none, offsets, negative_k, large_k };

/// What the host may want to know of all segments.
struct SegmentSummary {
  index_t winners;  ///< `no_index` after a fault
  index_t most_k;   ///< or `most_shortlisted`, if that is more
  index_t bad_entry;
  SegmentFault fault;
};

/// What later kernels need to know.
struct SegmentTotals {
  index_t winners;  ///< `no_index` after a fault, which cancels everything
  index_t longest;
};

/// An unsigned k beyond the signed numbers asks for all items.
template <std::integral K>
KOKKOS_FORCEINLINE_FUNCTION index_t to_k(K k) {
  return k > 0 && static_cast<index_t>(k) < 0 ? index_t{highest<index_t>} : static_cast<index_t>(k);
}

struct SameK {
  index_t k;
  KOKKOS_FORCEINLINE_FUNCTION index_t operator()(index_t /*segment*/) const { return k; }
};

/// Zero before and after the counting kernel.
struct RunningFault {
  std::uint64_t first;  ///< the complement of the first bad entry, above its fault
  index_t most_k;
  index_t longest;
  int arrived;
};

template <class Offsets, class Ks>
struct WinnerCounts {
  Offsets offsets;
  Ks ks;
  index_t items;

  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION Range own_entries(const Team& team) const {
    return share_of(offsets.size(), team.index(), team.count());
  }

  KOKKOS_FORCEINLINE_FUNCTION index_t length(index_t segment) const {
    const auto inside = [&](index_t entry) {
      return clamp(static_cast<index_t>(offsets(entry)), 0, items);
    };
    return inside(segment + 1) - inside(segment);
  }

  /// The number of winners of the segment that starts at this entry of the offsets.
  KOKKOS_FORCEINLINE_FUNCTION index_t operator()(index_t entry) const {
    if (entry + 1 == offsets.size()) return 0;
    return min(to_k(ks(entry)), length(entry));
  }

  KOKKOS_FORCEINLINE_FUNCTION SegmentFault fault(index_t entry, index_t winners) const {
    if (!is_valid_offset(offsets, entry, items)) return SegmentFault::offsets;
    if (winners < 0) return length(entry) < 0 ? SegmentFault::offsets : SegmentFault::negative_k;
    if (winners <= most_winners_of_huge_list) return SegmentFault::none;
    const bool fits = winners <= most_task_winners && length(entry) <= longest_task;
    return fits ? SegmentFault::none : SegmentFault::large_k;
  }
};

template <AnyTeam Team, class Counts>
struct CountWinnersKernel {
  using Shared = NoSharedMemory;
  static constexpr int faults = 4;

  Counts counts;
  index_t* team_firsts;  ///< one more than the teams
  SegmentTotals* totals;
  RunningFault* running;
  SegmentSummary* summary;
  IndexArray total;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    const Range share = counts.own_entries(team);
    index_t own = 0;
    index_t most_k = 0;
    index_t longest = 0;
    std::uint64_t first_fault = 0;
    for (index_t entry = share.first + team.rank(); entry < share.last; entry += Team::size) {
      const index_t winners = counts(entry);
      const SegmentFault fault = counts.fault(entry, winners);
      if (fault == SegmentFault::none) {
        own += winners;
        most_k = max(most_k, winners);
        if (winners > 0) longest = max(longest, counts.length(entry));
      } else if (first_fault == 0) {
        first_fault = ~static_cast<std::uint64_t>(entry * faults + static_cast<int>(fault));
      }
    }
    if (first_fault != 0) Kokkos::atomic_fetch_max(&running->first, first_fault);
    if (most_k > tuned::most_shortlisted) Kokkos::atomic_fetch_max(&running->most_k, most_k);
    const index_t in_team = team.scan(own).total;
    longest = static_cast<index_t>(greatest(team, static_cast<std::uint64_t>(longest)));
    if (team.rank() == 0) {
      team_firsts[team.index()] = in_team;
      Kokkos::atomic_fetch_max(&running->longest, longest);
    }
    if (!is_last_team(team, &running->arrived)) return;

    const index_t winners = counts_to_offsets(team, team_firsts, team.count());
    if (team.rank() != 0) return;
    const std::uint64_t found = ~load_relaxed(&running->first);
    *summary =
        ~found == 0
            ? SegmentSummary{winners, max(load_relaxed(&running->most_k), tuned::most_shortlisted),
                             no_index, SegmentFault::none}
            : SegmentSummary{no_index, 0, static_cast<index_t>(found / faults),
                             static_cast<SegmentFault>(found % faults)};
    *totals = {summary->winners, load_relaxed(&running->longest)};
    total.store(0, summary->winners);
    *running = {};
  }
};

template <AnyTeam Team, class Counts>
struct WritePlacesKernel {
  using Shared = NoSharedMemory;

  Counts counts;
  const index_t* team_firsts;
  const SegmentTotals* totals;
  IndexArray places;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    if (totals->winners == no_index) return;
    constexpr int per_thread = tuned::places_per_thread<Team::is_serial>;
    scan_counts<per_thread>(team, counts.own_entries(team), team_firsts[team.index()], counts,
                            [&](index_t entry, index_t place) { places.store(entry, place); });
  }
};

/// Fills the slots of a packed output past its winners.
template <AnyTeam Team, class Order>
struct FillRestKernel {
  using Shared = NoSharedMemory;

  OutputRows<typename Order::Value> out;
  const index_t* winners;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    if (*winners == no_index) return;
    const Range rest = share_of(max(out.values.size - *winners, 0), team.index(), team.count());
    for (index_t at = rest.first + team.rank(); at < rest.last; at += Team::size) {
      store_no_item<Order>(out.values, out.indices, *winners + at);
    }
  }
};

template <class Exec>
class SegmentPlaces {
  using Team = team_t<Exec, tuned::plain_team>;

 public:
  /// Enqueues the writing of the summary and of `total`, and without a fault of `places`.
  template <class Offsets, class Ks>
  SegmentPlaces(const Exec& exec, const WinnerCounts<Offsets, Ks>& counts, IndexArray places,
                SegmentSummary* summary, IndexArray total)
      : teams_(static_cast<int>(
            clamp(counts.offsets.size() / least_per_team, 1, resident_teams<Team>(exec)))),
        team_firsts_(exec, teams_ + 1),
        totals_(exec, 1) {
    using Counts = WinnerCounts<Offsets, Ks>;
    const ZeroedScratch<RunningFault, Exec> running(exec, 1);
    Team::launch(exec, "winnow::select::count_winners", teams_,
                 CountWinnersKernel<Team, Counts>{counts, team_firsts_.data(), totals_.data(),
                                                  running.data(), summary, total});
    Team::launch(
        exec, "winnow::select::write_places", teams_,
        WritePlacesKernel<Team, Counts>{counts, team_firsts_.data(), totals_.data(), places});
  }

  const SegmentTotals* totals() const { return totals_.data(); }

  template <class Order>
  void fill_rest(const Exec& exec, const OutputRows<typename Order::Value>& out) const {
    const auto teams =
        static_cast<int>(clamp(out.values.size / least_per_team, 1, resident_teams<Team>(exec)));
    Team::launch(exec, "winnow::select::fill_unused", teams,
                 FillRestKernel<Team, Order>{out, &totals()->winners});
  }

 private:
  static constexpr int least_per_team = tuned::least_segments_per_team<Exec>;

  int teams_;
  Scratch<index_t, Exec> team_firsts_;
  Scratch<SegmentTotals, Exec> totals_;
};

}  // namespace winnow::detail
