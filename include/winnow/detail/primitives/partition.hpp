// Stable partition: chooses the strategy for one DigitPass.
#pragma once

#include <winnow/detail/primitives/team_partition.hpp>
#include <winnow/detail/primitives/worker_partition.hpp>

namespace winnow::detail {

/// The bits of a digit whose bins are still few enough to write all at once.
template <class Exec>
inline constexpr int widest_digit = is_cpu<Exec> ? 11 : team_partition_bits;

template <class Exec, class Pass>
void partition(const Exec& exec, const Pass& pass) {
  if constexpr (team_t<Exec, portable_team_size, 1>::Warp::lanes > 1) {
    partition_by_teams(exec, pass);
  } else {
    partition_by_workers(exec, pass);
  }
}

}  // namespace winnow::detail
