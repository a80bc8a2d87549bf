// The first half of compaction: writes the mask of the hits, and counts them per tile.
#pragma once

#include <winnow/detail/arguments/outputs.hpp>
#include <winnow/detail/compact/mark_columns.hpp>
#include <winnow/detail/memory/fill.hpp>
#include <winnow/detail/primitives/across_teams.hpp>
#include <winnow/detail/primitives/scan.hpp>
#include <winnow/detail/source/mask_words.hpp>

namespace winnow::detail {

/// Where the mark kernel leaves the number of hits before each tile, and in all.
struct TileOffsets {
  index_t* offsets = nullptr;  ///< one more than the tiles
  int* arrived = nullptr;
  IndexArray total;
  index_t* running = nullptr;  ///< the number of hits in the sections so far
};

template <AnyTeam Team, class Marker>
struct MarkKernel {
  using Shared = NoSharedMemory;

  Marker marker;
  Tiling<Team> tiling;
  std::uint32_t* words;  ///< null to store no mask
  TileOffsets counts;    ///< empty to count nothing

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    const index_t first_word = tiling.first_word(team, team.index());
    const index_t stored_words = words == nullptr ? 0 : word_count(marker.size());
    const index_t section_first = tiling.words_before();
    int hits = 0;
    if (!is_cancelled(marker)) {
      tiling.mark(team, team.index(), marker, [&](int span, std::uint32_t word) {
        const index_t at = first_word + span * Team::Warp::lanes;
        if (at < stored_words) words[at - section_first] = word;
        hits += popcount(word);
      });
    }
    if (counts.offsets == nullptr) return;

    const int tile_hits = team.scan(hits).total;
    if (team.rank() == 0) counts.offsets[team.index()] = tile_hits;
    if (!is_last_team(team, counts.arrived)) return;
    const index_t earlier = tiling.first_tile == 0 ? 0 : *counts.running;
    const index_t total = counts_to_offsets(team, counts.offsets, team.count(), earlier);
    if (team.rank() != 0) return;
    if (counts.running != nullptr) *counts.running = total;
    counts.total.store(0, total);
  }
};

template <AnyTeam Team, class Exec, class Marker>
void launch_mark(const Exec& exec, const Marker& marker, const Tiling<Team>& tiling,
                 std::uint32_t* words, const TileOffsets& counts = {}) {
  Team::launch(exec, "winnow::compact::mark", tiling.tiles,
               MarkKernel<Team, Marker>{marker, tiling, words, counts});
}

/// Enqueues the writing of the whole mask of `items` into `words`.
template <class Exec, class Items, class Test>
void write_mask(const Exec& exec, const Items& items, const Test& test, std::uint32_t* words) {
  if constexpr (Items::may_be_columnar) {
    if (is_columnar(items)) {
      clear_words(exec, words, word_count(items.size()));
      return mark_columns(exec, items, test, words);
    }
  }
  const TestedItems<Items, Test> marker{items, test};
  launch_mark(exec, marker,
              tiling_of<compact_team_t<Exec>>(plan_compaction(exec, marker, CompactOutput::mask)),
              words);
}

}  // namespace winnow::detail
