// Words that one thread at a time may hold.
#pragma once

#include <winnow/detail/backend/intrinsics.hpp>

#include <thread>

namespace winnow::detail {

/// Takes what `release_word` left at `address`, and leaves `replacement`.
KOKKOS_FORCEINLINE_FUNCTION int take_word(int* address, int replacement) {
#if defined(WINNOW_HOST_CODE)
  return __atomic_exchange_n(address, replacement, __ATOMIC_ACQUIRE);
#else
  return Kokkos::atomic_exchange(address, replacement);
#endif
}

/// After `take_word`, makes visible what was written before the word's release.
KOKKOS_FORCEINLINE_FUNCTION void acquire_taken() {
#if !defined(WINNOW_HOST_CODE)
  Kokkos::memory_fence();
#endif
}

/// Takes a lock that `release_word(address, 0)` gives back. Only for CPU threads.
KOKKOS_FORCEINLINE_FUNCTION void take_lock([[maybe_unused]] int* address) {
#if !defined(WINNOW_DEVICE_CODE)
  // A lock is held for less time than yielding takes, unless its holder has lost its core.
  constexpr unsigned spins_per_yield = 1 << 15;
  for (unsigned spins = 1; load_relaxed(address) != 0 || take_word(address, 1) != 0; ++spins) {
    if (spins % spins_per_yield == 0) std::this_thread::yield();
  }
  acquire_taken();
#endif
}

KOKKOS_FORCEINLINE_FUNCTION void release_word(int* address, int value) {
#if defined(WINNOW_HOST_CODE)
  __atomic_store_n(address, value, __ATOMIC_RELEASE);
#elif defined(WINNOW_CUDA_CODE)
  ptx::store_release(address, value);
#else
  Kokkos::memory_fence();
  store_relaxed(address, value);
#endif
}

}  // namespace winnow::detail
