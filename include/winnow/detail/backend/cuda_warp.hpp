// A warp of 32 CUDA threads.
#pragma once

#include <winnow/detail/backend/shuffling_warp.hpp>

namespace winnow::detail {

struct CudaWarp : ShufflingWarp<CudaWarp> {
  static constexpr unsigned all_lanes = ~0U;

  __device__ __forceinline__ static void barrier() { __syncwarp(); }

  __device__ __forceinline__ static bool any(bool flag) { return __any_sync(all_lanes, flag) != 0; }

  __device__ __forceinline__ static LaneMask ballot(bool flag) {
    return LaneMask(__ballot_sync(all_lanes, flag));
  }

  /// The match instruction slows down with the number of different values; votes do not.
  __device__ __forceinline__ static LaneMask match(std::uint32_t value, int bits) {
    using ptx::same_bit;
    std::uint32_t peers = same_bit<0>(value) & same_bit<1>(value) & same_bit<2>(value) &
                          same_bit<3>(value) & same_bit<4>(value);
    if (bits <= 5) return LaneMask(peers);
    peers &= same_bit<5>(value) & same_bit<6>(value);
    return LaneMask(bits <= 7 ? peers : peers & same_bit<7>(value));
  }

  template <class T>
  __device__ __forceinline__ static T shuffle(T value, int from) {
    return __shfl_sync(all_lanes, value, from);
  }

  template <class T>
  __device__ __forceinline__ static T shuffle_up(T value, int distance) {
    return __shfl_up_sync(all_lanes, value, distance);
  }

  template <class T>
  __device__ __forceinline__ static T shuffle_xor(T value, int bits) {
    return __shfl_xor_sync(all_lanes, value, bits);
  }

#if __CUDA_ARCH__ >= 800
  using ShufflingWarp::least;
  __device__ __forceinline__ static std::uint32_t least(std::uint32_t value) {
    return __reduce_min_sync(all_lanes, value);
  }

  __device__ __forceinline__ static int sum(int value) {
    return __reduce_add_sync(all_lanes, value);
  }
#endif
};

}  // namespace winnow::detail
