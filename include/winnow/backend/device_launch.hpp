// The one way in which a kernel that may run on a GPU is launched.
#pragma once

#include <winnow/core/kokkos_versions.hpp>

#include <mutex>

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

/// Kokkos fills a table per GPU kernel at its first launch, with no lock of its own.
inline std::mutex device_launch_mutex;

template <class Policy, class Functor>
void enqueue(const char* label, const Policy& policy, const Functor& functor) {
  std::unique_lock<std::mutex> lock(device_launch_mutex, std::defer_lock);
  if (!is_cpu<typename Policy::execution_space>) lock.lock();
  // Without the hint Kokkos passes a functor of over 512 bytes through constant memory, which waits
  // for earlier kernels and cannot be captured in a graph.
  using Property = Kokkos::Experimental::WorkItemProperty;
  Kokkos::parallel_for(label, Kokkos::Experimental::require(policy, Property::HintLightWeight),
                       functor);
}

}  // namespace winnow::detail
