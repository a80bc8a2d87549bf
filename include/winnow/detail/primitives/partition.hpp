// Stable partition: runs one DigitPass as planned.
#pragma once

#include <winnow/detail/primitives/team_partition.hpp>
#include <winnow/detail/primitives/worker_partition.hpp>

namespace winnow::detail {

template <class Exec, class Pass>
void partition(const Exec& exec, const Pass& pass) {
  using Words = decltype(Pass::words);
  constexpr int word_bytes = sizeof(typename Pass::Word);
  constexpr bool is_wide = word_bytes > sizeof(std::uint32_t);
  using Large = std::conditional_t<is_wide, large_team_t<Exec, tuned::wide_partition_team, Words>,
                                   large_team_t<Exec, tuned::partition_team, Words>>;
  const auto [strategy, runs] =
      plan_for(exec, PartitionProblem{pass.words.size(), pass.bins, word_bytes, !OnlyReads<Words>});
  switch (strategy) {
    case PartitionStrategy::workers:
      if constexpr (!Large::has_warps) return partition_by_workers(exec, pass, runs);
      break;
    case PartitionStrategy::teams:
      if constexpr (Large::has_warps) return partition_by_teams<Large>(exec, pass, runs);
      break;
    case PartitionStrategy::small_teams:
      if constexpr (Large::has_warps && is_wide)
        return partition_by_teams<team_t<Exec, tuned::small_partition_team>>(exec, pass, runs);
      break;
  }
  throw_unavailable_strategy();
}

}  // namespace winnow::detail
