// Chooses the strategy of one pass of a partition, and cuts its words into runs.
#pragma once

#include <winnow/detail/tuning/tuning.hpp>

namespace winnow::detail {

struct PartitionProblem {
  index_t words;
  int bins;
  int word_bytes;
  bool calls_user_code;
};

enum class PartitionStrategy { workers, teams, small_teams };

struct PartitionPlan {
  PartitionStrategy strategy;
  int runs;  ///< of consecutive words, one for each worker or team
};

inline constexpr int team_partition_bins = 1 << tuned::team_partition_bits;

/// The shared memory in which a team sorts a tile.
constexpr index_t partition_team_bytes(int threads, int lanes, int word_bytes) {
  const index_t bytes_per_bin = threads / lanes * sizeof(std::uint16_t) + 2 * sizeof(index_t);
  return index_t{threads} * tuned::partitioned_per_thread * word_bytes +
         team_partition_bins * bytes_per_bin;
}

PartitionPlan plan(const PartitionProblem& problem, const DeviceInfo& device, const Tuning& tuning);

}  // namespace winnow::detail
