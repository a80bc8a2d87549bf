// How compaction cuts a source into tiles. A team takes one tile, and each of its warps a run of
// consecutive spans.
#pragma once

#include <winnow/detail/compact/markers.hpp>

namespace winnow::detail {

template <class Exec>
using compact_team_t = team_t<Exec, 256, 4>;

template <class Team>
struct Tiling {
  static constexpr int lanes = Team::Warp::lanes;
  static constexpr int span_items = lanes * word_bits;

  /// A thread keeps one word per span in shared memory.
  static constexpr int most_spans = Team::size == 1 ? 2048 : 8;

  int spans;  ///< per warp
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

/// Large tiles spread a team's fixed costs; small ones fill the machine when items are few.
/// `tile_bytes` bounds the part of the source that a GPU team reads.
template <class Team, class Marker, class Exec>
Tiling<Team> choose_tiling(const Exec& exec, const Marker& marker, int tile_bytes = 128 << 10) {
  constexpr bool cpu = Team::size == 1;
  constexpr index_t items_per_span = index_t{Team::size} * word_bits;
  constexpr int tiles_per_resident_team = cpu ? 8 : 1;
  constexpr int least_spans = cpu ? 256 : 1;
  constexpr int spans_of_lone_tile = cpu ? 512 : 2;

  const index_t all_spans = max(ceil_div(marker.size(), items_per_span), 1);
  if (all_spans <= spans_of_lone_tile) return {static_cast<int>(all_spans), 1};
  const int most =
      cpu ? Tiling<Team>::most_spans
          : clamp(tile_bytes / (Team::size * Marker::bytes_per_word), 1, Tiling<Team>::most_spans);
  const index_t wanted = ceil_div(all_spans, tiles_per_resident_team * Team::resident(exec));
  // Rounded up to a power of two, the spans are whole groups of those that a marker takes at once.
  const index_t spans = clamp(index_t{1} << bit_width(wanted - 1), least_spans, most);
  return {static_cast<int>(spans), static_cast<int>(ceil_div(all_spans, spans))};
}

}  // namespace winnow::detail
