// Teams on CUDA: thread blocks, launched by Kokkos.
#pragma once

#include <winnow/detail/backend/cuda_warp.hpp>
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

/// The launch bound that gives PerMultiprocessor teams of Size threads their registers. Zero is no bound.
template <int Size, int PerMultiprocessor>
inline constexpr int least_blocks = may_bound_registers<Size> ? min(PerMultiprocessor, multiprocessor_threads / Size)
                                                              : 0;

template <class Team, int PerMultiprocessor, class Kernel>
__global__ __launch_bounds__(
    Team::size,
    (least_blocks<Team::size, PerMultiprocessor>)) static void run_with_memory(const Kernel kernel) {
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
          .has_forward_progress = true};
}

struct NativeLaunch {
  int teams;
  int team_size;
  index_t bytes;       ///< of dynamic shared memory
};

/// Enqueues a kernel with one parameter, and tells Kokkos's tools of it.
void launch_natively(const Kokkos::Cuda& exec, const char* label, const void* function,
                     const void* parameter, const NativeLaunch& shape);

/// A thread gets the registers that let PerMultiprocessor teams share a multiprocessor.
template <int Size, int PerMultiprocessor>
class CudaTeam {
  // Kokkos refuses `LaunchBounds<Size, PerMultiprocessor>` on a GPU whose shared memory holds fewer teams.
  // One block of all their threads gives the compiler the same bound on registers.
  using Bounds = std::conditional_t<may_bound_registers<Size>,
                                    Kokkos::LaunchBounds<min(Size* PerMultiprocessor, most_block_threads), 1>,
                                    Kokkos::LaunchBounds<Size, 0>>;
  using Policy = Kokkos::TeamPolicy<Kokkos::Cuda, Bounds>;

 public:
  using Warp = CudaWarp;
  static constexpr int size = Size;

  static constexpr TeamShape shape{Size, PerMultiprocessor};
  static constexpr bool is_serial = false;
  static constexpr bool has_warps = true;
  static constexpr bool has_native_launch = true;
  /// Blocks start in the order of their index and run to their end.
  static constexpr bool has_forward_progress = true;

  __device__ __forceinline__ static int index() { return static_cast<int>(blockIdx.x); }
  __device__ __forceinline__ static int count() { return static_cast<int>(gridDim.x); }
  __device__ __forceinline__ static int rank() {
    const unsigned own = threadIdx.y;
    __builtin_assume(own < Size);
    return static_cast<int>(own);
  }
  __device__ __forceinline__ static void barrier() { __syncthreads(); }
  __device__ __forceinline__ static int votes(bool flag) { return __syncthreads_count(flag); }

  template <class T>
  __device__ __forceinline__ static Prefix<T> scan(T value) {
    constexpr int most_added_in_turn = 8;
    const int warp = rank() / Warp::lanes;
    const Prefix<T> in_warp = Warp::scan(value);
    if constexpr (warps > most_added_in_turn) {
      const Prefix<T> of_warps = Warp::scan(from_each_warp(in_warp.total, T{0}));
      return {in_warp.before + Warp::shuffle(of_warps.before, warp), of_warps.total};
    } else {
      __shared__ T warp_totals[warps];
      if (Warp::lane() == 0) warp_totals[warp] = in_warp.total;
      barrier();
      Prefix<T> in_team{in_warp.before, 0};
      WINNOW_UNROLL
      for (int other = 0; other < warps; ++other) {
        if (other < warp) in_team.before += warp_totals[other];
        in_team.total += warp_totals[other];
      }
      barrier();
      return in_team;
    }
  }

  __device__ __forceinline__ static int sum(int value) {
    return Warp::sum(from_each_warp(Warp::sum(value), 0));
  }

  template <class T>
  __device__ __forceinline__ static T least(T value) {
    return Warp::least(from_each_warp(Warp::least(value), highest<T>));
  }

  template <class T>
  __device__ __forceinline__ static T fetch_add(T* address, T value) {
    return shared_fetch_add(address, value);
  }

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
      __shared__ typename Kernel::Shared shared;
      kernel(CudaTeam{}, shared);
    }
  };

 private:
  static constexpr int warps = Size / Warp::lanes;


  /// Gives lane w the value of warp w, and the lanes past the last warp `padding`.
  template <class T>
  __device__ __forceinline__ static T from_each_warp(T value, T padding) {
    __shared__ T values[warps];
    if (Warp::lane() == 0) values[rank() / Warp::lanes] = value;
    barrier();
    const T taken = Warp::lane() < warps ? values[Warp::lane()] : padding;
    barrier();
    return taken;
  }
};

}  // namespace winnow::detail
