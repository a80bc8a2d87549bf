// Chooses the form of the primitives for an execution space.
#pragma once

#include <winnow/backend/host_team.hpp>
#include <winnow/backend/portable_team.hpp>

#if defined(KOKKOS_ENABLE_CUDA) && !defined(WINNOW_PORTABLE_ONLY)
#define WINNOW_NATIVE_CUDA
#include <winnow/backend/cuda_team.hpp>
#endif

namespace winnow::detail {

/// The GPU threads that meet in memory at once, whether or not their team has warps.
inline constexpr int gpu_lanes = 32;

/// The largest team that every GPU can launch.
inline constexpr int portable_team_size = 256;

template <class Exec, int Size, int PerUnit>
struct TeamOf {
#if defined(WINNOW_PORTABLE_ONLY)
  using OnCpu = PortableTeam<Exec, 1>;
#else
  using OnCpu = HostTeam;
#endif
  using type =
      std::conditional_t<is_cpu<Exec>, OnCpu, PortableTeam<Exec, min(Size, portable_team_size)>>;
};

#if defined(WINNOW_NATIVE_CUDA)
template <int Size, int PerUnit>
struct TeamOf<Kokkos::Cuda, Size, PerUnit> {
  using type = CudaTeam<Size, PerUnit>;
};
#endif

/// The team of a kernel that is tuned for PerUnit teams of Size threads on a GPU multiprocessor.
template <class Exec, int Size, int PerUnit>
using team_t = typename TeamOf<Exec, Size, PerUnit>::type;

#if KOKKOS_VERSION >= 40100 && defined(KOKKOS_HAS_SHARED_HOST_PINNED_SPACE)
/// Host memory that a device kernel can write.
using PinnedSpace = Kokkos::SharedHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_CUDA)
using PinnedSpace = Kokkos::CudaHostPinnedSpace;
#else
using PinnedSpace = Kokkos::HostSpace;
#endif

/// Where a kernel on Exec writes a result that the host reads.
template <class Exec>
using readback_space_t = std::conditional_t<is_cpu<Exec>, Kokkos::HostSpace, PinnedSpace>;

/// Whether work enqueued on `exec` goes into a graph, which may replay it at any later time.
template <class Exec>
bool is_capturing(const Exec& /*exec*/) {
  return false;
}

template <class Exec>
int device_of(const Exec& /*exec*/) {
  return 0;
}

#if defined(KOKKOS_ENABLE_CUDA)
inline int device_of(const Kokkos::Cuda& exec) { return exec.cuda_device(); }

inline bool is_capturing(const Kokkos::Cuda& exec) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  return cudaStreamIsCapturing(exec.cuda_stream(), &status) == cudaSuccess &&
         status != cudaStreamCaptureStatusNone;
}
#endif

}  // namespace winnow::detail
