// How compaction cuts a source into tiles. A team takes one tile, and each of its warps a run of
// consecutive spans.
#pragma once

#include <winnow/detail/compact/markers.hpp>
#include <winnow/detail/compact/plan.hpp>

namespace winnow::detail {

template <class Exec>
using compact_team_t = team_t<Exec, tuned::compact_team>;

template <AnyTeam Team>
struct Tiling {
  static constexpr int lanes = Team::Warp::lanes;
  static constexpr int span_items = lanes * word_bits;

  static constexpr int most_spans = tuned::most_spans(Team::is_serial);

  int spans;  ///< per warp: a power of two, if there are several tiles
  int tiles;
  int first_tile = 0;  ///< of the whole source, if these tiles are only a section of it

  KOKKOS_FORCEINLINE_FUNCTION index_t words_per_tile() const { return index_t{spans} * Team::size; }
  KOKKOS_FORCEINLINE_FUNCTION index_t words_before() const { return first_tile * words_per_tile(); }

  /// The first item of this thread's warp.
  KOKKOS_FORCEINLINE_FUNCTION index_t warp_first(const Team& team, int tile) const {
    const index_t warp = index_t{first_tile + tile} * (Team::size / lanes) + team.rank() / lanes;
    return warp * spans * span_items;
  }

  /// The place in the mask of this thread's word of its first span.
  KOKKOS_FORCEINLINE_FUNCTION index_t first_word(const Team& team, int tile) const {
    return warp_first(team, tile) / word_bits + Team::Warp::lane();
  }

  /// Calls `use(span, word)` with this thread's word of each of its warp's spans.
  template <class Marker, class Use>
  KOKKOS_FORCEINLINE_FUNCTION void mark(const Team& team, int tile, const Marker& marker,
                                        Use&& use) const {
    const index_t first = warp_first(team, tile);
    if constexpr (std::same_as<Marker, StoredWords>) {
      mark_from(first, marker, use);
    } else {
      const int tally = with_run_test(marker.test, first, [&](const auto& test) {
        mark_from(first,
                  TestedItems<const decltype(marker.items)&, decltype(test)>{marker.items, test},
                  use);
      });
      report_tally<typename Team::Warp>(marker.test, tally);
    }
  }

  template <class Marker, class Use>
  KOKKOS_FORCEINLINE_FUNCTION void mark_from(index_t first, const Marker& marker, Use& use) const {
    constexpr int at_once = Marker::template spans_at_once<Team>;
    int span = 0;
    if constexpr (at_once > 1) {
      std::uint32_t words[at_once];
      while (span + at_once <= spans &&
             marker.template words<Team>(first + span * span_items, words)) {
        WINNOW_UNROLL
        for (const std::uint32_t word : words) use(span++, word);
      }
    }
    WINNOW_DO_NOT_UNROLL
    for (; span < spans; ++span) use(span, marker.template word<Team>(first + span * span_items));
  }
};

template <class Exec, class Marker>
CompactPlan plan_compaction(const Exec& exec, const Marker& marker, CompactOutput output,
                            int value_tile_items = 0) {
  return plan_for(exec,
                  CompactProblem{marker.size(), Marker::bytes_per_word, output, value_tile_items});
}

template <AnyTeam Team>
Tiling<Team> tiling_of(const CompactPlan& plan) {
  return {plan.spans, plan.tiles};
}

}  // namespace winnow::detail
