// Runs checks on the emulated GPU under several seeds, and tells which kernels they launched.
#pragma once

#include "emulated_backend.hpp"

#include "support.hpp"
#include "tuning_support.hpp"

#include <charconv>
#include <cstdlib>

namespace test {

/// Two multiprocessors and little cache, so that small inputs reach every strategy.
constexpr detail::DeviceInfo small_gpu(Index shared_kib = 96) {
  return {.kind = detail::DeviceKind::native_gpu,
          .multiprocessors = 2,
          .threads_per_multiprocessor = 1536,
          .lanes = emulator::lanes,
          .shared_bytes = shared_kib << 10,
          .most_team_bytes = shared_kib << 10,
          .cache_bytes = 256 << 10,
          .has_forward_progress = true};
}

/// Kernels by their labels, without "winnow::". Those that Kokkos ran have only a label.
struct Kernels {
  std::vector<emulator::Launch> launches;

  Index count(const std::string& label) const {
    return std::ranges::count(launches, "winnow::" + label, &emulator::Launch::label);
  }
  bool has(const std::string& label) const { return count(label) > 0; }

  const emulator::Launch& first(const std::string& label) const {
    CAPTURE(label);
    REQUIRE(has(label));
    return *std::ranges::find(launches, "winnow::" + label, &emulator::Launch::label);
  }

  bool passed_barrier_in(std::string_view file) const {
    for (const emulator::Launch& launch : launches) {
      for (const emulator::Barrier& barrier : launch.barriers) {
        if (barrier.file.ends_with(file)) return true;
      }
    }
    return false;
  }
};

/// What WINNOW_SKIP_BARRIER names, as in `sieve.hpp:220`.
inline emulator::Barrier barrier_from_environment() {
  const char* name = std::getenv("WINNOW_SKIP_BARRIER");
  if (name == nullptr) return {};
  const std::string_view text = name;
  const std::size_t colon = text.rfind(':');
  emulator::Barrier barrier{text.substr(0, colon)};
  std::from_chars(name + (colon + 1), name + text.size(), barrier.line);
  REQUIRE(barrier.line > 0);
  return barrier;
}

inline detail::Tuning without_storing(detail::Tuning tuning) {
  tuning.costs = never_storing;
  return tuning;
}

struct Emulation {
  detail::DeviceInfo device = small_gpu();
  detail::Tuning tuning = without_storing(detail::default_tuning(device));
  emulator::Barrier skipped = barrier_from_environment();

  Kernels run_once(unsigned seed, const std::function<void()>& calls) const {
    CAPTURE(seed);
    EmulatedGpu gpu{device, emulator::Schedule(seed, skipped)};
    const Installed installed(gpu);
    const detail::ScopedTuning forced(tuning);
    calls();
    return {std::move(gpu.launches)};
  }

  /// Runs `checks` under as many seeds as WINNOW_SEEDS says, and returns the kernels of the last.
  Kernels run(const std::function<void()>& checks) const {
    const char* wanted = std::getenv("WINNOW_SEEDS");
    const int seeds = wanted == nullptr ? 4 : std::stoi(wanted);
    for (int seed = 1; seed < seeds; ++seed) run_once(seed, checks);
    return run_once(seeds, checks);
  }

 private:
  struct Installed {
    explicit Installed(EmulatedGpu& gpu) {
      EmulatedGpu::current = &gpu;
      Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
          [](const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
            EmulatedGpu::current->launches.push_back({label});
          });
    }
    ~Installed() {
      Kokkos::Tools::Experimental::set_begin_parallel_for_callback(nullptr);
      EmulatedGpu::current = nullptr;
    }
  };
};

using UserTeam = EmulatedTeam<128, 4>;

/// Runs `kernel(team, memory)` as a kernel of the user's.
template <class Kernel>
void in_teams(int teams, Index bytes, const Kernel& kernel) {
  UserTeam::launch_with_memory(Host(), "user", teams, bytes, kernel);
}

/// A user's `parallel_for`, with a thread for each index.
template <class Body>
void in_warps(Index n, const Body& body) {
  const auto teams = static_cast<int>(detail::ceil_div(n, UserTeam::size));
  in_teams(teams, 0, [&](const UserTeam& team, std::byte* /*memory*/) {
    const Index i = Index{team.index()} * UserTeam::size + team.rank();
    if (i < n) body(i);
  });
}

}  // namespace test
