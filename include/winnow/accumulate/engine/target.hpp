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

/// The memory of a View that is mostly gaps, whose places are numbered row by row instead.
struct Gaps {
  index_t parts = 0;  ///< zero if places follow the order of memory
  Layout in_memory{};
};

/// Any places in the gaps of a strided View are never touched.
template <class T>
struct Target {
  Layout layout;
  Slots<T> places;
  Slots<T> more{};  ///< the places after those
  Gaps gaps{};

  KOKKOS_FORCEINLINE_FUNCTION index_t size() const { return places.size + more.size; }
  bool is_one_row() const { return more.size == 0 && gaps.parts == 0; }

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](index_t place) const {
    if (place >= places.size) return more[place - places.size];
    if (gaps.parts == 0) return places[place];
    const index_t entry = place / gaps.parts;
    return places[entry / layout.columns * gaps.in_memory.bin_step +
                  entry % layout.columns * gaps.in_memory.column_step + place % gaps.parts];
  }
};

/// For a View of rank 0 to 2.
template <AnyView View>
Target<real_t<item_t<View>>> target_of(const View& view) {
  constexpr index_t parts = Parts<item_t<View>>::count;
  index_t extents[] = {1, 1};
  index_t steps[] = {0, 0};
  if constexpr (view_rank<View> != 0) {
    for (int d = 0; d < view_rank<View>; ++d) {
      extents[d] = static_cast<index_t>(view.extent(d));
      if (extents[d] > 1) steps[d] = parts * static_cast<index_t>(view.stride(d));
    }
  }
  const index_t stride = parts > 1 ? 1 : max(std::gcd(steps[0], steps[1]), 1);
  const Layout layout{extents[0], extents[1], steps[0] / stride, steps[1] / stride};
  const index_t last =
      (layout.bins - 1) * layout.bin_step + (layout.columns - 1) * layout.column_step;
  auto* data = reinterpret_cast<real_t<item_t<View>>*>(slots_of(view).data);
  const index_t count = size_of(view) * parts;
  if (count == 0 || last < 2 * count)
    return {layout, {data, stride, count == 0 ? 0 : last + parts}};
  return {{layout.bins, layout.columns, layout.columns * parts, parts},
          {data, stride, count},
          {},
          {parts, layout}};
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

/// Runs `enqueue(report)` for a call that waits, and throws if a bin of `target` did not exist.
template <class Exec, AnyView View, class Enqueue>
void report_strays(const Call<Exec>& call, const Exec& exec, const View& target,
                   Enqueue&& enqueue) {
  const auto context = [&] { return "of " + describe(target) + "; all other items arrived"; };
  const index_t columns = view_rank<View> == 2 ? static_cast<index_t>(target.extent(1)) : no_index;
  throw_on_strays(call, exec, static_cast<index_t>(target.extent(0)), context, enqueue, columns);
}

/// Runs `enqueue(report)` for a call that only enqueues.
template <class Exec, AnyView View, class Enqueue, AnyView Rejected>
void report_strays(const Call<Exec>& /*call*/, const Exec& /*exec*/, const View& /*target*/,
                   Enqueue&& enqueue, const Rejected& rejected) {
  enqueue(StrayReport{IndexSlots(rejected), {}, most_countable<Rejected>});
}

}  // namespace winnow::detail
