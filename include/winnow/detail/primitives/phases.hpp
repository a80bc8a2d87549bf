// Several kernels in one launch, for work that is rarely needed and so should cost one launch only.
#pragma once

#include <winnow/detail/primitives/across_teams.hpp>

namespace winnow::detail {

/// A team in the role of one of the teams of a launch of its own.
template <AnyTeam Team>
struct TeamOfPhase : Team {
  int part;
  int parts;

  KOKKOS_FORCEINLINE_FUNCTION int index() const { return part; }
  KOKKOS_FORCEINLINE_FUNCTION int count() const { return parts; }
};

/// Zero before and after the launch.
struct PhaseCounts {
  int claimed;
  int ended;
  int left;
};

/// Teams claim the parts of all phases in order, and wait for the phases before theirs. Those are
/// held by teams that are running, so this ends however few teams run at once.
template <AnyTeam Team>
class Phases {
  static_assert(Team::has_forward_progress);

 public:
  KOKKOS_FORCEINLINE_FUNCTION Phases(const Team& team, PhaseCounts* counts)
      : team_(team), counts_(counts), claimed_(claim()) {}

  /// Runs `kernel(team)` as a launch of so many teams would, after all earlier phases.
  template <class Kernel>
  KOKKOS_FORCEINLINE_FUNCTION void run(int parts, const Kernel& kernel) {
    for (; claimed_ < first_ + parts; claimed_ = claim()) {
      if (team_.rank() == 0) {
        while (load_relaxed(&counts_->ended) < first_) continue;
        Kokkos::memory_fence();
      }
      team_.barrier();
      kernel(TeamOfPhase<Team>{team_, claimed_ - first_, parts});
      team_.barrier();
      if (team_.rank() != 0) continue;
      Kokkos::memory_fence();
      Kokkos::atomic_add(&counts_->ended, 1);
    }
    first_ += parts;
  }

  /// Follows the last phase. True in one thread, once all teams are past theirs.
  KOKKOS_FORCEINLINE_FUNCTION bool leave() const {
    if (!is_last_team(team_, &counts_->left) || team_.rank() != 0) return false;
    counts_->claimed = counts_->ended = 0;
    return true;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int claim() const {
    return team_.sum(team_.rank() == 0 ? Kokkos::atomic_fetch_add(&counts_->claimed, 1) : 0);
  }

  Team team_;
  PhaseCounts* counts_;
  int claimed_;
  int first_ = 0;  ///< the number of the next phase's first part
};

}  // namespace winnow::detail
