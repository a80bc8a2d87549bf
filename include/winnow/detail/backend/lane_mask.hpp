// A set of the lanes of one warp.
#pragma once

#include <winnow/detail/backend/intrinsics.hpp>

namespace winnow::detail {

class LaneMask {
 public:
  /// Lane l is bit l.
  using Bits = std::uint32_t;

  KOKKOS_FORCEINLINE_FUNCTION explicit LaneMask(Bits bits) : bits_(bits) {}

  KOKKOS_FORCEINLINE_FUNCTION static LaneMask before(int lane) { return LaneMask(low_bits(lane)); }
  KOKKOS_FORCEINLINE_FUNCTION static LaneMask after(int lane) {
    return LaneMask(~low_bits(lane + 1));
  }
  KOKKOS_FORCEINLINE_FUNCTION static LaneMask only(int lane) { return LaneMask(1U << lane); }

  KOKKOS_FORCEINLINE_FUNCTION LaneMask operator|(LaneMask other) const {
    return LaneMask(bits_ | other.bits_);
  }
  KOKKOS_FORCEINLINE_FUNCTION LaneMask operator&(LaneMask other) const {
    return LaneMask(bits_ & other.bits_);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool any() const { return bits_ != 0; }
  KOKKOS_FORCEINLINE_FUNCTION int count() const { return popcount(bits_); }

  /// These two need a set that is not empty.
  KOKKOS_FORCEINLINE_FUNCTION int first() const { return lowest_bit(bits_); }
  KOKKOS_FORCEINLINE_FUNCTION int last() const { return highest_bit_of_word(bits_); }

  KOKKOS_FORCEINLINE_FUNCTION void drop_first() { bits_ &= bits_ - 1; }
  KOKKOS_FORCEINLINE_FUNCTION void drop(int lane) { bits_ &= ~(1U << lane); }

  /// The number of consecutive members from `lane` on. The last lane must not be a member.
  KOKKOS_FORCEINLINE_FUNCTION int run_from(int lane) const { return lowest_bit(~(bits_ >> lane)); }

  KOKKOS_FORCEINLINE_FUNCTION bool has_lane_before(int lane) const {
    return (((bits_ << 1U) >> lane) & 1U) != 0;
  }

 private:
  Bits bits_;
};

}  // namespace winnow::detail
