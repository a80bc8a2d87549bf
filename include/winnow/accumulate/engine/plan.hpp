// How a team uses its memory: a window of the first slots, and a cache for the hot ones beyond it.
#pragma once

#include <winnow/accumulate/engine/cells.hpp>
#include <winnow/accumulate/engine/hot_rows.hpp>
#include <winnow/accumulate/engine/locked_totals.hpp>
#include <winnow/accumulate/engine/spool.hpp>

namespace winnow::detail {

struct Plan {
  int window = 0;      ///< slots
  int copies = 1;      ///< of each slot in the window: a power of two
  int cache_bits = 0;  ///< zero if the window holds all slots
  int spool_room = 0;  ///< the records that may wait, per range
  int tags_at = 0;     ///< bytes into the team's memory
  int far_at = 0;      ///< a CPU thread's batches, or what waits for a team's spool
  int bytes = 0;

  KOKKOS_FORCEINLINE_FUNCTION int cache_size() const {
    return cache_bits == 0 ? 0 : 1 << cache_bits;
  }
  KOKKOS_FORCEINLINE_FUNCTION int cells() const { return window * copies + cache_size(); }
};

struct Workload {
  index_t slots;
  index_t busy_slots;  ///< the first ones, which ordinary data stays within
  index_t items_per_team;
  int spool_ranges;
  bool in_one_section;
};

/// `alone` says that a team is one CPU thread.
template <class Rule>
Plan make_plan(const Workload& work, bool alone, index_t memory) {
  const bool has_rows = !alone && minds_crowds<Rule>;
  constexpr index_t cell_bytes = sizeof(typename Rule::Partial);
  const index_t extra_bytes = has_rows ? HotRows::cells * cell_bytes + HotRows::bytes : 0;
  const index_t room = memory - extra_bytes - vector_bytes;
  const bool repays = work.busy_slots <= work.items_per_team && work.spool_ranges == 0;
  index_t far_bytes = alone ? sizeof(typename LockedTotals<Rule>::Batches) : 0;

  Plan plan;
  if (repays && work.in_one_section && work.slots <= work.items_per_team &&
      work.slots * cell_bytes <= room) {
    // On a CPU the copies let consecutive additions to one slot overlap; they must stay in its L1.
    constexpr int least_items_per_copy = 8;
    const index_t for_copies = alone ? 8 << 10 : min(room, (has_rows ? 128 : 64) << 10);
    const index_t slots = max(work.slots, 1);
    const int worthwhile = items_within(work.items_per_team, slots * least_items_per_copy,
                                        alone      ? 8
                                        : has_rows ? 1024
                                                   : word_bits);
    plan.window = static_cast<int>(work.slots);
    plan.copies = items_within(for_copies, slots * cell_bytes, worthwhile);
  } else {
    constexpr int small_cache = 1024;
    constexpr int most_windows = 16;
    const index_t cached_bytes = cell_bytes + static_cast<index_t>(sizeof(std::uint32_t));
    const index_t widest = (room - small_cache * cached_bytes) / cell_bytes;
    const bool has_window = repays && work.busy_slots <= (alone ? 1 : most_windows) * widest;
    const int large_cache =
        items_within(min(room, work.items_per_team), cached_bytes, alone ? 4096 : 8192);
    plan.cache_bits =
        bit_width(has_window || work.spool_ranges > 0 ? small_cache
                                                      : max(large_cache, small_cache)) -
        1;
    plan.window =
        has_window ? static_cast<int>(min(min(widest, work.slots), work.items_per_team)) : 0;
    if (work.spool_ranges > 0) {
      constexpr index_t counts_bytes = sizeof(typename SpoolWriter<Rule>::Counts);
      const auto row_bytes =
          static_cast<index_t>(work.spool_ranges * sizeof(typename Spool<Rule>::Record));
      plan.spool_room =
          static_cast<int>((room - small_cache * cached_bytes - counts_bytes) / row_bytes);
      far_bytes = counts_bytes + plan.spool_room * row_bytes;
    }
  }
  plan.tags_at = static_cast<int>(plan.cells() * cell_bytes + extra_bytes);
  plan.far_at = static_cast<int>(
      ceil_div(plan.tags_at + index_t{4} * plan.cache_size(), vector_bytes) * vector_bytes);
  plan.bytes = static_cast<int>(plan.far_at + far_bytes);
  return plan;
}

}  // namespace winnow::detail
