// The caller's target as a row of real places, and the place of each bin in it.
#pragma once

#include <winnow/accumulate/operators.hpp>
#include <winnow/core/strays.hpp>

#include <numeric>

namespace winnow::detail {

/// The imaginary part of a complex entry is at the place after its real part.
struct Layout {
  index_t bins;
  index_t columns = 1;
  index_t bin_step = 1;
  index_t column_step = 0;
};

/// Places follow the order of memory. Those in the gaps of a strided View are never touched.
template <class T>
struct Target {
  Layout layout;
  Slots<T> places;
  Slots<T> more{};  ///< the places after those

  KOKKOS_FORCEINLINE_FUNCTION index_t size() const { return places.size + more.size; }
  KOKKOS_FORCEINLINE_FUNCTION T& operator[](index_t place) const {
    return place < places.size ? places[place] : more[place - places.size];
  }
};

/// For a View of rank 0 to 2.
template <AnyView View>
Target<real_t<item_t<View>>> target_of(const View& view) {
  constexpr index_t parts = Parts<item_t<View>>::count;
  index_t extents[] = {1, 1};
  index_t steps[] = {0, 0};
  if constexpr (view_rank < View >> 0) {
    for (int d = 0; d < view_rank<View>; ++d) {
      extents[d] = static_cast<index_t>(view.extent(d));
      if (extents[d] > 1) steps[d] = parts * static_cast<index_t>(view.stride(d));
    }
  }
  const index_t stride = parts > 1 ? 1 : max(std::gcd(steps[0], steps[1]), 1);
  const Layout layout{extents[0], extents[1], steps[0] / stride, steps[1] / stride};
  const index_t last =
      (layout.bins - 1) * layout.bin_step + (layout.columns - 1) * layout.column_step;
  return {layout,
          {reinterpret_cast<real_t<item_t<View>>*>(slots_of(view).data), stride,
           size_of(view) == 0 ? 0 : last + parts}};
}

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
  } else {
    return static_cast<
        std::conditional_t<std::same_as<Op, Sum>, typename Op::template Total<real_t<T>>, T>>(
        value);
  }
}

/// Runs `enqueue(report)` for a call that waits, and throws if a bin of `target` did not exist.
template <class Exec, AnyView View, class Enqueue>
void report_strays(const Call<Exec>& call, const Exec& exec, const View& target,
                   Enqueue&& enqueue) {
  const auto context = [&] {
    const std::string columns =
        view_rank<View> == 2 ? ", or a column outside [0, " + std::to_string(target.extent(1)) + ")"
                             : "";
    return "of " + describe(target) + columns + "; all other items arrived";
  };
  throw_on_strays(call, exec, static_cast<index_t>(target.extent(0)), context, enqueue);
}

/// Runs `enqueue(report)` for a call that only enqueues.
template <class Exec, AnyView View, class Enqueue, AnyView Rejected>
void report_strays(const Call<Exec>& /*call*/, const Exec& /*exec*/, const View& /*target*/,
                   Enqueue&& enqueue, const Rejected& rejected) {
  enqueue(StrayReport{IndexSlots(rejected), {}, most_countable<Rejected>});
}

}  // namespace winnow::detail
