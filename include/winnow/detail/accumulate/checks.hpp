// What an accumulation asks of its target, bins and values.
#pragma once

#include <winnow/core/operators.hpp>
#include <winnow/detail/arguments/call.hpp>

namespace winnow::detail {

/// The operator whose checks and conversions Op has.
template <class Op>
using operator_t = std::conditional_t<Repeatable<Op>, Sum, Op>;

/// Checks a target under Op, and that it overlaps none of `others`.
template <class Op, class Exec, AnyView View, class... Others>
void check_target(const Call<Exec>& call, const View& target, const Others&... others) {
  static_assert(Op::template accepts<item_t<View>>,
                "winnow: this operator does not suit the target's type");
  static_assert(view_rank<View> >= 1 && view_rank<View> <= 4,
                "winnow: a target needs a rank from 1 to 4");
  call.template check_output<view_rank<View>>(target, others...);
}

template <class Bin>
KOKKOS_FORCEINLINE_FUNCTION auto to_bin(const Bin& bin) {
  static_assert(!std::floating_point<widened_t<Bin>>,
                "winnow: a bin must be an integer or an enum");
  if constexpr (BinNumber<Bin>) {
    return bin_integer(bin);
  } else {
    return static_cast<index_t>(bin);
  }
}

/// `value` as a target of T takes it. A sum keeps its precision until the end; the other operators
/// pick one of the values.
template <class T, class Op, class Value>
KOKKOS_FORCEINLINE_FUNCTION auto taken_by(const Value& value) {
  static_assert(is_complex<T> || !is_complex<Value>,
                "winnow: a real target cannot take complex values");
  static_assert(RealNumber<real_t<T>> || !std::floating_point<widened_t<Value>>,
                "winnow: an integer target cannot take floating-point values");
  if constexpr (is_complex<Value> || (std::same_as<Op, Sum> && Number<Value>)) {
    return widened(value);
  } else if constexpr (IndexNumber<T> && IndexNumber<Value> &&
                       (std::same_as<Op, Min> || std::same_as<Op, Max>)) {
    // A value that wrapped around could win.
    const auto narrowed = static_cast<T>(value);
    const bool fits = static_cast<Value>(narrowed) == value && (narrowed > 0) == (value > 0);
    return fits ? narrowed : value > 0 ? T{highest<T>} : T{lowest<T>};
  } else {
    using Taken =
        std::conditional_t<std::same_as<Op, Sum>, typename Op::template Total<real_t<T>>, T>;
    return widened(convert<Taken>(value));
  }
}

}  // namespace winnow::detail
