// Launches teams with an amount of memory of their own that is only known at run time.
#pragma once

#include <winnow/detail/memory/scratch.hpp>

namespace winnow::detail {

/// The distance at which the memories of CPU threads share no cache line, nor a pair of them.
constexpr index_t kept_apart(index_t bytes) {
  constexpr index_t line_pair = 128;
  return (bytes / line_pair + 2) * line_pair;
}

template <AnyTeam Team, class Kernel>
struct WithTeamMemory {
  struct Shared {
    alignas(vector_bytes) std::byte bytes[Team::is_serial ? 1 : portable_team_bytes];
  };

  Kernel kernel;
  std::byte* scratch;
  index_t stride;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    kernel(team, Team::is_serial ? scratch + team.index() * stride : shared.bytes);
  }
};

/// Enqueues `kernel(team, memory)`, where `memory` is `bytes` uninitialised bytes.
template <AnyTeam Team, class Exec, class Kernel>
void launch_with_memory(const Exec& exec, const char* label, int teams, index_t bytes,
                        const Kernel& kernel) {
  if constexpr (Team::has_dynamic_memory) {
    Team::launch_with_memory(exec, label, teams, bytes, kernel);
  } else {
    const index_t stride = Team::is_serial ? kept_apart(bytes) : 0;
    const Scratch<std::byte, Exec> scratch(exec, stride * teams);
    Team::launch(exec, label, teams, WithTeamMemory<Team, Kernel>{kernel, scratch.data(), stride});
  }
}

}  // namespace winnow::detail
