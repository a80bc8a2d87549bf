// Slots that outgrow one team's window, but not by much. Two teams then read the same items, the
// second from the cache, and each takes one half of the slots. That only pays if many values would
// otherwise go to the common totals one by one, which both teams tell from the same sample.
#pragma once

#include <winnow/accumulate/engine/intake.hpp>
#include <winnow/backend/whole_warp.hpp>

namespace winnow::detail {

/// The part of the walk and of the slots that a team takes.
struct Share {
  int part;
  int parts;
  Section section;
  Slot first_slot = 0;  ///< of the totals, which the team counts its own from
  bool reports = true;  ///< its strays
};

/// An intake that only keeps the last place.
struct PlaceSample : BinChecks<PlaceSample> {
  using BinChecks::BinChecks;
  Slot place = 0;

  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION void put(bool holds, index_t at, Real /*value*/) {
    place = holds ? static_cast<Slot>(at) : 0;
  }
};

/// All threads of the team call this together, with the share that it has alone.
template <class Team, class Producer>
KOKKOS_FORCEINLINE_FUNCTION Share paired_if_scattered(const Team& team, const Share& alone,
                                                      const Producer& producer,
                                                      const Layout& layout, int window) {
  constexpr int lanes = Team::Warp::lanes;
  const int pair = team.index() / 2;
  const int pairs = team.count() / 2;
  // Each warp looks at consecutive items, at its own place in the pair's share.
  const index_t index = share_of(producer.size(), (pair * Team::size + team.rank()) / lanes,
                                 pairs * Team::size / lanes)
                            .first +
                        team.rank() % lanes;
  PlaceSample sample(layout);
  producer.template feed_part<BatchShape<1, 1, 1>>({index, 1}, sample);
  const bool repeats = compare_neighbours(true, sample.place).any_repeats;
  const int far = team.votes(sample.place >= static_cast<Slot>(window) && !repeats);
  if (far < Team::size * 2 / 5) return alone;
  const Range half = share_of(alone.section.count, team.index() % 2, 2);
  return {pair,
          pairs,
          {half.first, half.last - half.first, alone.section.blocks},
          static_cast<Slot>(half.first),
          team.index() % 2 == 0};
}

}  // namespace winnow::detail
