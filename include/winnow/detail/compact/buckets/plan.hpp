// Chooses the strategy of bucket_by.
#pragma once

#include <winnow/detail/tuning/tuning.hpp>

namespace winnow::detail {

/// A ticket and an index share a word.
inline constexpr int ticketed_index_bits = 24;
inline constexpr int tickets_per_bucket = 1 << (word_bits - ticketed_index_bits);

struct BucketsProblem {
  index_t keys;
  index_t buckets;  ///< with those of skipped and of bad keys
  bool runs_at_once = false;
  index_t columns = 0;  ///< of a padded table that tickets could fill
};

enum class BucketStrategy {
  one_pass,  ///< one partition
  digits,    ///< a partition per digit
  windows,   ///< a counter per thread and bucket, for the buckets that it meets
  tickets    ///< atomics, and then each bucket is put in order
};

struct BucketsPlan {
  BucketStrategy strategy;
  int runs = 0;  ///< of keys: one per window, or those of a partition after the tickets run out
  index_t most_jumps = 0;  ///< with more, windows and tickets give way to digits
};

BucketsPlan plan(const BucketsProblem& problem, const DeviceInfo& device, const Tuning& tuning);

}  // namespace winnow::detail
