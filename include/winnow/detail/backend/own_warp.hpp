// The warp of a thread in any kind of kernel, whose lanes may or may not have come to a line
// together. Without warps, `is_whole` is never true.
#pragma once

#include <winnow/detail/backend/single_lane.hpp>

namespace winnow::detail {

#if defined(WINNOW_CUDA_CODE)

struct OwnWarp {
  static constexpr int lanes = 32;

  __device__ __forceinline__ static int lane() { return static_cast<int>(ptx::lane()); }

  /// Whether `flag` is set in any of the lanes that are here.
  __device__ __forceinline__ static bool any_active(bool flag) {
    return __any_sync(__activemask(), flag) != 0;
  }

  /// Whether it is set in three quarters of them.
  __device__ __forceinline__ static bool most_active(bool flag) {
    const unsigned active = __activemask();
    return 4 * popcount(__ballot_sync(active, flag)) >= 3 * popcount(active);
  }

  /// Whether all lanes are here. Only then may they call the functions below, all together.
  __device__ __forceinline__ static bool is_whole() { return __activemask() == ~0U; }

  __device__ __forceinline__ static LaneMask ballot(bool flag) {
    return LaneMask(__ballot_sync(~0U, flag));
  }

  /// The value of lane `from`, counted around this lane's group of `width` neighbours.
  template <class T>
  __device__ __forceinline__ static T shuffle(T value, int from, int width = lanes) {
    return __shfl_sync(~0U, value, from, width);
  }

  /// The value, of any type, of the lane that is `distance` further on; past the last, its own.
  template <class T>
  __device__ __forceinline__ static T from_later_lane(const T& value, int distance) {
    return by_words(value,
                    [=](std::uint32_t word) { return __shfl_down_sync(~0U, word, distance); });
  }

  template <class T>
  __device__ __forceinline__ static T from_lane(const T& value, int from) {
    return by_words(value, [=](std::uint32_t word) { return shuffle(word, from); });
  }
};

#else

struct OwnWarp {
  static constexpr int lanes = 1;

  KOKKOS_FORCEINLINE_FUNCTION static int lane() { return 0; }
  KOKKOS_FORCEINLINE_FUNCTION static bool any_active(bool flag) { return flag; }
  KOKKOS_FORCEINLINE_FUNCTION static bool most_active(bool flag) { return flag; }
  KOKKOS_FORCEINLINE_FUNCTION static bool is_whole() { return false; }
  KOKKOS_FORCEINLINE_FUNCTION static LaneMask ballot(bool flag) { return SingleLane::ballot(flag); }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T shuffle(T value, int /*from*/, int /*width*/ = lanes) {
    return value;
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T from_later_lane(const T& value, int /*distance*/) {
    return value;
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T from_lane(const T& value, int /*from*/) {
    return value;
  }
};

#endif

}  // namespace winnow::detail
