// The threads that happen to reach one line together, in any kind of kernel and however divergent.
#pragma once

#include <winnow/detail/backend/single_lane.hpp>

#include <atomic>
#include <thread>

namespace winnow::detail {

#if defined(WINNOW_CUDA_CODE)

/// Those lanes of a warp that are active and pass the same `key`.
class ActiveLanes {
 public:
  __device__ __forceinline__ explicit ActiveLanes(const void* key)
      : members_(__match_any_sync(__activemask(), reinterpret_cast<std::uintptr_t>(key))) {
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(earlier_));
  }

  __device__ __forceinline__ int rank() const { return popcount(members_ & earlier_); }
  __device__ __forceinline__ int size() const { return popcount(members_); }
  __device__ __forceinline__ void barrier() const { __syncwarp(members_); }

  template <class T>
  __device__ __forceinline__ T from_first(T value) const {
    return __shfl_sync(members_, value, lowest_bit(members_));
  }

  /// The members are not neighbours, so the sums are built one binary digit at a time.
  __device__ __forceinline__ Prefix<index_t> scan(index_t value) const {
    Prefix<index_t> sums{0, 0};
    for (int digit = 0; __any_sync(members_, value >> digit != 0); ++digit) {
      const std::uint32_t ones = __ballot_sync(members_, ((value >> digit) & 1) != 0);
      sums.before += index_t{popcount(ones & earlier_)} << digit;
      sums.total += index_t{popcount(ones)} << digit;
    }
    return sums;
  }

  /// A number that few other warps have at the same time.
  __device__ __forceinline__ static unsigned seat() {
    constexpr unsigned warps_per_unit = 64;
    unsigned unit = 0;
    unsigned warp = 0;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(unit));
    asm volatile("mov.u32 %0, %%warpid;" : "=r"(warp));
    return unit * warps_per_unit + warp;
  }

 private:
  std::uint32_t members_;
  std::uint32_t earlier_;
};

#else

/// Without warps, a thread is alone.
class ActiveLanes {
 public:
  KOKKOS_FUNCTION explicit ActiveLanes(const void* /*key*/) {}

  KOKKOS_FUNCTION static int rank() { return 0; }
  KOKKOS_FUNCTION static int size() { return 1; }
  KOKKOS_FUNCTION static void barrier() {}

  template <class T>
  KOKKOS_FUNCTION static T from_first(T value) {
    return value;
  }

  KOKKOS_FUNCTION static Prefix<index_t> scan(index_t value) { return {0, value}; }

  KOKKOS_FUNCTION static unsigned seat() {
#if defined(WINNOW_DEVICE_CODE)
    return 0;
#else
    static std::atomic<unsigned> seats_taken{0};
    thread_local const unsigned own = seats_taken++;
    return own;
#endif
  }
};

#endif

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
  asm volatile("st.release.gpu.s32 [%0], %1;" : : "l"(address), "r"(value) : "memory");
#else
  Kokkos::memory_fence();
  store_relaxed(address, value);
#endif
}

}  // namespace winnow::detail
