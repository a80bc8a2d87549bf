// Chooses the form of the primitives for an execution space.
#pragma once

#include <winnow/detail/backend/host_team.hpp>
#include <winnow/detail/backend/portable_team.hpp>

#if defined(KOKKOS_ENABLE_CUDA) && !defined(WINNOW_PORTABLE_ONLY)
#define WINNOW_NATIVE_CUDA
#include <winnow/detail/backend/cuda_team.hpp>
#endif

namespace winnow::detail {

/// The GPU threads that meet in memory at once, whether or not their team has warps.
inline constexpr int gpu_lanes = 32;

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

/// A source or a producer that says that it only reads memory, and calls no code of the user's.
template <class Reader>
concept OnlyReads = Reader::only_reads;

/// As `team_t`, for a large team that reads through Reader. Where that may call a function with any
/// number of registers, as many threads form small teams.
template <class Exec, int Size, int PerUnit, class Reader>
using large_team_t =
    std::conditional_t<links_device_code && !OnlyReads<Reader>,
                       team_t<Exec, portable_team_size, Size * PerUnit / portable_team_size>,
                       team_t<Exec, Size, PerUnit>>;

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

}  // namespace winnow::detail
