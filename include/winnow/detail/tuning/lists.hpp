// The tuned numbers of selection per row and per segment.
#pragma once

#include <winnow/detail/backend/device_info.hpp>
#include <winnow/detail/backend/stream.hpp>

namespace winnow::detail {

namespace tuned {

/// Rows: rows-65536, rows-65536-1024.
inline constexpr TeamShape task_team{256, 4};

/// For a few tasks, whose latency is what counts, and for large buffers. Row: topk-1024.
inline constexpr TeamShape large_task_team{1024, 1};

/// With 64-bit keys, half as many warps' buffers fit in a team's shared memory.
/// Rows: rows-4096, sweep-rows-4096-double.
inline constexpr TeamShape warp_task_team{256, 4};
inline constexpr TeamShape wide_warp_task_team{128, 5};
inline constexpr int least_warp_buffer = 256;

/// Rows: strategy-best-by-lanes, strategy-best-by-warps.
inline constexpr TeamShape best_item_team{128, 8};

/// The longest list whose one best a GPU thread finds alone. Row: strategy-best-by-lanes-short.
inline constexpr int longest_best_by_lane = 64;

/// The same among short segments, whose other lanes would wait for a warp, and the items that the
/// thread loads at once. Rows: argmin_per_segment-1e7, argmin-segments-1e7.
inline constexpr int longest_best_of_segment_lane = 128;
inline constexpr int loaded_by_best_lane = 8;

/// The rows that a warp evaluates together, and the columns of each per lane. Row: knn-20000.
inline constexpr TeamShape bundle_team{128, 4};
template <class Key>
inline constexpr int bundled_rows = sizeof(Key) == 4 ? 4 : 2;
inline constexpr int bundled_steps = 4;

/// The rows of a sweep, which are a kilobyte of floats from each column, and how far it asks ahead.
/// Row: host-along-1-of-320-axis-0.
inline constexpr int most_swept_rows = 256;
inline constexpr int swept_columns_ahead = 4;

/// A warp takes short tasks with about this many items together, and asks for them all at once.
/// Row: other-per-segment-300.
inline constexpr int gpu_items_per_warp = 1024;

/// The winners that one GPU thread keeps in registers, and the items and places that it takes at
/// once. Rows: sweep-rows-32-16 and sweep-rows-32-17.
inline constexpr int most_inserted = 16;
inline constexpr int inserted_at_once = 4;

/// Most of a list's first items enter, so no filter comes before them. Of the others, a thread
/// tests so many at once. Rows: rows-128, knn-1000.
inline constexpr int unfiltered_insertions = 32;
template <class T>
inline constexpr int marked_at_once = sizeof(T) <= 4 ? 16 : 8;

/// So many of 32 items pass that filter only if the list keeps improving.
/// Row: data-rows-left-1024-16-descending.
inline constexpr int marks_of_trend = 28;

/// A sieve's buffer has this many entries for two winners, which leaves room between cuts.
/// Row: rows-65536-1024.
inline constexpr int entries_per_two_winners = 5;

/// For a small k, a sieve fills only so much of its buffer, since an early cut tightens the bound.
/// Row: rows-4096.
KOKKOS_FORCEINLINE_FUNCTION constexpr int filled_entries(int k, int threads) {
  return 4 * k + max(2 * threads, 128);
}

/// The entries beyond k that a cut may leave, which shortens the search for its bound; and those
/// that the last cut may leave to be sorted by spreading. Rows: rows-4096, rows-65536-1024.
template <bool IsSerial>
KOKKOS_FORCEINLINE_FUNCTION constexpr int slack_of_cut(int k) {
  return k / 4 + (IsSerial ? 2 : 8);
}
KOKKOS_FORCEINLINE_FUNCTION constexpr int slack_of_last_cut(int k) { return k / 16; }

/// A CPU thread samples a list that has so many items per winner.
/// Row: host-sweep-rows-4096-descending.
inline constexpr int least_sampled_per_winner = 64;

/// A GPU team looks at the end of a list that would fill its buffer so often.
/// Row: data-rows-1m-5000-in-steps.
inline constexpr int least_buffers_to_sample_end = 4;

/// The classes of items whose bests a GPU thread offers as a first bound, and the entries that it
/// moves at once in a cut. Row: sweep-rows-4096-descending.
inline constexpr int preview_classes = 8;
inline constexpr int moved_at_once = 4;

/// A merge sort starts from runs of this length, which it sorts by counting each entry's betters,
/// so many at once. Rows: rows-4096, sweep-rows-256-128.
inline constexpr int counted_run = 32;
inline constexpr int counted_at_once = 4;

/// Lists from this length on are sorted by spreading, unless a slot gets a crowd of near ties.
/// Row: sweep-rows-4096-1024.
inline constexpr int least_spread = 192;
inline constexpr int most_per_spread_slot = 32;
inline constexpr int entries_per_spread_cell = 6;

/// The items of a row that a thread has in a staged tile. A CPU thread stages the rows that fill a
/// cache line, and also keeps its sample in each buffer. Row: the `LayoutLeft` form of rows-4096.
constexpr int staged_per_thread(bool is_serial) { return is_serial ? 32 : 16; }
inline constexpr int cpu_band_bytes = 64;
inline constexpr int least_cpu_staged_buffer = 1024;

/// The tile through which rows are copied. Row: strategy-copy.
inline constexpr int transposed_tile_bytes = 16 << 10;
inline constexpr int most_transposed_rows = 32;
inline constexpr int transposed_at_once = 16;

/// The segments that repay a team for counting their winners, and the places that a thread writes
/// in a row: with more, a GPU's threads would write too far apart. Row: other-per-segment-7.
template <class Exec>
inline constexpr int least_segments_per_team = is_cpu<Exec> ? 8192 : 1024;
template <bool IsSerial>
inline constexpr int places_per_thread = IsSerial ? 8 : 2;

}  // namespace tuned

struct ListTuning {
  bool on_cpu;

  /// Whether a k of 1 goes without buffers. Rows: strategy-best-by-lanes, strategy-best-by-warps.
  bool keeps_one_best = true;

  /// A GPU thread takes a column-major or a computed row of any length, if there is a row for one
  /// resident thread in so many. Rows: along-4-of-640-axis-0, knn-1000, the computed form of
  /// sweep-rows-4096-8.
  int threads_per_columnar_row = 8;
  int threads_per_computed_row = 4;

  /// Computed rows are bundled up to this k, which must not pass a warp's lanes. There must be a
  /// row for one resident thread in so many, and so many items per winner, since an insertion takes
  /// the warp. Rows: knn-1000, knn-few-queries, the computed forms of sweep-rows-512-16 and
  /// sweep-rows-4096-8.
  index_t most_bundled_winners = 16;
  int threads_per_bundled_row = 32;
  index_t least_bundled_per_winner = 512;

  /// The largest k of a sweep. It may not be raised. Row: host-strategy-sweep.
  index_t most_swept_winners = tuned::most_inserted;

  /// The longest row of a GPU thread otherwise. Rows: strategy-lanes, sweep-rows-384-8,
  /// sweep-rows-385-8.
  index_t longest_lane_row = 384;

  /// The longest segment of one GPU thread, with and without warps to take the longer ones.
  /// Row: other-per-segment-power.
  index_t longest_lane_segment = 64;
  index_t longest_lane_segment_without_warps = 1024;

  /// Lanes need so many tasks per resident warp to fill the GPU. Row: other-rows-small.
  int least_lane_tasks_per_warp = 3;

  /// The items of the short tasks that a warp or a CPU thread takes together.
  /// Rows: other-per-segment-300, host-rows-128.
  index_t items_per_warp = on_cpu ? 16384 : tuned::gpu_items_per_warp;

  /// Whether short rows go to warps at all. Row: strategy-warps.
  bool has_warp_tasks = true;

  /// The longest row of a warp, in equal shares of all items. Half of a GPU's warps are enough to
  /// keep its memory busy. Rows: sweep-rows-120000-50, sweep-rows-130000-50.
  double warp_row_shares = on_cpu ? 0.25 : 2;

  /// The largest k of a warp. Larger buffers leave room for fewer warps, which only beat teams on
  /// short lists. Rows: sweep-rows-1024-512, sweep-rows-1024-513.
  int most_warp_winners = 512;

  /// The pieces per resident team. The threads of a CPU differ more in their pace, and a long
  /// segment may start last. Rows: sweep-rows-16777216-10, other-per-segment-long.
  int row_pieces_per_team = on_cpu ? 4 : 1;
  int segment_pieces_per_team = 4;

  /// A piece has so many items per thread, of up to 512 threads.
  /// Rows: strategy-pieces, sweep-topk-49-of-100003.
  index_t least_piece_items_per_thread = on_cpu ? 1 << 16 : 32;
  int most_threads_of_piece = 512;

  /// A team's buffer has at least these bytes. Row: sweep-rows-65536-1025.
  index_t least_buffer_bytes = 32 << 10;

  /// Large teams take over where a multiprocessor has memory for fewer small ones.
  /// Row: strategy-large-teams.
  int least_small_teams = 3;

  /// A GPU reads so many items per winner again in less time than it sorts in its global memory.
  /// Strided items take a sector each, and computed ones may cost as much. Row: strategy-rounds.
  index_t reread_by_large_team = on_cpu ? 0 : 128;
  index_t reread_by_small_team = on_cpu ? 0 : 32;
  index_t reread_if_not_contiguous = on_cpu ? 0 : 8;

  /// A team sorts this many winners in the time that the launches for one whole row take.
  /// Rows: strategy-row-by-row, sweep-rows-16777216-11199, sweep-rows-16777216-11200.
  index_t winners_worth_launches = 700;

  /// Column-major rows pass through a tile in each team's memory, or for a large k through a copy,
  /// in whole sectors of rows that keep this part of the teams busy.
  /// Rows: strategy-staging, strategy-copy.
  bool stages_rows = true;
  index_t most_copied_bytes = 256 << 20;
  index_t copied_row_granule = 8;
  double least_busy_in_copy = 0.75;
};

}  // namespace winnow::detail
