// How a GPU team uses its memory: a window of the first slots, a cache for the hot ones beyond it,
// and what waits for its spool.
#pragma once

#include <winnow/detail/accumulate/destination.hpp>
#include <winnow/detail/accumulate/gpu/hot_rows.hpp>
#include <winnow/detail/accumulate/gpu/spool.hpp>

namespace winnow::detail {

struct TeamPlan {
  int window = 0;         ///< slots
  int copies = 1;         ///< of each slot in the window: a power of two
  int cache_bits = 0;     ///< zero if the window holds all slots
  int spool_room = 0;     ///< the records that may wait, per range
  bool may_pair = false;  ///< two teams may read the same items, and take half of the slots each

  // Bytes into the team's memory, which starts with the cells.
  int owners_at = 0;
  int tags_at = 0;
  int spool_at = 0;
  int bytes = 0;

  KOKKOS_FORCEINLINE_FUNCTION int cache_size() const {
    return cache_bits == 0 ? 0 : 1 << cache_bits;
  }
  KOKKOS_FORCEINLINE_FUNCTION int cells() const { return window * copies + cache_size(); }
};

template <class Rule>
class TeamPlanner {
  static constexpr index_t cell_bytes = sizeof(typename Rule::Partial);
  static constexpr index_t cached_bytes = cell_bytes + sizeof(Slot);
  static constexpr index_t rows_bytes = minds_crowds<Rule> ? HotRows::cells * cell_bytes : 0;
  static constexpr index_t owners_bytes = minds_crowds<Rule> ? HotRows::bytes : 0;
  static constexpr int small_cache_bits = 10;
  static constexpr int large_cache = 8192;

  /// A window that holds a smaller part of the busy slots than one in so many is not worth it.
  static constexpr int most_windows = 16;
  static constexpr int most_paired_windows = 5;
  static constexpr int least_items_per_paired_slot = 8;

 public:
  static TeamPlan plan(const Workload& work, int spool_ranges, index_t memory) {
    const index_t room = memory - rows_bytes - owners_bytes - vector_bytes;
    if (spool_ranges > 0) return for_spool(spool_ranges, room - (cached_bytes << small_cache_bits));
    if (work.in_one_section && work.slots <= min(work.items_per_team, room / cell_bytes))
      return all_in_window(work, room);
    const index_t widest = (room - (cached_bytes << small_cache_bits)) / cell_bytes;
    if (work.busy_slots <= min(work.items_per_team, most_windows * widest)) {
      const auto window = static_cast<int>(min(min(widest, work.slots), work.items_per_team));
      const bool may_pair = work.in_one_section && work.slots <= most_paired_windows * widest &&
                            work.items_per_team >= least_items_per_paired_slot * widest;
      return laid_out({window, 1, small_cache_bits, 0, may_pair});
    }
    const int cache = items_within(min(room, work.items_per_team), cached_bytes, large_cache);
    return laid_out({0, 1, max(bit_width(cache) - 1, small_cache_bits)});
  }

 private:
  /// A copy per lane spares a native atomic all conflicts. One by exchange wants a copy per thread.
  static TeamPlan all_in_window(const Workload& work, index_t room) {
    constexpr index_t for_copies = (minds_crowds<Rule> ? 128 : 64) << 10;
    constexpr int most_copies = minds_crowds<Rule> ? 1024 : gpu_lanes;
    return laid_out(
        {static_cast<int>(work.slots), work.copies<Rule>(min(room, for_copies), most_copies)});
  }

  static TeamPlan for_spool(int ranges, index_t room) {
    constexpr index_t most_bytes = 152 << 10;  // the rest serves the loads, as their cache
    const int each = SpoolWriter<Rule>::room_within(min(room, most_bytes), ranges);
    return laid_out({0, 1, small_cache_bits, each}, SpoolWriter<Rule>::bytes(each, ranges));
  }

  static TeamPlan laid_out(TeamPlan plan, index_t spool_bytes = 0) {
    plan.owners_at = static_cast<int>(plan.cells() * cell_bytes + rows_bytes);
    plan.tags_at = static_cast<int>(plan.owners_at + owners_bytes);
    const index_t tags_end = plan.tags_at + index_t{sizeof(Slot)} * plan.cache_size();
    plan.spool_at = static_cast<int>(ceil_div(tags_end, vector_bytes) * vector_bytes);
    plan.bytes = static_cast<int>(plan.spool_at + spool_bytes);
    return plan;
  }
};

}  // namespace winnow::detail
