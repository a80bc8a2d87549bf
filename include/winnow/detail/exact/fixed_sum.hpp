// Fixed-point sums: each value becomes a whole number of units, and their sum is rounded once.
#pragma once

#include <winnow/core/operators.hpp>
#include <winnow/detail/exact/long_sum.hpp>

namespace winnow::detail {

/// Throws `std::invalid_argument` in the name of `call` unless `fixed_point` made it.
double resolution_of(const char* call, FixedPoint op);

/// Zero for any other operator.
template <class Op>
double resolution_of(const char* /*call*/, Op /*op*/) {
  return 0;
}

/// Whether the magnitude is below `limit`. It looks at the bits, so that no compiler flag can drop
/// the test for a NaN.
KOKKOS_FORCEINLINE_FUNCTION bool is_within(double number, double limit) {
  return to_bits(number) << 1U < to_bits(limit) << 1U;
}

/// Turns the values of a fixed-point sum into the terms of an exact one, all in its first block.
struct FixedTerms {
  template <class T>
  static constexpr int count = 1;

  double per_unit;  ///< the inverse of the resolution
  Overflows overflows;

  /// A value that does not fit is noted, and becomes zero.
  template <Number T>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t units_of(T value, bool is_noted = true) const {
    const double units = convert<double>(value) * per_unit;
    if (is_within(units, 0x1p63)) [[likely]]
      return nearest_integer(units);
    if (is_noted) overflows.note();
    return 0;
  }

  template <Number T>
  KOKKOS_FORCEINLINE_FUNCTION Term operator()(T value, int /*which*/, bool is_valid) const {
    const std::int64_t units = units_of(value, is_valid);
    return {0, {static_cast<std::uint64_t>(units), units < 0 ? highest<std::uint64_t> : 0}};
  }
};

/// A whole number of `low` + 2^64 `wraps` units.
struct FixedSum {
  /// The parts of a LongSum that up to 2^62 terms from FixedTerms can reach.
  static constexpr int first_part = Blocks::middle * (Blocks::binades / word_bits);
  static constexpr int part_count = 4;

  std::int64_t low = 0;
  std::int64_t wraps = 0;

  /// What adding `value` to `old` adds to the wraps.
  KOKKOS_FORCEINLINE_FUNCTION static int wrap_of(std::int64_t old, std::int64_t value) {
    const std::int64_t sum = Sum::combine(old, value);
    return ((sum ^ old) & (sum ^ value)) >= 0 ? 0 : value < 0 ? -1 : 1;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(std::int64_t value) {
    wraps += wrap_of(low, value);
    low = Sum::combine(low, value);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_zero() const { return low == 0 && wraps == 0; }

  /// Of a sum whose terms came from FixedTerms.
  KOKKOS_FUNCTION static FixedSum of(const LongSum& terms) {
    FixedSum sum;
    terms.for_each_part([&](int part, std::int32_t amount) {
      const std::int64_t scaled =
          (part - first_part) % 2 == 0 ? amount : amount * (std::int64_t{1} << word_bits);
      if (part - first_part < 2) {
        sum.add(scaled);
      } else {
        sum.wraps += scaled;
      }
    });
    return sum;
  }

  /// A sum that does not fit 64 bits is added too, and noted.
  template <RealNumber Real>
  KOKKOS_FORCEINLINE_FUNCTION void add_into(Real& entry, double resolution,
                                            Overflows overflows) const {
    if (is_zero()) return;
    if (wraps != 0) overflows.note();
    const double units = static_cast<double>(wraps) * 0x1p64 + static_cast<double>(low);
    entry = convert<Real>(widened(entry) + unfused_product(units, resolution));
  }
};

}  // namespace winnow::detail
