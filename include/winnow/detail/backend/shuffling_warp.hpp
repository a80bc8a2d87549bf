// What 32 neighbouring threads of a block do together, given only their shuffles.
#pragma once

#include <winnow/detail/backend/groups.hpp>

namespace winnow::detail {

/// Warp has `barrier`, `shuffle`, `shuffle_up` and `shuffle_xor`, and may have faster forms of the
/// rest.
template <class Warp>
struct ShufflingWarp {
  static constexpr int lanes = 32;

  // Kokkos lays a team out along y.
  WINNOW_GPU_FUNCTION static int lane() { return static_cast<int>(threadIdx.y % lanes); }

  WINNOW_GPU_FUNCTION static bool any(bool flag) { return ballot(flag).any(); }

  WINNOW_GPU_FUNCTION static LaneMask ballot(bool flag) {
    std::uint32_t bits = flag ? 1U << lane() : 0U;
    WINNOW_UNROLL
    for (int bit = 1; bit < lanes; bit *= 2) bits |= Warp::shuffle_xor(bits, bit);
    return LaneMask(bits);
  }

  template <class T>
  WINNOW_GPU_FUNCTION static T from_lane(const T& value, int from) {
    return by_words(value, [=](std::uint32_t word) { return Warp::shuffle(word, from); });
  }

  /// After a transposition, lane b has bit b of every lane's value.
  WINNOW_GPU_FUNCTION static LaneMask match(std::uint32_t value, int bits) {
    const std::uint32_t plane = to_item_order<1>(value);
    std::uint32_t others = 0;
    for (int bit = 0; bit < bits; ++bit)
      others |= Warp::shuffle(plane, bit) ^ (0 - (value >> bit & 1U));
    return LaneMask(~others);
  }

  template <class T>
  WINNOW_GPU_FUNCTION static Prefix<T> scan(T value) {
    T sum = value;
    WINNOW_UNROLL
    for (int distance = 1; distance < lanes; distance *= 2) {
      const T earlier = Warp::shuffle_up(sum, distance);
      if (lane() >= distance) sum += earlier;
    }
    return {sum - value, Warp::shuffle(sum, lanes - 1)};
  }

  WINNOW_GPU_FUNCTION static int sum(int value) {
    WINNOW_UNROLL
    for (int bit = 1; bit < lanes; bit *= 2) value += Warp::shuffle_xor(value, bit);
    return value;
  }

  WINNOW_GPU_FUNCTION static std::uint32_t least(std::uint32_t value) {
    WINNOW_UNROLL
    for (int bit = 1; bit < lanes; bit *= 2) value = min(value, Warp::shuffle_xor(value, bit));
    return value;
  }

  WINNOW_GPU_FUNCTION static std::uint64_t least(std::uint64_t value) {
    const auto own_high = static_cast<std::uint32_t>(value >> word_bits);
    const std::uint32_t high = Warp::least(own_high);
    const std::uint32_t low =
        Warp::least(own_high == high ? static_cast<std::uint32_t>(value) : ~0U);
    return std::uint64_t{high} << word_bits | low;
  }

  template <class T>
  WINNOW_GPU_FUNCTION static T fetch_add(T* address, T value) {
    return shared_fetch_add(address, value);
  }

  /// The 32 / Group neighbouring lanes that share a word each hold one field of it, for as many
  /// words. Transposing that square of fields gives each of them one whole word.
  template <int Group>
  WINNOW_GPU_FUNCTION static std::uint32_t to_item_order(std::uint32_t bits) {
    constexpr int fields = word_bits / Group;
    WINNOW_UNROLL
    for (int distance = fields / 2; distance > 0; distance /= 2) {
      const int shift = distance * Group;
      const std::uint32_t even_fields = ~0U / ((1U << shift) + 1U);
      const bool upper = (lane() & distance) != 0;
      const std::uint32_t other = Warp::shuffle_xor(bits, distance);
      const std::uint32_t rotated = __funnelshift_l(other, other, upper ? -shift : shift);
      const std::uint32_t kept = upper ? ~even_fields : even_fields;
      bits = (bits & kept) | (rotated & ~kept);
    }
    if constexpr (Group == 1) {
      return bits;
    } else {
      return Warp::shuffle(bits, lane() % Group * fields + lane() / Group);
    }
  }
};

}  // namespace winnow::detail
