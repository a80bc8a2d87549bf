// Chooses the form of the primitives for an execution space.
#pragma once

#include <winnow/detail/backend/host_team.hpp>
#include <winnow/detail/backend/portable_team.hpp>

#if defined(KOKKOS_ENABLE_CUDA) && !defined(WINNOW_PORTABLE_ONLY)
#define WINNOW_NATIVE_CUDA
#include <winnow/detail/backend/cuda_team.hpp>
#elif (defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)) && \
    !defined(WINNOW_WITHOUT_SHUFFLES)
#define WINNOW_SHUFFLING_GPU
#include <winnow/detail/backend/shuffling_team.hpp>
#endif

namespace winnow::detail {

/// The teams and the description of an execution space that has no native form.
template <class Exec>
struct Backend {
#if defined(WINNOW_PORTABLE_ONLY)
  using OnCpu = PortableTeam<Exec, 1>;
#else
  using OnCpu = HostTeam;
#endif
  template <int Size, int PerMultiprocessor>
  using Team =
      std::conditional_t<is_cpu<Exec>, OnCpu, PortableTeam<Exec, min(Size, portable_team_size)>>;

  static DeviceInfo info(const Exec& exec) {
    return is_cpu<Exec> ? cpu_info(exec.concurrency()) : portable_gpu_info(exec.concurrency());
  }
};

#if defined(WINNOW_NATIVE_CUDA)
template <>
struct Backend<Kokkos::Cuda> {
  template <int Size, int PerMultiprocessor>
  using Team = CudaTeam<Size, PerMultiprocessor>;

  static DeviceInfo info(const Kokkos::Cuda& exec) { return cuda_info(exec); }
};
#elif defined(WINNOW_SHUFFLING_GPU)
template <>
struct Backend<Kokkos::DefaultExecutionSpace> {
  using Exec = Kokkos::DefaultExecutionSpace;

  template <int Size, int PerMultiprocessor>
  using Team = ShufflingTeam<Exec, min(Size, portable_team_size),
                             PerMultiprocessor * max(Size / portable_team_size, 1)>;

  static DeviceInfo info(const Exec& exec) {
    return portable_gpu_info(exec.concurrency(), KokkosWarp::lanes);
  }
};
#endif

template <class Exec>
DeviceInfo device_info(const Exec& exec) {
  return Backend<Exec>::info(exec);
}

/// The team of a kernel that is tuned for Shape.
template <class Exec, const TeamShape& Shape>
using team_t = typename Backend<Exec>::template Team<Shape.size, Shape.per_multiprocessor>;

template <AnyTeam Team, class Exec>
int resident_teams(const Exec& exec, index_t team_bytes = 0) {
  return device_info(exec).resident_teams(Team::shape, team_bytes);
}

/// A source or a producer that says that it only reads memory, and calls no code of the user's.
template <class Reader>
concept OnlyReads = Reader::only_reads;

template <class Exec, const TeamShape& Shape, bool CallsUserCode>
struct LargeTeamOf {
  static constexpr TeamShape shape = linkable_shape(Shape, CallsUserCode);
  using type = typename Backend<Exec>::template Team<shape.size, shape.per_multiprocessor>;
};

/// As `team_t`, for a team of over `portable_team_size` threads that reads through Reader.
template <class Exec, const TeamShape& Shape, class Reader>
using large_team_t = typename LargeTeamOf<Exec, Shape, !OnlyReads<Reader>>::type;

#if KOKKOS_VERSION >= 40100 && defined(KOKKOS_HAS_SHARED_HOST_PINNED_SPACE)
/// Host memory that a device kernel can write.
using PinnedSpace = Kokkos::SharedHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_CUDA)
using PinnedSpace = Kokkos::CudaHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
#error "winnow: HIP and SYCL need Kokkos 4.1 or later, for host memory that a kernel can write"
#else
using PinnedSpace = Kokkos::HostSpace;
#endif

/// Where a kernel on Exec writes a result that the host reads.
template <class Exec>
using readback_space_t = std::conditional_t<is_cpu<Exec>, Kokkos::HostSpace, PinnedSpace>;

}  // namespace winnow::detail
