// Teams on CUDA.
#pragma once

#include <winnow/detail/backend/block_team.hpp>
#include <winnow/detail/backend/cuda_warp.hpp>

namespace winnow::detail {

/// The threads of a multiprocessor on the GPU that is being compiled for, or fewer.
#if __CUDA_ARCH__ == 750
inline constexpr int multiprocessor_threads = most_block_threads;
#else
inline constexpr int multiprocessor_threads = 1536;
#endif

/// The launch bound that gives PerMultiprocessor teams of Size threads their registers. Zero is no
/// bound.
template <int Size, int PerMultiprocessor>
inline constexpr int least_blocks = may_bound_registers<Size>
                                        ? min(PerMultiprocessor, multiprocessor_threads / Size)
                                        : 0;

template <class Team, int PerMultiprocessor, class Kernel>
__global__ __launch_bounds__(
    Team::size,
    (least_blocks<Team::size, PerMultiprocessor>)) static void run_with_memory(const Kernel
                                                                                   kernel) {
  extern __shared__ uint4 team_memory[];
  kernel(Team{}, reinterpret_cast<std::byte*>(team_memory));
}

inline DeviceInfo cuda_info(const Kokkos::Cuda& exec) {
  const cudaDeviceProp& gpu = exec.cuda_device_prop();
  return {.kind = DeviceKind::native_gpu,
          .multiprocessors = gpu.multiProcessorCount,
          .threads_per_multiprocessor = gpu.maxThreadsPerMultiProcessor,
          .lanes = CudaWarp::lanes,
          .shared_bytes = static_cast<index_t>(gpu.sharedMemPerMultiprocessor),
          .most_team_bytes = static_cast<index_t>(gpu.sharedMemPerBlockOptin),
          .cache_bytes = gpu.l2CacheSize,
          .has_forward_progress = true,
          .memory_bytes = static_cast<index_t>(gpu.totalGlobalMem)};
}

struct NativeLaunch {
  int teams;
  int team_size;
  index_t bytes;  ///< of dynamic shared memory
};

/// Enqueues a kernel with one parameter, and tells Kokkos's tools of it.
void launch_natively(const Kokkos::Cuda& exec, const char* label, const void* function,
                     const void* parameter, const NativeLaunch& shape);

template <int Size, int PerMultiprocessor>
struct CudaTeam : BlockTeam<CudaTeam<Size, PerMultiprocessor>, Kokkos::Cuda, Size,
                            PerMultiprocessor, CudaWarp> {
  /// Blocks start in the order of their index and run to their end.
  static constexpr bool has_forward_progress = true;

  /// Enqueues `kernel(team, memory)`. Kokkos cannot ask for over 48 KiB of shared memory.
  template <class Kernel>
  static void launch_with_memory(const Kokkos::Cuda& exec, const char* label, int teams,
                                 index_t bytes, const Kernel& kernel) {
    with_parameters(exec, kernel, [&]<class Passed>(const Passed& passed) {
#if KOKKOS_VERSION >= 40100
      // Atomics on large types take locks, which each file's device code must be told of.
      desul::ensure_cuda_lock_arrays_on_device();
#endif
      const auto function = run_with_memory<CudaTeam, PerMultiprocessor, Passed>;
      launch_natively(exec, label, reinterpret_cast<const void*>(function), &passed,
                      {teams, Size, bytes});
    });
  }
};

}  // namespace winnow::detail
