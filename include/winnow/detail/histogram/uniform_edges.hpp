// The edges of a uniform axis, in the forms that its binner takes into a kernel.
#pragma once

#include <winnow/core/axes.hpp>

namespace winnow::detail {

/// NumPy's edges, for items of a floating-point type or bounds of ordinary size.
struct RealEdges {
  double start;
  double width;
  Bounds bounds;  ///< rounded to `float` if the edges are
  bool as_floats;

  /// Edge `at`, before any rounding to `float`.
  KOKKOS_FORCEINLINE_FUNCTION double operator()(int at) const {
    return unfused_product(at, width) + start;
  }
};

/// The edges as doubles, or for `float` items as floats, if the bounds are in the range of `float`.
RealEdges real_edges(const UniformBins& axis, bool for_floats);

/// Throws `std::invalid_argument` in the name of `call` if two of the axis's `edges` are equal.
void require_widths(const char* call, const UniformBins& axis, const RealEdges& edges);

/// The least integer of each bin between two integer bounds, modulo 2^64. The range can be wider
/// than any one type, so only the edges after `first_bin` and up to `last_bin` are of use.
struct WholeEdges {
  /// A division would cost every kernel registers, so the width of a bin is in fixed point, with
  /// two digits of this many bits after the point. All bins together then fall short by less than
  /// 2^-32, and an edge that is no integer is at least 2^-30 above one.
  static constexpr int digit_bits = 31;

  bool exist = false;  ///< if not, the axis has NumPy's edges
  int first_bin = 0;
  int last_bin = 0;
  std::uint64_t start = 0;
  std::uint64_t width = 0;
  std::uint32_t first_digit = 0;
  std::uint32_t second_digit = 0;

  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t operator()(int at) const {
    const std::uint64_t steps = static_cast<std::uint32_t>(at);
    return start + steps * width + carry(steps * first_digit + carry(steps * second_digit));
  }

  /// Drops a digit, rounding up.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t carry(std::uint64_t digits) {
    return (digits + low_bits(digit_bits)) >> digit_bits;
  }
};

/// The edges that matter for items from `least` to `greatest`.
WholeEdges whole_edges(const UniformBins& axis, Bound least, Bound greatest);

}  // namespace winnow::detail
