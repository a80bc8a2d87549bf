// Teams on CUDA: thread blocks, launched by Kokkos. HostTeam documents the interface.
#pragma once

#include <winnow/backend/cuda_warp.hpp>
#include <winnow/backend/device_launch.hpp>

#include <stdexcept>

namespace winnow::detail {

template <class Team, int PerUnit, class Kernel>
__global__ __launch_bounds__(Team::size, PerUnit) void run_with_memory(const Kernel kernel) {
  extern __shared__ uint4 team_memory[];
  kernel(Team{}, reinterpret_cast<std::byte*>(team_memory));
}

inline void require_success(const char* label, cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string(label) + ": " + cudaGetErrorString(status));
}

/// PerUnit teams must fit on one multiprocessor, which bounds the registers of a thread.
template <int Size, int PerUnit>
class CudaTeam {
  using Policy = Kokkos::TeamPolicy<Kokkos::Cuda, Kokkos::LaunchBounds<Size, PerUnit>>;

 public:
  using Warp = CudaWarp;
  static constexpr int size = Size;

  /// Blocks start in the order of their index and run to their end.
  static constexpr bool may_wait = true;

  __device__ __forceinline__ static int index() { return static_cast<int>(blockIdx.x); }
  __device__ __forceinline__ static int count() { return static_cast<int>(gridDim.x); }
  __device__ __forceinline__ static int rank() {
    __builtin_assume(threadIdx.y < Size);
    return static_cast<int>(threadIdx.y);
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

  static int resident(const Kokkos::Cuda& exec) {
    return exec.cuda_device_prop().multiProcessorCount * PerUnit;
  }

  template <class Kernel>
  static void launch(const Kokkos::Cuda& exec, const char* label, int teams, const Kernel& kernel) {
    enqueue(label, Policy(exec, teams, Size), Launched<Kernel>{kernel});
  }

  /// The most shared memory that each of `teams` teams on one multiprocessor can have.
  static index_t most_memory(const Kokkos::Cuda& exec, int teams = PerUnit) {
    constexpr index_t granule = 1 << 10;
    constexpr index_t reserved = 2;  // by the driver, and for the collectives
    const auto all = static_cast<index_t>(exec.cuda_device_prop().sharedMemPerBlockOptin);
    return (all / teams / granule - reserved) * granule;
  }

  /// Enqueues `kernel(team, memory)`. Kokkos cannot ask for over 48 KiB of shared memory.
  template <class Kernel>
  static void launch_with_memory(const Kokkos::Cuda& exec, const char* label, int teams,
                                 index_t bytes, const Kernel& kernel) {
    const auto function = run_with_memory<CudaTeam, PerUnit, Kernel>;
    std::uint64_t id = 0;
    const bool profiled = Kokkos::Profiling::profileLibraryLoaded();
    if (profiled)
      Kokkos::Profiling::beginParallelFor(label, Kokkos::Profiling::Experimental::device_id(exec),
                                          &id);
    require_success(label, cudaSetDevice(exec.cuda_device()));
    constexpr index_t granted_unasked = 46 << 10;
    if (bytes > granted_unasked) {
      require_success(label,
                      cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                           static_cast<int>(most_memory(exec, 1))));
    }
    void* arguments[] = {const_cast<Kernel*>(&kernel)};
    require_success(label, cudaLaunchKernel(function, dim3(teams), dim3(1, Size), arguments, bytes,
                                            exec.cuda_stream()));
    if (profiled) Kokkos::Profiling::endParallelFor(id);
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
