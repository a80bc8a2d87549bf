// The one way in which a kernel that may run on a GPU is launched.
#pragma once

#include <winnow/detail/backend/device_info.hpp>
#include <winnow/detail/backend/scratch_bytes.hpp>

#include <mutex>

namespace winnow::detail {

/// Kokkos fills a table per GPU kernel at its first launch, with no lock of its own.
inline std::mutex device_launch_mutex;

/// What every GPU takes as the parameters of a kernel, 4 KiB, less what Kokkos adds to a functor.
inline constexpr std::size_t most_parameter_bytes = 3584;

/// Larger teams need a bound on registers, and so get no code of the user's that may be linked.
template <int Size>
inline constexpr bool may_bound_registers = !links_device_code || Size > portable_team_size;

/// A `parallel_for`, or with a reducer a `parallel_reduce`.
template <class Policy, class Functor, class... Reducer>
void enqueue_by_value(const char* label, const Policy& policy, const Functor& functor,
                      const Reducer&... reducer) {
  using Exec = typename Policy::execution_space;
  std::unique_lock<std::mutex> lock(device_launch_mutex, std::defer_lock);
  if (!is_cpu<Exec>) lock.lock();
  // Without the hint Kokkos passes a functor of over 512 bytes through constant memory, which waits
  // for earlier kernels and cannot be captured in a graph.
  using Property = Kokkos::Experimental::WorkItemProperty;
  checked_launch<Exec>(label, [&] {
    const auto light = Kokkos::Experimental::require(policy, Property::HintLightWeight);
    if constexpr (sizeof...(Reducer) == 0) {
      Kokkos::parallel_for(label, light, functor);
    } else {
      Kokkos::parallel_reduce(label, light, functor, reducer...);
    }
  });
}

/// Stores one part of a functor, which it gets as its own parameters.
struct UploadPart {
  std::byte* to;
  std::byte bytes[most_parameter_bytes - sizeof(std::byte*)];

  KOKKOS_FUNCTION void operator()(int i) const { to[i] = bytes[i]; }
};

/// Stands for a functor that lies in the device's memory.
template <class Functor>
struct Uploaded {
  const Functor* functor;

  template <class... Arguments>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Arguments&&... arguments) const {
    (*functor)(arguments...);
  }
};

/// Calls `launch(passed)` with `functor`, or with an Uploaded one if it is too large to pass.
/// Kernels carry it over, since a graph that captured a copy would read the host's stack at each
/// replay.
template <class Exec, class Functor, class Launch>
void with_parameters([[maybe_unused]] const Exec& exec, const Functor& functor,
                     const Launch& launch) {
  if constexpr (is_cpu<Exec> || sizeof(Functor) <= most_parameter_bytes) {
    launch(functor);
  } else {
    const ScratchBytes<Exec> copy(exec, sizeof(Functor));
    for (std::size_t done = 0; done < sizeof(Functor); done += sizeof(UploadPart::bytes)) {
      UploadPart part{copy->data() + done, {}};
      const std::size_t bytes = min(sizeof(Functor) - done, sizeof(UploadPart::bytes));
      memcpy(part.bytes, reinterpret_cast<const std::byte*>(&functor) + done, bytes);
      enqueue_by_value("winnow::upload_functor", Kokkos::RangePolicy<Exec, int>(exec, 0, bytes),
                       part);
    }
    launch(Uploaded<Functor>{reinterpret_cast<const Functor*>(copy->data())});
  }
}

template <class Policy, class Functor>
void enqueue(const char* label, const Policy& policy, const Functor& functor) {
  with_parameters(policy.space(), functor,
                  [&](const auto& passed) { enqueue_by_value(label, policy, passed); });
}

}  // namespace winnow::detail
