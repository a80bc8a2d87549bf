#include <winnow/detail/compact/buckets/plan.hpp>

namespace winnow::detail {

BucketsPlan plan(const BucketsProblem& problem, const DeviceInfo& device, const Tuning& tuning) {
  const PartitionTuning& limits = tuning.partition;
  const int widest = device.is_cpu() ? tuned::cpu_partition_bits : tuned::team_partition_bits;
  if (problem.buckets <= 1 << widest) return {BucketStrategy::one_pass};
  const bool has_short_buckets = problem.keys <= limits.most_tickets_per_bucket * problem.buckets &&
                                 problem.buckets <= limits.most_buckets_per_ticket * problem.keys;
  if (!device.has_forward_progress || !has_short_buckets || problem.keys > 1 << ticketed_index_bits)
    return {BucketStrategy::digits};
  constexpr TeamShape team = tuned::small_partition_team;
  const index_t tiles = ceil_div(problem.keys, team.size * tuned::partitioned_per_thread);
  return {BucketStrategy::tickets, static_cast<int>(min(tiles, device.resident_teams(team)))};
}

}  // namespace winnow::detail
