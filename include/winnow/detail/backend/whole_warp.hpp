// Savings that are made when all lanes of a warp happen to reach a line together, in any kind of
// kernel. Otherwise, and without warps, each lane does the plain thing.
#pragma once

#include <winnow/detail/backend/intrinsics.hpp>

namespace winnow::detail {

#if defined(WINNOW_CUDA_CODE)

__device__ __forceinline__ unsigned own_lane() {
  unsigned lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

template <class T>
__device__ __forceinline__ T from_later_lane(const T& value, int distance) {
  struct {
    std::uint32_t at[sizeof(T) / sizeof(std::uint32_t)];
  } words;
  memcpy(&words, &value, sizeof(T));
  WINNOW_UNROLL
  for (std::uint32_t& word : words.at) word = __shfl_down_sync(~0U, word, distance);
  return bit_cast<T>(words);
}

/// An atomic addition whose line outlasts streamed input in the cache, until it is next accessed
/// in the plain way.
__device__ __forceinline__ void add_and_keep(std::uint64_t* address, std::uint64_t amount) {
#if __CUDA_ARCH__ >= 800
  std::uint64_t policy = 0;
  asm("createpolicy.fractional.L2::evict_last.b64 %0, 1.0;" : "=l"(policy));
  asm volatile("red.global.add.L2::cache_hint.u64 [%0], %1, %2;"
               :
               : "l"(address), "l"(amount), "l"(policy)
               : "memory");
#else
  Kokkos::atomic_add(address, amount);
#endif
}

#endif

/// What a lane learns by comparing its key with that of the next lane.
struct Neighbours {
  bool repeats = false;  ///< this lane's key is the next one's
  bool any_repeats = false;
  bool have_runs = false;  ///< so many repeat that merging them pays
};

/// A key that is held must not be all ones.
KOKKOS_FORCEINLINE_FUNCTION Neighbours compare_neighbours([[maybe_unused]] bool holds,
                                                          [[maybe_unused]] std::uint32_t key) {
#if defined(WINNOW_CUDA_CODE)
  constexpr int least_merged = 12;
  if (__activemask() != ~0U) return {};
  const bool repeats = __shfl_sync(~0U, holds ? key : ~0U, own_lane() + 1) == key && holds;
  const std::uint32_t repeating = __ballot_sync(~0U, repeats);
  return {repeats, repeating != 0, popcount(repeating) >= least_merged};
#else
  return {};
#endif
}

/// Whether `flag` is set in any of the lanes that call this together.
KOKKOS_FORCEINLINE_FUNCTION bool holds_for_any(bool flag) {
#if defined(WINNOW_CUDA_CODE)
  return __any_sync(__activemask(), flag) != 0;
#else
  return flag;
#endif
}

/// Whether `flag` is set in three quarters of the lanes that call this together.
KOKKOS_FORCEINLINE_FUNCTION bool holds_for_most(bool flag) {
#if defined(WINNOW_CUDA_CODE)
  const unsigned active = __activemask();
  return 4 * popcount(__ballot_sync(active, flag)) >= 3 * popcount(active);
#else
  return flag;
#endif
}

/// If enough neighbouring lanes have equal keys, combines their values under Rule into the first of
/// them, and clears `holds` in the others. Returns whether this lane's key probably was the next's.
template <class Rule, class Key, class T>
KOKKOS_FORCEINLINE_FUNCTION bool merge_lanes([[maybe_unused]] bool& holds, [[maybe_unused]] Key key,
                                             [[maybe_unused]] T& value) {
#if defined(WINNOW_CUDA_CODE)
  const Neighbours neighbours = compare_neighbours(holds, static_cast<std::uint32_t>(key));
  if (!neighbours.have_runs) return neighbours.repeats;
  const bool joins = (sizeof(Key) == sizeof(std::uint32_t) || from_later_lane(key, 1) == key) &&
                     neighbours.repeats;
  const std::uint32_t joins_next = __ballot_sync(~0U, joins) & (~0U >> 1U);
  const int followers = lowest_bit(~(joins_next >> own_lane()));
  WINNOW_UNROLL
  for (int distance = 1; distance < word_bits; distance *= 2) {
    const T later = from_later_lane(value, distance);
    if (distance <= followers) value = Rule::combine(value, later);
  }
  holds = holds && (((joins_next << 1U) >> own_lane()) & 1U) == 0;
  return neighbours.repeats;
#else
  return false;
#endif
}

/// Atomically adds `digit(j, words[j])` to `address[j]` for j below 4, unless the word is zero. The
/// memory takes the four as one request if they come from one instruction, so lanes swap them
/// first.
template <class Digit>
KOKKOS_FORCEINLINE_FUNCTION void add_four(std::uint64_t* address, const std::uint32_t (&words)[4],
                                          const Digit& digit) {
#if defined(WINNOW_CUDA_CODE)
  if (__activemask() == ~0U) {
    const unsigned own = own_lane() % 4;
    WINNOW_DO_NOT_UNROLL
    for (int from = 0; from < 4; ++from) {
      std::uint32_t word = 0;
      WINNOW_UNROLL
      for (unsigned j = 0; j < 4; ++j) {
        const std::uint32_t passed = __shfl_sync(~0U, words[j], from, 4);
        if (j == own) word = passed;
      }
      const std::uintptr_t to =
          __shfl_sync(~0U, reinterpret_cast<std::uintptr_t>(address), from, 4);
      if (word != 0) add_and_keep(reinterpret_cast<std::uint64_t*>(to) + own, digit(own, word));
    }
    return;
  }
#endif
  WINNOW_UNROLL
  for (unsigned j = 0; j < 4; ++j) {
    if (words[j] != 0) Kokkos::atomic_add(address + j, digit(j, words[j]));
  }
}

}  // namespace winnow::detail
