// The tuned numbers of accumulation from a user's body: scatter and the Accumulator.
#pragma once

#include <winnow/detail/backend/device_info.hpp>

namespace winnow::detail {

namespace tuned {

/// Row: deposit-drifted.
inline constexpr TeamShape scatter_team{256, 4};

/// The slots under one tag of the table. Rows: deposit-drifted, currents.
inline constexpr int line_bits = 4;

/// The consecutive items whose runs one lane sums. A lone target has runs for at least so many adds
/// of an item, or none, which spares those adds a test. Rows: deposit-sorted, deposit-thin-sorted.
inline constexpr int run_length = 8;
inline constexpr int least_runs = 8;

/// The values of a row that neighbouring lanes send in one instruction: a sector of doubles.
/// Row: forces.
inline constexpr int longest_row_piece = 4;

/// The slots under one flag that a GPU has touched them. Row: the `scatter` form of few-exact.
inline constexpr int gpu_group_bits = 3;

/// The slots of a CPU thread's page, and the values that it lists for a stripe before it takes that
/// stripe's lock. Rows: host-forces, host-deposit-thin-random.
inline constexpr int page_bits = 9;
inline constexpr int page_stripes = 64;
inline constexpr int listed_per_stripe = 64;

/// After so small a part of its share, a CPU thread takes all pages if the whole share would make
/// so many adds per slot. Rows: host-deposit-drifted, host-stencil-125, host-forces.
inline constexpr int tried_part_of_share = 64;
inline constexpr int least_adds_per_copied_slot = 4;

/// A CPU thread starts its pages anew once so few of their cells have been missed since they ran
/// out. Rows: host-deposit-thin-sorted, host-deposit-thin-random.
inline constexpr int cells_per_miss = 4;

}  // namespace tuned

/// How a GPU team adapts to what a sample of its last chunk did.
struct ChunkTuning {
  /// Runs pay once so many of a thread's items go where the one before did.
  /// Rows: other-deposit-thin-irregular, currents.
  int least_percent_repeated = 62;

  /// The consecutive items of one thread. They keep lanes out of each other's
  /// cells, but each thread then needs a cache line of each input to itself. A stencil repays that
  /// better than a few adds do. Rows: deposit-drifted, bins-4096, bins-1048576.
  int least_adds_of_stencil = 4;
  int longest_group_of_stencil = 8;
  int longest_group = 4;
  int least_percent_missed_to_take_turns = 50;

  /// A chunk grows while few adds miss the table, and shrinks while many do, down to so many adds
  /// per thread, which repay its barriers. Rows: deposit-thin-drifted, stencil-125, bins-1m-zipf.
  int most_percent_missed_to_grow = 5;
  int least_percent_missed_to_shrink = 14;
  int least_adds_per_thread = 48;
  int most_steps = 32;

  /// So many lanes of a warp sharing their bin with the next repay merging. Rows: currents,
  /// bins-1m-sorted.
  int least_merging_lanes = 26;

  /// So many lanes of a warp sharing their bin with a near one make private doubles too crowded for
  /// compare-and-exchange. Row: bins-4096-zipf.
  int least_crowded_lanes = 4;
};

struct ScatterTuning {
  bool on_cpu;

  /// The shared memory of a team, which leaves a multiprocessor some cache for the body's loads.
  /// Row: deposit-drifted.
  index_t team_bytes = 52 << 10;
  /// A GPU with less runs fewer teams at once, so that each has room for runs. Row: deposit-sorted.
  index_t least_team_bytes = 26 << 10;

  /// Fewer items do not repay a team's cells, unless they crowd a small target.
  /// Rows: other-deposit-1e4, other-deposit-1e5.
  index_t least_items_for_cells = 1 << 15;
  index_t least_items_per_slot = 16;

  /// A matrix of up to so many columns, with a row for every few items, holds a vector per
  /// particle, whose neighbours lie too far apart for a table. Rows: forces, other-moments.
  index_t most_columns_of_vectors = 4;
  index_t most_items_per_vector = 2;

  /// With fewer rows, a GPU waits longer for lanes to exchange their values than for three atomics.
  /// Rows: other-forces-1e4, forces-small.
  index_t least_exchanged_rows = 1 << 15;

  /// The copies of each private bin. Row: bins-16.
  int most_private_copies = 256;

  /// The steps of a team's first chunk. Row: deposit-small.
  int most_first_steps = 4;

  /// Where threads have no team's memory, warps spread over copies of a small target, within this
  /// part of the GPU's cache. Row: the `Accumulator` form of bins-16.
  double cache_share_of_copies = 0.04;
  int least_copies = 8;
  int most_copies = 128;

  /// The pages of all CPU threads, over all targets. Row: host-deposit-thin-drifted.
  index_t page_bytes = 40 << 20;

  /// From so many slots up, a fold passes over those that were not touched: on a GPU only if the
  /// items are few. Row: the `scatter` form of few-exact.
  index_t least_flagged_slots = on_cpu ? 1 << 16 : 1 << 21;
  index_t flagged_slots_per_item = 64;

  ChunkTuning chunks{};
};

}  // namespace winnow::detail
