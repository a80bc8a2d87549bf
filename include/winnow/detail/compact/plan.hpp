// Chooses the strategy of a compaction, and its tiles.
#pragma once

#include <winnow/detail/tuning/tuning.hpp>

namespace winnow::detail {

enum class CompactOutput {
  mask,
  counted_hits,  ///< their number first, so that the caller can allocate before they are emitted
  hits,
  values  ///< hits whose emitter only copies their items
};

struct CompactProblem {
  index_t items;
  int bytes_per_word;  ///< of the source, for one word of the mask
  CompactOutput output;
  int value_tile_items = 0;  ///< the items that a team can hold, or zero if it cannot keep them
};

enum class CompactStrategy {
  mark_only,
  two_passes,           ///< mark into a stored mask, then emit from that
  one_pass,             ///< tiles look back at the counts of earlier ones
  one_pass_with_values  ///< the same, and the hits' values stay on chip
};

inline constexpr index_t most_value_tiles = 1 << 30;

struct CompactPlan {
  CompactStrategy strategy;
  int spans;  ///< per warp
  int tiles;
  int tiles_per_section = tiles;  ///< whose mask is stored at one time
};

CompactPlan plan(const CompactProblem& problem, const DeviceInfo& device, const Tuning& tuning);

}  // namespace winnow::detail
