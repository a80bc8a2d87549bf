#include <winnow/detail/compact/buckets/plan.hpp>

namespace winnow::detail {

BucketsPlan plan(const BucketsProblem& problem, const DeviceInfo& device, const Tuning& tuning) {
  const PartitionTuning& limits = tuning.partition;
  if (problem.buckets <= 1 << tuned::partition_bits(device.is_cpu()))
    return {BucketStrategy::one_pass};
  const index_t n = problem.keys;
  if (!limits.counts_buckets || problem.buckets > limits.most_buckets_per_key * n)
    return {BucketStrategy::digits};
  if (problem.runs_at_once && n <= highest<int>) {
    const index_t workers = clamp(n / limits.least_words_per_worker, 1, device.threads());
    return {BucketStrategy::windows, static_cast<int>(workers),
            max(n / limits.keys_per_jump, limits.most_cached_jumps)};
  }
  const bool is_padded = problem.columns > 0;
  if (!device.has_forward_progress || n > limits.most_tickets_per_bucket * problem.buckets ||
      n > (is_padded ? highest<int> : 1 << ticketed_index_bits))
    return {BucketStrategy::digits};
  constexpr TeamShape team = tuned::small_partition_team;
  const index_t tiles = ceil_div(n, team.size * tuned::partitioned_per_thread);
  return {BucketStrategy::tickets, static_cast<int>(min(tiles, device.resident_teams(team))),
          !is_padded && n * limits.cached_bytes_per_ticket > device.cache_bytes
              ? n / limits.keys_per_uncached_jump
              : n};
}

}  // namespace winnow::detail
