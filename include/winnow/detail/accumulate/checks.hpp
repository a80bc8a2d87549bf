// What an accumulation asks of its target, bins and values, and how it reports bad bins.
#pragma once

#include <winnow/core/operators.hpp>
#include <winnow/detail/arguments/bad_bins.hpp>

namespace winnow::detail {

/// Checks a target under Op, and that it overlaps none of `others`.
template <class Op, class Exec, AnyView View, class... Others>
void check_target(const Call<Exec>& call, const View& target, const Others&... others) {
  static_assert(Op::template accepts<item_t<View>>,
                "winnow: this operator does not suit the target's type");
  static_assert(view_rank<View> == 1 || view_rank<View> == 2, "winnow: a target needs rank 1 or 2");
  call.template check_output<view_rank<View>>(target, others...);
}

template <class Bin>
KOKKOS_FORCEINLINE_FUNCTION auto to_bin(const Bin& bin) {
  static_assert(!std::floating_point<Bin>, "winnow: a bin must be an integer");
  return static_cast<std::conditional_t<std::integral<Bin>, Bin, index_t>>(bin);
}

/// `value` as a target of T takes it. A sum keeps its precision until the end; the other operators
/// pick one of the values.
template <class T, class Op, class Value>
KOKKOS_FORCEINLINE_FUNCTION auto taken_by(const Value& value) {
  static_assert(is_complex<T> || !is_complex<Value>,
                "winnow: a real target cannot take complex values");
  static_assert(std::floating_point<real_t<T>> || !std::floating_point<Value>,
                "winnow: an integer target cannot take floating-point values");
  if constexpr (is_complex<Value> || (std::same_as<Op, Sum> && Number<Value>)) {
    return value;
  } else if constexpr (IndexNumber<T> && IndexNumber<Value> &&
                       (std::same_as<Op, Min> || std::same_as<Op, Max>)) {
    // A value that wrapped around could win.
    const auto narrowed = static_cast<T>(value);
    const bool fits = static_cast<Value>(narrowed) == value && (narrowed > 0) == (value > 0);
    return fits ? narrowed : value > 0 ? T{highest<T>} : T{lowest<T>};
  } else {
    return static_cast<
        std::conditional_t<std::same_as<Op, Sum>, typename Op::template Total<real_t<T>>, T>>(
        value);
  }
}

/// Runs `enqueue(report)` for a call that waits, and throws if a bin of `target` did not exist or
/// has wrapped around.
template <class Exec, AnyView View, class Enqueue>
void report_errors(const Call<Exec>& call, const Exec& exec, const View& target,
                   Enqueue&& enqueue) {
  const auto context = [&] { return "of " + describe(target) + "; all other items arrived"; };
  const index_t columns = view_rank<View> == 2 ? static_cast<index_t>(target.extent(1)) : no_index;
  throw_on_errors(call, exec, static_cast<index_t>(target.extent(0)), context, enqueue, columns);
}

/// Runs `enqueue(report)` for a call that only enqueues.
template <class Exec, AnyView View, class Enqueue, AnyView Rejected>
void report_errors(const Call<Exec>& /*call*/, const Exec& /*exec*/, const View& /*target*/,
                   Enqueue&& enqueue, const Rejected& rejected) {
  enqueue(
      ErrorReport{IndexArray(rejected), nullptr, IndexArray(rejected), most_countable<Rejected>});
}

}  // namespace winnow::detail
