// What the examples share: made-up data, a stopwatch and the report.
#pragma once

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

using Exec = Kokkos::DefaultExecutionSpace;
using Index = std::int64_t;
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;
using Arguments = std::vector<std::string>;

/// A well-mixed number in [0, 1) that depends on `i` alone.
KOKKOS_INLINE_FUNCTION double noise(Index i) {
  auto bits = static_cast<std::uint64_t>(i + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 32U)) * 0xD6E8FEB86659FD93U;
  return static_cast<double>(static_cast<Index>((bits ^ (bits >> 32U)) >> 11U)) * 0x1p-53;
}

template <class View>
auto on_host(const View& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
}

/// The shortest of three runs.
template <class Work>
double milliseconds(const Work& work) {
  double best = 1e30;
  for (int run = 0; run < 3; ++run) {
    Kokkos::fence();
    const Kokkos::Timer timer;
    work();
    Kokkos::fence();
    best = std::min(best, 1e3 * timer.seconds());
  }
  return best;
}

/// Prints the outcome of the check, and returns the exit status.
inline int report(bool right) {
  std::printf("  %s\n", right ? "matches a plain loop" : "DIFFERS from a plain loop");
  return right ? 0 : 1;
}

inline int report(double winnow_ms, const char* usual_way, double usual_ms, bool right) {
  std::printf("  Winnow on %s: %.3f ms; %s: %.3f ms (%.1f times as long)\n", Exec::name(),
              winnow_ms, usual_way, usual_ms, usual_ms / winnow_ms);
  return report(right);
}

/// Runs `example` between the initialisation and the finalisation of Kokkos.
inline int run_example(int argc, char** argv, int (*example)(const Arguments&)) {
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    return example(Arguments(argv + 1, argv + argc));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
