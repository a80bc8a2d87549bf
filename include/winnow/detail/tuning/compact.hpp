// The tuned numbers of compaction.
#pragma once

#include <winnow/detail/backend/device_info.hpp>
#include <winnow/detail/backend/stream.hpp>

namespace winnow::detail {

namespace tuned {

/// Rows: find-1pct, copy-50pct.
inline constexpr TeamShape compact_team{256, 4};

/// Marking keeps little but the batch in registers, so it can afford a long one. Row: find-bytes.
inline constexpr int mark_batch_bytes = 128;

/// The spans of a tile, for each of which a thread keeps one word in shared memory.
/// Rows: find-1pct, host-find-1pct.
constexpr int most_spans(bool is_serial) { return is_serial ? 2048 : 8; }

/// The words of a stored mask that a GPU thread loads at once. Row: backfill-3pct.
inline constexpr int stored_words_at_once = 8;

/// The hits that a CPU thread lists before it emits them. Row: host-copy-50pct.
inline constexpr int cpu_staged_hits = 1024;

/// The fetches that a GPU thread has in flight while it emits. Row: the returning form of
/// find-50pct, and topk-1m.
inline constexpr int most_fetched_values = 8;
inline constexpr int fetched_pairs = 4;

/// The earlier tiles that each lane reads in one round trip of a look-back. Row: find-1e6.
inline constexpr int look_back_windows = 4;

/// A copy prefetches the tile that is this part of a round of tiles ahead: early enough, and still
/// in the cache when it is used. Row: copy-50pct.
inline constexpr int prefetches_per_round = 4;

/// The squares of 32 x 32 items that a CPU thread marks down the columns before it transposes
/// their bits. Row: host-find-matrix-left.
inline constexpr int squares_per_block = 128;

/// The buffer of a warp or a CPU thread that pushes to an AppendQueue. Smaller ones than
/// `least_shard_items` do not repay their lock. Rows: queue-1pct, queue-50pct.
template <class Exec>
inline constexpr int shard_bytes = is_cpu<Exec> ? 4096 : 512;
inline constexpr int least_shard_items = 16;

/// A list waits in a row of so many times the mean room of the output, and a team packs so many.
/// Row: lists-verlet.
inline constexpr int row_per_mean_room = 3;
inline constexpr int packed_lists_per_team = 64;
inline constexpr TeamShape packing_team{128, 8};

}  // namespace tuned

struct CompactTuning {
  bool on_cpu;

  /// The part of the source that a GPU team reads. Large tiles spread a team's fixed costs, which
  /// a mask alone hardly has. Rows: find-1pct, mask-50pct.
  index_t tile_bytes = 128 << 10;
  index_t mask_tile_bytes = 32 << 10;

  /// Small tiles fill the machine when items are few, and even out the pace of a CPU's threads.
  /// Rows: find-1e6, other-find-1e7.
  int tiles_per_resident_team = on_cpu ? 8 : 1;
  int least_spans = on_cpu ? 256 : 1;

  /// Up to here one team takes all, and is spared the exchange of counts. Row: find-1e4.
  int spans_of_lone_tile = on_cpu ? 512 : 2;

  /// Two passes work in sections of this much mask, which bounds it and keeps it in a cache.
  /// Row: host-find-1pct.
  index_t section_words = 1 << 20;
};

}  // namespace winnow::detail
