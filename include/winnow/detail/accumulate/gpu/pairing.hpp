// Slots that outgrow one team's window, but not by much. Two teams then read the same items, the
// second from the cache, and each takes one half of the slots. That only pays if many values would
// otherwise go to the common totals one by one, which both teams tell from the same sample.
#pragma once

#include <winnow/detail/accumulate/gpu/place_sample.hpp>

namespace winnow::detail {

/// The part of the walk and of the slots that a team takes.
struct Share {
  int first_team;  ///< of those whose steps it takes
  int last_team;
  Section section;
  Slot first_slot = 0;  ///< of the totals, which the team counts its own from
  bool reports = true;  ///< its bad bins

  /// Each pair decides for itself, so it must take just the steps that its teams would take alone.
  /// Those are consecutive only if there is one round.
  KOKKOS_FORCEINLINE_FUNCTION Range steps(const Round& round, index_t all, int teams) const {
    return {round.steps(all, first_team, teams).first, round.steps(all, last_team, teams).last};
  }
};

/// All threads of the team call this together, with the share that it has alone.
template <AnyTeam Team, class Producer>
KOKKOS_FORCEINLINE_FUNCTION Share paired_if_scattered(const Team& team, const Share& alone,
                                                      const Producer& producer,
                                                      const TargetLayout& layout, int window) {
  using Warp = typename Team::Warp;
  constexpr int lanes = Warp::lanes;
  const int pair = team.index() / 2;
  const int pairs = team.count() / 2;
  // Each warp looks at consecutive items, at its own place in the pair's share.
  const index_t index = share_of(producer.size(), (pair * Team::size + team.rank()) / lanes,
                                 pairs * Team::size / lanes)
                            .first +
                        team.rank() % lanes;
  const Slot place = place_of(producer, layout, index);
  // Both teams must get the same answer, whether or not the lanes parted ways over the sample.
  const Slot next = Warp::shuffle(place, (Warp::lane() + 1) % lanes);
  const bool repeats = Team::has_warps && Warp::any(next == place);
  const int far = team.votes(place >= static_cast<Slot>(window) && !repeats);
  if (5 * far < tuned::least_fifths_past_window * Team::size) return alone;
  const Range half = share_of(alone.section.count, team.index() % 2, 2);
  return {2 * pair,
          2 * pair + 1,
          {half.first, half.last - half.first, alone.section.blocks},
          static_cast<Slot>(half.first),
          team.index() % 2 == 0};
}

}  // namespace winnow::detail
