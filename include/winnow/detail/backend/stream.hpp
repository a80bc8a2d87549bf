// Where and when the kernels of an execution-space instance run.
#pragma once

#include <winnow/detail/base/scratch_pool.hpp>

namespace winnow::detail {

template <class Exec>
inline constexpr bool is_cpu = Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible;

/// Whether a kernel has ended when its launch returns.
template <class Exec>
inline constexpr bool runs_at_once = is_cpu<Exec>;
#if defined(KOKKOS_ENABLE_HPX)
template <>
inline constexpr bool runs_at_once<Kokkos::Experimental::HPX> = false;
#endif

/// Instances with equal streams run their kernels one after another, or finish each before its
/// launch returns.
template <class Exec>
Stream stream_of([[maybe_unused]] const Exec& exec) {
  return {runs_at_once<Exec> ? 0 : exec.impl_instance_id()};
}

#if defined(KOKKOS_ENABLE_CUDA)
/// Kokkos gives a new instance the id of an ended one, whose stream may live on. This id is CUDA's.
Stream stream_of(const Kokkos::Cuda& exec);

/// Throws `std::runtime_error` for a call of CUDA that failed.
void require_success(const char* label, cudaError_t status);

/// While one lives, no stream of this thread's ends, and none starts or stops capturing. So
/// `stream_of` need ask CUDA only once.
class SteadyStreams {
 public:
  SteadyStreams();
  SteadyStreams(const SteadyStreams&) = delete;
  SteadyStreams& operator=(const SteadyStreams&) = delete;
  ~SteadyStreams();
};
#else
class SteadyStreams {};
#endif

#if defined(KOKKOS_ENABLE_HIP)
/// The id is the stream's handle. A new stream that gets the handle of an ended one inherits its
/// scratch.
Stream stream_of(const Kokkos::HIP& exec);
#endif

/// Runs `launch()`, and throws `std::runtime_error` if its kernel did not start. Kokkos itself
/// looks only in builds that check bounds.
template <class Exec, class Launch>
void checked_launch([[maybe_unused]] const char* label, const Launch& launch) {
#if defined(KOKKOS_ENABLE_CUDA)
  if constexpr (std::is_same_v<Exec, Kokkos::Cuda>) {
    cudaGetLastError();  // an error that the application has dealt with is not this launch's
    launch();
    require_success(label, cudaGetLastError());
  } else
#endif
  {
    launch();
  }
}

}  // namespace winnow::detail
