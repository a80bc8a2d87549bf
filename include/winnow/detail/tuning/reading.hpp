// The tuned numbers of reading a source, which all families share.
#pragma once

#include <winnow/detail/backend/device_info.hpp>
#include <winnow/detail/backend/stream.hpp>

namespace winnow::detail {

namespace tuned {

/// For kernels that hardly depend on their shape, such as scans of a few counts.
inline constexpr TeamShape plain_team{256, 4};
inline constexpr TeamShape lone_team{portable_team_size, 1};
inline constexpr TeamShape large_lone_team{1024, 1};

/// Bytes per batch: what the registers of a GPU thread hold well, and several vectors on a CPU.
/// Rows: argmin, count-if.
inline constexpr int gpu_batch_bytes = 64;
inline constexpr int cpu_batch_bytes = 256;

/// Each item of a batch inlines the user's function once more, so computed batches stay short where
/// that already fills the memory's pipeline. Rows: the computed form of find-1pct and topk-10.
template <class T, int Rank>
inline constexpr int longest_computed_batch = Rank == 1 && sizeof(T) == 4 ? 32 : 16;

/// How far a CPU thread asks ahead of what it reads, since its own prefetcher stops at each page.
/// Row: host-argmin.
template <class T>
inline constexpr int cpu_items_ahead = 2048 / sizeof(T);

/// The batches that repay waking a CPU thread. Row: host-topk-1e4.
inline constexpr int least_batches_per_cpu_thread = 256;

/// With up to so many items per resident GPU thread, each item is a batch of its own.
/// Row: sweep-add-100003-into-1000.
inline constexpr index_t most_unbatched_per_thread = 2;

/// Fewer columns are as many streams, which the caches follow well in either order.
/// Rows: other-find-left-tall, other-find-left-wide.
inline constexpr int least_columns_read_downwards = 32;

/// The words that one thread clears: a vector on a GPU, and a few pages on a CPU.
/// Row: other-find-left-20pct.
template <class Exec>
inline constexpr int words_cleared_per_thread = is_cpu<Exec> ? 4096 : 4;

/// A list that grows gets a quarter more than it needs, and so many rows, since small counts vary
/// more.
inline constexpr index_t spare_rows = 256;

/// The consecutive counts that a thread takes in one step of a scan. Row: bucket-200.
inline constexpr int scanned_per_thread = 8;

/// The same where all teams store their sums: with more, a GPU's lanes would write too far apart.
/// Rows: lists-verlet, cells-1e7.
template <bool IsSerial>
inline constexpr int stored_sums_per_thread = IsSerial ? scanned_per_thread : 2;

}  // namespace tuned

}  // namespace winnow::detail
