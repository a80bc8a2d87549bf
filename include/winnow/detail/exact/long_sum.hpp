// One unrounded sum over the whole range of doubles, and its single rounding.
#pragma once

#include <winnow/detail/exact/blocks.hpp>
#include <winnow/detail/primitives/overflows.hpp>

namespace winnow::detail {

/// Plain data: sums from anywhere can be merged, in any order, before they are rounded.
class LongSum {
  static constexpr int digit_count = Blocks::finite * (Blocks::binades / word_bits) + Limbs::count;

 public:
  /// The parts of a sum are its digits, and then a count for each of Blocks::Special.
  static constexpr int part_count = digit_count + Blocks::not_a_number + 1;

  /// Leaves the digits alone, since most are never used.
  KOKKOS_FUNCTION LongSum() {}  // NOLINT(modernize-use-equals-default)

  KOKKOS_FUNCTION void add(int block, const Limbs& limbs) {
    if (block == Blocks::finite) {
      for (int j = 0; j <= Blocks::not_a_number; ++j) specials_ |= limbs.at[j] != 0 ? 1U << j : 0;
      return;
    }
    const int first = Blocks::height_of(block) * (Blocks::binades / word_bits);
    reach(first, first + Limbs::count + 1);
    for (int j = 0; j < Limbs::count; ++j) {
      digits_[first + j] += static_cast<std::uint32_t>(limbs.at[j]);
      digits_[first + j + 1] +=
          static_cast<std::int64_t>(Limbs::digit(j, limbs.at[j] >> word_bits));
    }
  }

  /// Up to 2^28 additions may go into one sum.
  template <Number T>
  KOKKOS_FUNCTION void add(T value) {
    for (int which = 0; which < term_count<T>; ++which) {
      const Term term = term_of(value, which);
      Limbs limbs{};
      ExactRule::add_to(limbs, term.wide);
      if (!ExactRule::is_identity(term.wide)) add(term.block, limbs);
    }
  }

  /// Calls `use(part, amount)` for each part that is not zero. Amounts have 32 bits and a sign of
  /// their own, so a negative sum has no more of them than a positive one.
  template <class Use>
  KOKKOS_FUNCTION void for_each_part(const Use& use) const {
    std::int64_t carry = 0;
    for (int at = first_; at < last_ || carry != 0; ++at) {
      if (at < last_) carry += digits_[at];
      const auto amount = static_cast<std::int32_t>(carry);
      if (amount != 0) use(at, amount);
      carry = (carry - amount) >> word_bits;
    }
    for (int j = 0; j <= Blocks::not_a_number; ++j) {
      if ((specials_ >> j & 1U) != 0) use(digit_count + j, 1);
    }
  }

  /// `amount` may be the total of one part over up to 2^31 sums.
  KOKKOS_FUNCTION void add_part(int part, std::int64_t amount) {
    if (amount == 0) return;
    if (part >= digit_count) {
      specials_ |= 1U << (part - digit_count);
    } else {
      reach(part, part + 1);
      digits_[part] += amount;
    }
  }

  KOKKOS_FUNCTION bool is_zero() const {
    std::int64_t carry = 0;
    for (int at = first_; at < last_; ++at) {
      carry += digits_[at];
      if (static_cast<std::uint32_t>(carry) != 0) return false;
      carry >>= word_bits;
    }
    return carry == 0 && specials_ == 0;
  }

  /// The nearest T, ties to even. A sum of zero gives +0.0. This uses the sum up.
  template <RealNumber T>
  KOKKOS_FUNCTION T round() {
    using Bits = bits_t<T>;
    constexpr int precision = Format<T>::digits;
    constexpr Bits sign_bit = Format<T>::sign_bit;
    constexpr Bits infinity = Format<T>::infinity;
    if (specials_ == 1U << Blocks::plus_infinity) return from_bits<T>(infinity);
    if (specials_ == 1U << Blocks::minus_infinity) return from_bits<T>(sign_bit | infinity);
    if (specials_ != 0) return from_bits<T>(Format<T>::quiet_nan);

    const Bits sign = make_positive() ? sign_bit : 0;
    if (last_ <= first_) return from_bits<T>(Bits{0});

    constexpr int subnormal_unit = unit_position + 1 - Format<T>::bias - Format<T>::fraction_bits;
    const int unit = max(end_position() - precision, subnormal_unit);
    const std::uint64_t with_half = bits_from(unit - 1);
    const bool rounds_up = with_half % 2 != 0 && (with_half % 4 == 3 || any_below(unit - 1));
    // The mantissa's leading bit, and any carry out of it, go into the exponent.
    const int exponent = min(unit - subnormal_unit, int{Format<T>::top_exponent});
    const std::uint64_t magnitude = (static_cast<std::uint64_t>(exponent) << (precision - 1)) +
                                    with_half / 2 + (rounds_up ? 1 : 0);
    return from_bits<T>(sign | static_cast<Bits>(min<std::uint64_t>(magnitude, infinity)));
  }

  /// Rounds into a floating-point entry. An integer one gets what `+=` would leave, and is noted if
  /// that has wrapped around. This uses the sum up.
  template <Number T>
  KOKKOS_FUNCTION void store(T& entry, [[maybe_unused]] Overflows overflows) {
    if constexpr (RealNumber<T>) {
      entry = round<T>();
    } else {
      const bool negative = make_positive();
      const std::uint64_t magnitude = bits_from(unit_position);
      entry = static_cast<T>(negative ? 0 - magnitude : magnitude);
      const std::uint64_t most = negative ? 0 - static_cast<std::uint64_t>(lowest<T>) : highest<T>;
      if (magnitude > most || end_position() > unit_position + 2 * word_bits) overflows.note();
    }
  }

  /// Adds an entry's old value, and stores the result there.
  template <Number T>
  KOKKOS_FUNCTION void add_into(T& entry, Overflows overflows) {
    add(entry);
    store(entry, overflows);
  }

 private:
  /// The position of the bit that is worth 1. Positions count bits from the lowest of digit 0.
  static constexpr int unit_position = Blocks::exponent_offset +
                                       std::numeric_limits<double>::max_exponent +
                                       std::numeric_limits<double>::digits - 2;

  KOKKOS_FUNCTION void reach(int first, int last) {
    if (first_ >= last_) first_ = last_ = first;
    while (first_ > first) digits_[--first_] = 0;
    while (last_ < last) digits_[last_++] = 0;
  }

  /// Leaves the magnitude in digits of 32 bits, and returns whether the sum was negative.
  KOKKOS_FUNCTION bool make_positive() {
    if (first_ >= last_) return false;
    reach(first_, last_ + 1);
    const auto carry_through = [&](int factor) {
      std::int64_t carry = 0;
      for (int at = first_; at < last_; ++at) {
        carry += factor * digits_[at];
        digits_[at] = static_cast<std::uint32_t>(carry);
        carry >>= word_bits;
      }
      return carry;
    };
    const bool negative = carry_through(1) < 0;
    if (negative) carry_through(-1);
    while (last_ > first_ && digits_[last_ - 1] == 0) --last_;
    return negative;
  }

  /// After `make_positive`: the position above the highest bit that is set.
  KOKKOS_FUNCTION int end_position() const {
    return last_ <= first_ ? 0 : (last_ - 1) * word_bits + bit_width(digits_[last_ - 1]);
  }

  KOKKOS_FUNCTION std::uint64_t digit(int at) const {
    return at >= first_ && at < last_ ? digits_[at] : 0;
  }

  KOKKOS_FUNCTION std::uint64_t bits_from(int position) const {
    const int at = position / word_bits;
    const int shift = position % word_bits;
    return digit(at) >> shift | (digit(at + 1) | digit(at + 2) << word_bits) << (word_bits - shift);
  }

  KOKKOS_FUNCTION bool any_below(int position) const {
    std::uint64_t bits = digit(position / word_bits) & low_bits(position % word_bits);
    for (int at = first_; at < position / word_bits; ++at) bits |= digit(at);
    return bits != 0;
  }

  std::int64_t digits_[digit_count];  ///< each worth 2^32 of the one before; valid in [first, last)
  int first_ = 0;
  int last_ = 0;
  std::uint32_t specials_ = 0;
};

}  // namespace winnow::detail
