// A warp of 32 CUDA threads. SingleLane documents the interface.
#pragma once

#include <winnow/backend/single_lane.hpp>

namespace winnow::detail {

struct CudaWarp {
  static constexpr int lanes = 32;
  static constexpr unsigned all_lanes = ~0U;

  // Kokkos lays a team out along y.
  __device__ __forceinline__ static int lane() { return static_cast<int>(threadIdx.y % lanes); }

  __device__ __forceinline__ static void barrier() { __syncwarp(); }

  __device__ __forceinline__ static bool any(bool flag) { return __any_sync(all_lanes, flag) != 0; }

  __device__ __forceinline__ static std::uint32_t ballot(bool flag) {
    return __ballot_sync(all_lanes, flag);
  }

  template <class T>
  __device__ __forceinline__ static T shuffle(T value, int from) {
    return __shfl_sync(all_lanes, value, from);
  }

  template <class T>
  __device__ __forceinline__ static Prefix<T> scan(T value) {
    T sum = value;
    WINNOW_UNROLL
    for (int distance = 1; distance < lanes; distance *= 2) {
      const T earlier = __shfl_up_sync(all_lanes, sum, distance);
      if (lane() >= distance) sum += earlier;
    }
    return {sum - value, shuffle(sum, lanes - 1)};
  }

  /// The 32 / Group neighbouring lanes that share a word each hold one field of it, for as many
  /// words. Transposing that square of fields gives each of them one whole word.
  template <int Group>
  __device__ __forceinline__ static std::uint32_t to_item_order(std::uint32_t bits) {
    constexpr int fields = word_bits / Group;
    WINNOW_UNROLL
    for (int distance = fields / 2; distance > 0; distance /= 2) {
      const int shift = distance * Group;
      const std::uint32_t even_fields = ~0U / ((1U << shift) + 1U);
      const bool upper = (lane() & distance) != 0;
      const std::uint32_t other = __shfl_xor_sync(all_lanes, bits, distance);
      const std::uint32_t rotated = __funnelshift_l(other, other, upper ? -shift : shift);
      const std::uint32_t kept = upper ? ~even_fields : even_fields;
      bits = (bits & kept) | (rotated & ~kept);
    }
    if constexpr (Group == 1) {
      return bits;
    } else {
      return shuffle(bits, lane() % Group * fields + lane() / Group);
    }
  }
};

}  // namespace winnow::detail
