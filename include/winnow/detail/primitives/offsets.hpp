// The prefix sums of counts in memory, by all teams.
#pragma once

#include <winnow/detail/arguments/outputs.hpp>
#include <winnow/detail/memory/scratch.hpp>
#include <winnow/detail/primitives/across_teams.hpp>
#include <winnow/detail/primitives/scan.hpp>
#include <winnow/detail/tuning/lists.hpp>

namespace winnow::detail {

template <AnyTeam Team>
struct SumCountsKernel {
  using Shared = NoSharedMemory;

  const index_t* counts;
  index_t size;
  index_t* team_firsts;  ///< one more than the teams
  int* arrived;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    const Range share = share_of(size, team.index(), team.count());
    index_t own = 0;
    for (index_t at = share.first + team.rank(); at < share.last; at += Team::size)
      own += counts[at];
    const index_t in_team = team.scan(own).total;
    if (team.rank() == 0) team_firsts[team.index()] = in_team;
    if (is_last_team(team, arrived)) counts_to_offsets(team, team_firsts, team.count());
  }
};

/// An output of offsets or of their total. Numbers stop at the most that it holds.
struct ClampedOutput {
  IndexArray numbers{};
  index_t most = highest<index_t>;

  KOKKOS_FORCEINLINE_FUNCTION void store(index_t slot, index_t number) const {
    numbers.store(slot, min(number, most));
  }
};

template <AnyView View>
ClampedOutput clamped(const View& view) {
  return {IndexArray(view), most_countable<View>};
}

template <AnyTeam Team>
struct WriteOffsetsKernel {
  using Shared = NoSharedMemory;

  index_t* counts;
  index_t size;
  const index_t* team_firsts;
  ClampedOutput offsets;
  ClampedOutput total;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    const auto store = [&](index_t at, index_t offset) {
      counts[at] = offset;
      offsets.store(at, offset);
    };
    scan_counts<tuned::stored_sums_per_thread<Team::is_serial>>(
        team, share_of(size, team.index(), team.count()), team_firsts[team.index()],
        [&](index_t at) { return counts[at]; }, store);
    if (team.index() != 0 || team.rank() != 0) return;
    store(size, team_firsts[team.count()]);
    total.store(0, counts[size]);
  }
};

/// Enqueues the replacing of `size` counts by `size + 1` offsets, which `offsets` gets too.
template <class Exec>
void make_offsets(const Exec& exec, index_t* counts, index_t size, ClampedOutput offsets,
                  ClampedOutput total) {
  using Team = team_t<Exec, tuned::plain_team>;
  const auto teams = static_cast<int>(
      clamp(size / tuned::least_segments_per_team<Exec>, 1, resident_teams<Team>(exec)));
  const Scratch<index_t, Exec> team_firsts(exec, teams + 1);
  const ZeroedScratch<int, Exec> arrived(exec, 1);
  Team::launch(exec, "winnow::offsets::sum", teams,
               SumCountsKernel<Team>{counts, size, team_firsts.data(), arrived.data()});
  Team::launch(exec, "winnow::offsets::write", teams,
               WriteOffsetsKernel<Team>{counts, size, team_firsts.data(), offsets, total});
}

}  // namespace winnow::detail
