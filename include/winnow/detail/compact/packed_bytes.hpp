// The built-in predicates on four bytes in one word. Each result is in the top bit of its byte.
#pragma once

#include <winnow/detail/source/thresholds.hpp>

namespace winnow::detail {

inline constexpr std::uint32_t byte_ones = 0x01010101U;
inline constexpr std::uint32_t byte_tops = 0x80808080U;

/// An unsigned byte is above another if adding the other's complement carries out.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t bytes_above(std::uint32_t left, std::uint32_t right) {
  const std::uint32_t low_carries = (left & ~byte_tops) + (~right & ~byte_tops);
  return (left & ~right) | ((left | ~right) & low_carries);
}

KOKKOS_FORCEINLINE_FUNCTION std::uint32_t test_packed(Nonzero /*test*/, std::uint32_t bytes) {
  return bytes_above(bytes, 0);
}

template <Relation R, class T>
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t test_packed(const BoundThreshold<R, T>& test,
                                                      std::uint32_t bytes) {
  constexpr std::uint32_t to_unsigned = std::is_signed_v<T> ? byte_tops : 0;
  const std::uint32_t values = bytes ^ to_unsigned;
  const std::uint32_t limits = (static_cast<std::uint8_t>(test.limit) * byte_ones) ^ to_unsigned;
  const std::uint32_t beyond = R == Relation::greater || R == Relation::at_most
                                   ? bytes_above(values, limits)
                                   : bytes_above(limits, values);
  const std::uint32_t passes_strict = beyond | (test.outside ? byte_tops : 0);
  return BoundThreshold<R, T>::strict ? passes_strict : ~passes_strict;
}

template <class First, class Second>
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t test_packed(const Both<First, Second>& test,
                                                      std::uint32_t bytes) {
  return test_packed(test.first, bytes) & test_packed(test.second, bytes);
}

template <class Test>
concept TestsPackedBytes = requires(const Test& test) {
  detail::test_packed(test.predicate, 0U);
};

/// Shifts the four results in below `bits`. The product gathers them in its top four bits.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t append_top_bits(std::uint32_t bits,
                                                          std::uint32_t results) {
  return bits << 4U | ((results & byte_tops) * 0x00204081U) >> 28U;
}

}  // namespace winnow::detail
