// The tuned numbers of accumulation and of histograms.
#pragma once

#include <winnow/detail/backend/backend.hpp>

namespace winnow::detail {

namespace tuned {

/// Row: add-4096.
inline constexpr TeamShape source_team{1024, 1};

/// The batch of a GPU thread, over all sources, and the items of one load.
/// Rows: add-256, count-256.
inline constexpr int zipped_batch_bytes = 96;
inline constexpr int longest_counted_batch = 16;
inline constexpr int longest_summed_batch = 8;
inline constexpr int longest_zipped_load = 4;

/// So many lanes must repeat their neighbour's slot before merging them pays, and a warp goes on
/// merging for so many more looks. Rows: add-1m-sorted, add-4096-zipf.
inline constexpr int least_merged_lanes = 12;
inline constexpr int patience = 8;

/// The most slots that a warp notices taking turns. Row: bins-16384-in-turn.
inline constexpr int longest_period = 20;

/// A team has two hot rows for each number of so many bits. Row: add-4096-zipf.
inline constexpr int hot_row_pair_bits = 5;

/// A team empties its cache after so many items, for the slots that are hot next.
/// Row: add-1m-zipf.
inline constexpr int items_per_cache_filling = 1 << 18;

/// Two teams pair up if so many fifths of their sample would miss the window. Row: count-65536.
inline constexpr int least_fifths_past_window = 2;

/// Items count as scattered if one sample in four has none of its followers near it.
/// Rows: add-64m, sweep-add-10000019-into-67108864-runs.
inline constexpr int scatter_samples = 1024;
inline constexpr int sampled_followers = 8;
inline constexpr std::uint32_t near_slots = 1 << 14;
inline constexpr int samples_per_lone_one = 4;

/// The ranges of a spool, and the records that a thread loads at once. Row: add-64m.
inline constexpr int most_spool_ranges = 64;
inline constexpr unsigned unspooled_at_once = 4;

/// A CPU thread's cache takes in one of so many slots that miss it. Row: host-add-1m-zipf.
inline constexpr std::uint32_t misses_per_cached_slot = 32;

/// How far a CPU thread prefetches when it lists and when it delivers. Row: host-add-1m.
inline constexpr int listed_bytes_ahead = 128;
inline constexpr std::uint32_t totals_ahead = 16;
inline constexpr std::uint32_t records_ahead = 64;

/// There are more stripes than threads, so that threads seldom want the same lock. Small blocks
/// even out the stripes, and large ones spare walks of the page tables. Row: host-add-1m.
inline constexpr int usual_stripes = 64;
inline constexpr int most_stripes_per_thread = 4;
inline constexpr int blocks_per_stripe = 16;
inline constexpr index_t least_block_bytes = 512;
inline constexpr index_t most_block_bytes = 32 << 10;

/// The bins that repay a CPU thread for rounding exact sums. Row: host-exact-4096.
inline constexpr int least_rounded_per_cpu_thread = 256;

/// A CPU thread's cache before a hash table. Row: few-floats-hot on a CPU.
inline constexpr int table_cache_bits = 6;

/// The cells of the guide to explicit edges. Row: count-65536, with edges.
inline constexpr index_t guide_cells_per_bin = 2;
inline constexpr index_t most_guide_cells = 1 << 18;

}  // namespace tuned

struct AccumulateTuning {
  bool on_cpu;

  /// A GPU sends up to so many items per slot straight to the totals, if they are so few that hot
  /// slots cost little. Rows: few-doubles, few-doubles-hot.
  index_t most_direct_items_per_slot = 16;
  int threads_per_direct_item = 2;

  /// Copies of each slot let a GPU's lanes, or a CPU's consecutive additions, work side by side. A
  /// native atomic wants one per lane, an exchange one per thread, and a CPU as many as stay in its
  /// first cache. Rows: add-16, count-256, host-add-16.
  index_t bytes_for_copies = on_cpu ? 8 << 10 : 64 << 10;
  int most_copies = on_cpu ? 8 : gpu_lanes;
  index_t bytes_for_exchanged_copies = 128 << 10;
  int most_exchanged_copies = 1024;
  int least_items_per_copy = 8;

  /// A GPU team's cache of hot slots: beside a window or a spool, and alone. Row: add-1m-zipf.
  int small_cache_bits = 10;
  int large_cache = 8192;

  /// A window is worth having if so many of its size cover the busy slots, and two teams may share
  /// their items if fewer do. Rows: add-65536, count-65536, other-count-300000.
  int most_windows = 16;
  int most_paired_windows = 5;
  int least_items_per_paired_slot = 8;

  /// Totals go through a spool once they outgrow the GPU's cache by this factor, for as long as
  /// each of its ranges takes no more than the second. Row: add-64m.
  double least_spooled_caches = 1.28;
  double most_caches_per_range = 0.32;

  /// With more slots, few records share a sector; and so many records repay a round its pass over
  /// the totals. Rows: add-64m, sweep-add-10000019-into-67108864.
  int most_slots_per_record = 4;
  int most_records_per_slot = 4;

  /// The rest of a team's memory serves its loads, as their cache. Row: add-64m.
  index_t most_waiting_bytes = 152 << 10;

  /// An atomic that returns the old count is much slower than one that does not. So a call first
  /// looks whether any count is nearly full, if its items repay that launch and its slots outgrow
  /// the teams' memory. Row: other-count-300000.
  index_t least_items_to_survey = 1 << 20;
  index_t least_slots_to_survey = 1 << 13;

  /// What the caches of any CPU hold for all its threads together, and the part of the last level
  /// that private copies may take if that is more. Rows: host-add-65536, host-add-1m.
  index_t least_cpu_cached_bytes = 32 << 20;
  double cpu_cache_share = 0.5;

  /// The items that a CPU thread lists in one round, so that they stay in its cache; those that it
  /// lists beside a window; and its cache of hot slots. Rows: host-add-1m, host-add-1m-zipf.
  index_t most_listed = 64 << 10;
  index_t listed_beside_window = 4 << 10;
  int most_cached_slots = 2048;
  int items_per_cached_slot = 16;

  /// Exact totals for every block of binades are looked through sooner than the input is surveyed,
  /// up to this size, or this part of what the call may take. Beyond that, the totals are sized for
  /// the blocks of ordinary data. Rows: exact-4096, other-exact-65536-runs, exact-1m.
  index_t unsurveyed_bytes = 16 << 20;
  double unsurveyed_share = on_cpu ? 0 : 0.125;
  int ordinary_blocks = 3;

  /// An item in a hash table costs about as much as a pass over so many bytes of totals. The table
  /// may take so many bytes beyond most of the input's size. Rows: few-floats, few-exact.
  index_t least_spared_bytes_per_item = on_cpu ? 256 : 128;
  index_t most_table_bytes = 48 << 20;
  int least_hashed_per_cpu_thread = 256;

  /// A GPU with few items waits for the longest probe of any, so its table is emptier.
  /// Row: few-floats.
  index_t roomy_entries_per_item = on_cpu ? 0 : 5;
  index_t most_roomy_entries = 1 << 19;
};

}  // namespace winnow::detail
