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
};

enum class BucketStrategy {
  one_pass,  ///< one partition
  digits,    ///< a partition per digit
  tickets    ///< atomics, and then each bucket is put in order
};

struct BucketsPlan {
  BucketStrategy strategy;
  int runs = 0;  ///< of the partitions that follow if the tickets run out
};

BucketsPlan plan(const BucketsProblem& problem, const DeviceInfo& device, const Tuning& tuning);

}  // namespace winnow::detail
