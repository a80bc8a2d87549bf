#include <winnow/detail/primitives/partition_plan.hpp>

namespace winnow::detail {

PartitionPlan plan(const PartitionProblem& problem, const DeviceInfo& device,
                   const Tuning& tuning) {
  // With the margin of scratch, the counters stay under 2 bits per word and 1 MiB.
  const index_t affordable_runs = (problem.words / 40 + 110'000) / problem.bins;
  if (!device.has_warps()) {
    const index_t least_words = max(tuning.partition.least_words_per_worker, problem.bins);
    const index_t workers =
        clamp(min(problem.words / least_words, affordable_runs), 1, device.threads());
    return {PartitionStrategy::workers, static_cast<int>(workers)};
  }

  const bool is_wide = problem.word_bytes > index_t{sizeof(std::uint32_t)};
  const TeamShape large = linkable_shape(
      is_wide ? tuned::wide_partition_team : tuned::partition_team, problem.calls_user_code);
  // The tile of narrow words fits every GPU, so small teams are compiled only for wide ones.
  const bool fits =
      !is_wide || partition_team_bytes(device.team_size(large), device.lanes, problem.word_bytes) <=
                      device.largest_team_memory();
  const TeamShape shape = fits ? large : tuned::small_partition_team;
  const index_t tiles =
      ceil_div(problem.words, device.team_size(shape) * tuned::partitioned_per_thread);
  const index_t wanted_runs = tuning.partition.runs_per_team * device.resident_teams(shape);
  // A run's counters have 32 bits.
  const index_t most_runs = max(min(affordable_runs, wanted_runs), problem.words >> 30);
  return {fits ? PartitionStrategy::teams : PartitionStrategy::small_teams,
          static_cast<int>(clamp(tiles, 1, most_runs))};
}

}  // namespace winnow::detail
