// What a plan may know of the machine that will run it. It is plain data, so tests can describe a
// GPU that they do not have.
#pragma once

#include <winnow/detail/base/numbers.hpp>

namespace winnow::detail {

/// The GPU threads that meet in memory at once, whether or not their team has warps.
inline constexpr int gpu_lanes = 32;

/// The widest warp of any GPU. Partial sums leave room for this many lanes to combine theirs.
inline constexpr int most_lanes = 64;

/// The largest team that every GPU can launch, however many registers its threads take.
inline constexpr int portable_team_size = 256;

/// The shared memory that every GPU grants a team through Kokkos.
inline constexpr int portable_team_bytes = 44 << 10;

/// The shared memory that a GPU's driver and a team's collectives take of each team.
inline constexpr index_t reserved_team_bytes = 2 << 10;

/// Whether a kernel may call a function that was compiled apart from it. The compiler cannot fit
/// such a function into fewer registers, and the linker refuses it if it takes too many.
#if defined(KOKKOS_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE)
inline constexpr bool links_device_code = true;
#else
inline constexpr bool links_device_code = false;
#endif

/// The teams that a GPU kernel is tuned for. Its threads get the registers that let
/// `per_multiprocessor` of them run side by side.
struct TeamShape {
  int size;
  int per_multiprocessor;
};

/// Where a large team could meet a linked function with any number of registers, as many threads
/// form small teams instead.
constexpr TeamShape linkable_shape(TeamShape large, bool calls_user_code) {
  if (!links_device_code || !calls_user_code) return large;
  return {portable_team_size, large.size * large.per_multiprocessor / portable_team_size};
}

enum class DeviceKind {
  cpu,           ///< a team is one thread, which counts as a multiprocessor
  portable_gpu,  ///< Kokkos tells only its number of threads, so it counts as one multiprocessor
  native_gpu
};

struct DeviceInfo {
  DeviceKind kind;
  int multiprocessors;
  int threads_per_multiprocessor;
  int lanes;                  ///< of a warp, or 1 if teams cannot use their warps
  index_t shared_bytes;       ///< of a multiprocessor
  index_t most_team_bytes;    ///< the shared memory of one team, or a CPU thread's own cache
  index_t cache_bytes;        ///< the last level, which all threads share
  bool has_forward_progress;  ///< as for a team
  index_t memory_bytes = 0;   ///< of a GPU, where that is known

  constexpr bool is_cpu() const { return kind == DeviceKind::cpu; }
  constexpr bool has_warps() const { return lanes > 1; }
  constexpr int threads() const { return multiprocessors * threads_per_multiprocessor; }

  /// The threads that a team of this shape has here.
  constexpr int team_size(TeamShape shape) const {
    if (kind == DeviceKind::native_gpu) return shape.size;
    return is_cpu() ? 1 : min(shape.size, portable_team_size);
  }

  /// The number of teams that run at once, if each has `team_bytes` of shared memory.
  constexpr int resident_teams(TeamShape shape, index_t team_bytes = 0) const {
    if (kind != DeviceKind::native_gpu) return max(threads() / team_size(shape), 1);
    const index_t fitting = shared_bytes / (team_bytes + reserved_team_bytes);
    return multiprocessors * static_cast<int>(clamp(fitting, 1, teams_side_by_side(shape)));
  }

  /// The most memory of a team that has its multiprocessor to itself.
  constexpr index_t largest_team_memory() const { return memory_among(1); }

  /// The most memory that still lets all teams of a shape run side by side.
  constexpr index_t team_memory(TeamShape shape) const {
    return memory_among(teams_side_by_side(shape));
  }

 private:
  constexpr int teams_side_by_side(TeamShape shape) const {
    return clamp(threads_per_multiprocessor / shape.size, 1, shape.per_multiprocessor);
  }

  constexpr index_t memory_among(int teams) const {
    constexpr index_t granule = 1 << 10;
    if (kind != DeviceKind::native_gpu) return most_team_bytes;
    return most_team_bytes / teams / granule * granule - reserved_team_bytes;
  }
};

/// The CPU that this program runs on, for an instance with this many threads.
DeviceInfo cpu_info(int threads);

/// A GPU of which only Kokkos's `concurrency` is known. Its cache is taken to be of a usual size.
constexpr DeviceInfo portable_gpu_info(int threads, int lanes = 1) {
  constexpr index_t usual_cache_bytes = 32 << 20;
  return {DeviceKind::portable_gpu, 1,    threads, lanes, 0, portable_team_bytes,
          usual_cache_bytes,        false};
}

}  // namespace winnow::detail
