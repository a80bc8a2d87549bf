// The tuned numbers of quantiles.
#pragma once

#include <winnow/detail/backend/device_info.hpp>

namespace winnow::detail {

namespace tuned {

/// The fractions that share one read of the source. Row: quantiles-16.
inline constexpr int fractions_at_once = 16;

/// The counters that all ranks of a search share, which fill most of a team's memory. As in a radix
/// search, few large teams are best, but Kokkos takes 8 bytes of that memory per thread.
/// Row: quantiles-16-1e6.
inline constexpr int rank_counter_bits = 13;
inline constexpr TeamShape rank_search_team{512, 1};

/// Row: quantiles-16.
inline constexpr TeamShape sifting_team{256, 4};

/// The cells of a guide to classes of keys. A search builds a guide for each pass, over few items.
/// Rows: quantiles-16, quantiles-16-1e4.
inline constexpr int sifting_guide_bits = 12;
inline constexpr int search_guide_bits = 10;

/// The keys whose look-ups a thread overlaps. Rows: quantiles-16, host-quantiles-16.
inline constexpr int keys_classified_at_once = 8;

/// A CPU thread takes turns at several counters for each class, so that an addition need not wait
/// for the last. It lists its survivors so many at a time. Row: host-quantiles-3.
inline constexpr int cpu_class_counters = 4;
inline constexpr int cpu_held_survivors = 1024;

}  // namespace tuned

struct QuantileTuning {
  bool on_cpu;

  /// The items that repay a team's adding its counters to the common ones.
  /// Rows: quantiles-16-1e4, quantiles-16-1e6.
  index_t least_items_per_team = on_cpu ? 1 << 15 : 1 << 14;

  /// Brackets repay their launches and waits where a search would read so many items, over all its
  /// passes. Row: sweep-quantiles-of-20000003.
  index_t least_bracketed_reads = on_cpu ? 1 << 17 : 1 << 26;

  // The ranks of a communicator must plan alike, so what follows is the same on every device.

  /// The same over all ranks, where brackets about double the collectives.
  index_t least_bracketed_reads_of_all = 1 << 24;

  /// How far a bracket reaches past the expected rank in the sample. A miss costs only a second
  /// try, and 16 brackets miss in under one call of a hundred.
  double deviations = 3.5;
  double least_margin = 8;
  int most_tries = 2;

  /// For a few 10^8 items of 8 bytes, 16 brackets may not fit in scratch. They then narrow in these
  /// steps, since even frequent misses cost less than a search of the source.
  double narrowing_step = 0.125;
  double least_deviations = 2.5;

  /// A bound may lie this part of the mean margin further out, which ends its search sooner.
  double slack_per_margin = 0.0625;

  /// The room for survivors beyond their expected number, in standard deviations.
  double room_deviations = 5;

  /// The work for an item of the sample and for a survivor, in items that are only read. The sample
  /// has the size that makes their sum least. Rows: quantiles-3, quantiles-16.
  index_t cost_of_sampled = 20;
  index_t cost_of_survivor = 6;

  /// Brackets are left out unless they shrink the source by this factor.
  index_t least_items_per_survivor = 2;

  /// The bound on the sample, and on the survivors: a part of the source, and so many bytes. With
  /// the pool's margin and the counters, that stays within 2% and 16 MiB.
  index_t items_per_stored = 54;
  index_t free_bytes = 14 << 20;
};

}  // namespace winnow::detail
