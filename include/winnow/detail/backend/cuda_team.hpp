// Teams on CUDA: thread blocks, launched by Kokkos.
#pragma once

#include <winnow/detail/backend/cuda_block.hpp>
#include <winnow/detail/backend/device_launch.hpp>

namespace winnow::detail {

/// The threads of a block on every GPU, and those of a multiprocessor on the smallest.
inline constexpr int most_block_threads = 1024;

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

/// A thread gets the registers that let PerMultiprocessor teams share a multiprocessor.
template <int Size, int PerMultiprocessor>
class CudaTeam : public CudaBlock<Size> {
  // Kokkos refuses `LaunchBounds<Size, PerMultiprocessor>` on a GPU whose shared memory holds fewer
  // teams. One block of all their threads gives the compiler the same bound on registers.
  using Bounds =
      std::conditional_t<may_bound_registers<Size>,
                         Kokkos::LaunchBounds<min(Size* PerMultiprocessor, most_block_threads), 1>,
                         Kokkos::LaunchBounds<Size, 0>>;
  using Policy = Kokkos::TeamPolicy<Kokkos::Cuda, Bounds>;

 public:
  static constexpr TeamShape shape{Size, PerMultiprocessor};
  static constexpr bool has_native_launch = true;

  template <class Kernel>
  static void launch(const Kokkos::Cuda& exec, const char* label, int teams, const Kernel& kernel) {
    enqueue(label, Policy(exec, teams, Size), Launched<Kernel>{kernel});
  }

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

  template <class Kernel>
  struct Launched {
    Kernel kernel;

    __device__ __forceinline__ void operator()(const typename Policy::member_type&) const {
      using Shared = typename Kernel::Shared;
      if constexpr (std::is_trivially_default_constructible_v<Shared>) {
        __shared__ Shared shared;
        kernel(CudaTeam{}, shared);
      } else {
        // A variable in shared memory must not have a constructor that does work, as a half's does.
        __shared__ __align__(alignof(Shared)) unsigned char bytes[sizeof(Shared)];
        kernel(CudaTeam{}, *reinterpret_cast<Shared*>(bytes));
      }
    }
  };
};

}  // namespace winnow::detail
