// A warp of 32 CUDA threads.
#pragma once

#include <winnow/detail/backend/groups.hpp>

namespace winnow::detail {

struct CudaWarp {
  static constexpr int lanes = 32;
  static constexpr unsigned all_lanes = ~0U;

  // Kokkos lays a team out along y.
  __device__ __forceinline__ static int lane() { return static_cast<int>(threadIdx.y % lanes); }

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
  __device__ __forceinline__ static Prefix<T> scan(T value) {
    T sum = value;
    WINNOW_UNROLL
    for (int distance = 1; distance < lanes; distance *= 2) {
      const T earlier = __shfl_up_sync(all_lanes, sum, distance);
      if (lane() >= distance) sum += earlier;
    }
    return {sum - value, shuffle(sum, lanes - 1)};
  }

  __device__ __forceinline__ static int sum(int value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(all_lanes, value);
#else
    return scan(value).total;
#endif
  }

  __device__ __forceinline__ static std::uint32_t least(std::uint32_t value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_min_sync(all_lanes, value);
#else
    for (int bit = 1; bit < lanes; bit *= 2) value = min(value, shuffle(value, lane() ^ bit));
    return value;
#endif
  }

  __device__ __forceinline__ static std::uint64_t least(std::uint64_t value) {
    const auto own_high = static_cast<std::uint32_t>(value >> word_bits);
    const std::uint32_t high = least(own_high);
    const std::uint32_t low = least(own_high == high ? static_cast<std::uint32_t>(value) : ~0U);
    return std::uint64_t{high} << word_bits | low;
  }

  template <class T>
  __device__ __forceinline__ static T fetch_add(T* address, T value) {
    return shared_fetch_add(address, value);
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
