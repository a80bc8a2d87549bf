// How the teams of one launch share their work, and tell which of them ends last.
#pragma once

#include <winnow/detail/backend/backend.hpp>

namespace winnow::detail {

/// True in the one team that gets here last, which then sees what all teams wrote before.
/// `*arrived` must be zero at the launch, and is zero again after it.
template <AnyTeam Team>
KOKKOS_FUNCTION bool is_last_team(const Team& team, int* arrived) {
  team.barrier();
  if (team.count() == 1) return true;
  bool last = false;
  if (team.rank() == 0) {
    Kokkos::memory_fence();
    last = Kokkos::atomic_fetch_add(arrived, 1) == team.count() - 1;
    if (last) {
      store_relaxed(arrived, 0);
      Kokkos::memory_fence();
    }
  }
  return team.votes(last) != 0;
}

/// Zero at the launch of a kernel that shares its work by `for_each_claimed`, and again after it.
struct WorkCounter {
  index_t taken;
  int arrived;
};

/// Calls `use(unit)` in one team for each unit in [0, count). Teams that finish early take more.
template <AnyTeam Team, class Use>
KOKKOS_FORCEINLINE_FUNCTION void for_each_claimed(const Team& team, index_t count,
                                                  WorkCounter* work_counter, const Use& use) {
  const bool one_each = count <= team.count();
  for (index_t unit = team.index(); unit < count;) {
    use(unit);
    if (one_each) return;
    const index_t taken = team.rank() == 0 ? Kokkos::atomic_fetch_add(&work_counter->taken, 1) : 0;
    unit = team.count() + team.scan(taken).total;
  }
  if (!one_each && is_last_team(team, &work_counter->arrived) && team.rank() == 0)
    work_counter->taken = 0;
}

/// The teams to launch for `count` short units. A GPU hands those out faster than teams can claim.
template <AnyTeam Team, class Exec>
int claiming_teams(const Exec& exec, index_t count) {
  constexpr int most_teams = 1 << 24;
  return static_cast<int>(min(count, Team::is_serial ? resident_teams<Team>(exec) : most_teams));
}

}  // namespace winnow::detail
