// Makes the host's execution space a small GPU in Winnow's eyes. It must come before Winnow's own
// headers, in every file of a program that launches kernels.
//
// The library's compiled part is linked as it is. It launches nothing, and its plans know the
// device only from the DeviceInfo that they are given.
#pragma once

#if defined(WINNOW_UNROLL)
#error "emulated_backend.hpp must come before Winnow's headers"
#endif

#include <Kokkos_Core.hpp>
#include <Kokkos_ScatterView.hpp>

#include "cuda_builtins.hpp"
#include "emulator/emulator.hpp"

#define WINNOW_DEVICE_CODE
#define WINNOW_CUDA_CODE
#define WINNOW_EMULATED_GPU

#include <winnow/detail/backend/stream.hpp>

template <>
inline constexpr bool winnow::detail::is_cpu<Kokkos::DefaultHostExecutionSpace> = false;

#include <winnow/detail/backend/backend.hpp>
#include <winnow/detail/backend/cuda_warp.hpp>
#include <winnow/detail/backend/thread_block.hpp>

#include <typeinfo>

namespace test {

namespace detail = winnow::detail;

/// The device that kernels run on, and those that it has run.
struct EmulatedGpu {
  detail::DeviceInfo info;
  emulator::Schedule schedule;
  std::vector<emulator::Launch> launches{};

  static inline EmulatedGpu* current = nullptr;

  void run(emulator::Launch launch, detail::TeamShape shape, detail::index_t most_bytes,
           const emulator::Kernel& kernel) {
    const auto bytes = static_cast<detail::index_t>(launch.bytes);
    if (bytes > most_bytes) throw emulator::Fault(launch.label + ": too much shared memory");
    launch.team_size = shape.size;
    launch.resident_teams = info.resident_teams(shape, bytes);
    emulator::run(launch, schedule, kernel);
    launches.push_back(std::move(launch));
  }
};

/// The barriers of these two tell the emulator where they are called from.
struct EmulatedWarp : detail::CudaWarp {
  static void barrier(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    emulator::warp_barrier(emulator::all_lanes, file, line);
  }
};

template <int Size, int PerMultiprocessor>
struct EmulatedTeam : detail::ThreadBlock<Size, detail::CudaWarp> {
  using Warp = EmulatedWarp;
  static constexpr detail::TeamShape shape{Size, PerMultiprocessor};
  static constexpr bool has_forward_progress = true;
  static constexpr bool has_dynamic_memory = true;

  static void barrier(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    emulator::team_barrier(false, file, line);
  }

  template <class Exec, class Kernel>
  static void launch(const Exec& /*exec*/, const char* label, int teams, const Kernel& kernel) {
    using Shared = typename Kernel::Shared;
    constexpr detail::index_t most_static_bytes = 48 << 10;
    run<Kernel>(label, teams, sizeof(Shared), most_static_bytes, [&](std::byte* memory) {
      kernel(EmulatedTeam{}, *reinterpret_cast<Shared*>(memory));
    });
  }

  template <class Exec, class Kernel>
  static void launch_with_memory(const Exec& /*exec*/, const char* label, int teams,
                                 detail::index_t bytes, const Kernel& kernel) {
    run<Kernel>(label, teams, bytes, EmulatedGpu::current->info.largest_team_memory(),
                [&](std::byte* memory) { kernel(EmulatedTeam{}, memory); });
  }

 private:
  template <class Kernel>
  static void run(const char* label, int teams, std::size_t bytes, detail::index_t most_bytes,
                  const emulator::Kernel& kernel) {
    EmulatedGpu::current->run(
        {.label = label, .kernel_type = typeid(Kernel).name(), .teams = teams, .bytes = bytes},
        shape, most_bytes, kernel);
  }
};

}  // namespace test

template <>
struct winnow::detail::Backend<Kokkos::DefaultHostExecutionSpace> {
  template <int Size, int PerMultiprocessor>
  using Team = test::EmulatedTeam<Size, PerMultiprocessor>;

  static DeviceInfo info(const Kokkos::DefaultHostExecutionSpace& /*exec*/) {
    return test::EmulatedGpu::current->info;
  }
};
