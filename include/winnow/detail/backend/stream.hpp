// Where and when the kernels of an execution-space instance run.
#pragma once

#include <winnow/detail/backend/intrinsics.hpp>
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

/// Memory in Space for the kernels that are enqueued on one instance during this object's life.
template <class Exec, class Space = typename Exec::memory_space>
class ScratchBytes {
 public:
  WINNOW_DO_NOT_INLINE ScratchBytes(const Exec& exec, std::size_t bytes,
                                    Contents contents = Contents::undefined)
      : exec_(exec),
        lease_({typeid(ScratchBytes*), stream_of(exec), bytes, contents, allocate, &exec_}) {}

  ScratchBytes(const ScratchBytes&) = delete;
  ScratchBytes& operator=(const ScratchBytes&) = delete;
  WINNOW_DO_NOT_INLINE ~ScratchBytes() {}

  const ScratchLease* operator->() const { return &lease_; }

 private:
  static ScratchMemory allocate(const void* exec, std::size_t bytes) {
    auto words = std::make_shared<Kokkos::View<std::uint32_t*, Space>>(
        Kokkos::view_alloc(*static_cast<const Exec*>(exec), Kokkos::WithoutInitializing,
                           std::string("winnow::scratch")),
        bytes / sizeof(std::uint32_t));
    auto* data = reinterpret_cast<std::byte*>(words->data());
    return {std::move(words), data, bytes};
  }

  Exec exec_;
  ScratchLease lease_;
};

}  // namespace winnow::detail
