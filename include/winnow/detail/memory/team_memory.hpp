// Launches teams with an amount of memory of their own that is only known at run time.
#pragma once

#include <winnow/detail/memory/scratch.hpp>

namespace winnow::detail {

template <class Team, class Exec>
concept HasOwnLaunch = requires(const Exec& exec) {
  Team::most_memory(exec, 1);
};

/// What every GPU grants through Kokkos.
inline constexpr int portable_team_bytes = 44 << 10;

/// What the caches of any CPU may hold, for all its threads together.
inline constexpr index_t cpu_team_bytes = index_t{32} << 20;

/// What they hold on this one: half of the last level, where that is known and is more.
index_t cpu_cached_bytes();

inline constexpr index_t cpu_own_cache_bytes = 256 << 10;

/// The distance at which the memories of CPU threads share no cache line, nor a pair of them.
constexpr index_t kept_apart(index_t bytes) {
  constexpr index_t line_pair = 128;
  return (bytes / line_pair + 2) * line_pair;
}

/// The most for each of `teams` teams.
template <class Team, class Exec>
index_t most_team_memory([[maybe_unused]] const Exec& exec, [[maybe_unused]] int teams) {
  if constexpr (HasOwnLaunch<Team, Exec>) {
    return Team::most_memory(exec, Team::per_unit(exec));
  } else {
    return Team::size == 1 ? max(cpu_team_bytes / teams, cpu_own_cache_bytes) : portable_team_bytes;
  }
}

/// The most for a team that need not share its multiprocessor or its cache.
template <class Team, class Exec>
index_t largest_team_memory([[maybe_unused]] const Exec& exec) {
  if constexpr (HasOwnLaunch<Team, Exec>) {
    return Team::most_memory(exec, 1);
  } else {
    return Team::size == 1 ? cpu_own_cache_bytes : portable_team_bytes;
  }
}

template <class Team, class Kernel>
struct WithTeamMemory {
  struct Shared {
    alignas(vector_bytes) std::byte bytes[Team::size == 1 ? 1 : portable_team_bytes];
  };

  Kernel kernel;
  std::byte* scratch;
  index_t stride;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    kernel(team, Team::size == 1 ? scratch + team.index() * stride : shared.bytes);
  }
};

/// Enqueues `kernel(team, memory)`, where `memory` is `bytes` uninitialised bytes.
template <class Team, class Exec, class Kernel>
void launch_with_memory(const Exec& exec, const char* label, int teams, index_t bytes,
                        const Kernel& kernel) {
  if constexpr (HasOwnLaunch<Team, Exec>) {
    Team::launch_with_memory(exec, label, teams, bytes, kernel);
  } else {
    const index_t stride = Team::size == 1 ? kept_apart(bytes) : 0;
    const Scratch<std::byte, Exec> scratch(exec, stride * teams);
    Team::launch(exec, label, teams, WithTeamMemory<Team, Kernel>{kernel, scratch.data(), stride});
  }
}

}  // namespace winnow::detail
