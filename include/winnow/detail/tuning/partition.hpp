// The tuned numbers of the stable partition, behind bucket_by and the sorts.
#pragma once

#include <winnow/detail/backend/device_info.hpp>
#include <winnow/detail/backend/stream.hpp>

namespace winnow::detail {

namespace tuned {

/// A large tile writes fewer partial sectors. With 64-bit words it takes all of a multiprocessor's
/// registers, and more shared memory than some GPUs have. Those get small teams, whose tile fits in
/// 64 KiB. Rows: bucket-200, bucket-1m.
inline constexpr TeamShape partition_team{512, 2};
inline constexpr TeamShape wide_partition_team{512, 1};
inline constexpr TeamShape small_partition_team{256, 2};
inline constexpr int partitioned_per_thread = 16;

/// The bits of a digit whose bins are still few enough to write all at once.
/// Rows: bucket-4000, host-bucket-4000.
inline constexpr int team_partition_bits = 8;
constexpr int partition_bits(bool on_cpu) { return on_cpu ? 11 : team_partition_bits; }
template <class Exec>
inline constexpr int widest_digit = partition_bits(is_cpu<Exec>);

/// A key jumps if its bucket is this far from the one before. Row: host-bucket-4000.
inline constexpr index_t near_buckets = 1024;

/// The atomics that a thread has in flight, for keys from a View. Row: bucket_by-padded-1e7.
inline constexpr int tickets_per_thread = 4;

/// A function of the user's gets a thread per key, and the registers that it wants.
inline constexpr TeamShape ticket_team{256, 1};

/// The longest row of a padded table that one thread puts in order. Row: cells-1e7-padded.
inline constexpr int longest_ordered_row = 96;

/// The buckets that a team scans. Row: cells-1e7.
inline constexpr int buckets_per_chunk = 1024;

}  // namespace tuned

struct PartitionTuning {
  bool on_cpu;

  /// Many short runs even out the end, at one counter per bin each. Row: bucket-27.
  int runs_per_team = 8;

  /// The words that repay a worker's counters. Row: bucket-27-1e5.
  index_t least_words_per_worker = on_cpu ? 4096 : 64;

  /// Whether bucket_by may keep a counter per bucket, for so many buckets per key.
  /// Rows: cells-1e6, other-cells-1e7-1-each.
  bool counts_buckets = true;
  index_t most_buckets_per_key = 2;

  /// Putting a bucket's tickets in order takes the square of their number.
  /// Row: other-cells-1e7-60-each.
  index_t most_tickets_per_bucket = 32;

  /// Shuffled keys need so many bytes of a GPU's cache each, or their tickets write all over its
  /// memory. With less, only one key in so many may jump. Rows: cells-1e7, cells-1e7-shuffled.
  index_t cached_bytes_per_ticket = 12;
  index_t keys_per_uncached_jump = 4;

  /// A key that jumps misses a CPU's caches, unless all keys are so few that they fit.
  /// Row: host-cells-1e7-shuffled.
  index_t keys_per_jump = 2;
  index_t most_cached_jumps = 1 << 19;
};

}  // namespace winnow::detail
