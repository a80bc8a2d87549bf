// The differences between Kokkos 3.4, 4 and 5 that concern no particular back end.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace winnow::detail {

/// Whether a reducer's `join` must take volatile references.
inline constexpr bool joins_volatile = KOKKOS_VERSION < 30700;

/// Waits for `exec`, and for no other instance.
template <class Exec>
void wait_for(const Exec& exec) {
#if KOKKOS_VERSION >= 30600
  exec.fence("winnow::wait_for_result");
#else
  exec.fence();
#endif
}

/// `View::rank` is an enumerator in Kokkos 3 and an integral constant later.
template <class View>
inline constexpr int view_rank = static_cast<int>(View::traits::rank);

}  // namespace winnow::detail
