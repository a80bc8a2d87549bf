// The caller's target as a row of real places, and the place of each bin in it.
#pragma once

#include <winnow/detail/accumulate/layout.hpp>
#include <winnow/detail/primitives/overflows.hpp>

#include <numeric>

namespace winnow::detail {

/// The imaginary part of a complex entry is at the place after its real part.
struct TargetLayout {
  index_t bins;
  index_t columns = 1;
  index_t bin_step = 1;
  index_t column_step = 0;
};

/// Any places in the gaps of a strided View are never touched.
template <class T>
struct Target {
  TargetLayout layout;
  StridedArray<T> places;
  StridedArray<T> more{};  ///< the places after those
  SlotMap gaps{};  ///< for a View that is mostly gaps, whose places are numbered without them
  Overflows overflows{};
  double resolution = 0;  ///< of a fixed-point sum

  Target counting(Overflows counted) const {
    return {layout, places, more, gaps, counted, resolution};
  }
  Target in_units_of(double unit) const { return {layout, places, more, gaps, overflows, unit}; }

  KOKKOS_FORCEINLINE_FUNCTION index_t size() const { return places.size + more.size; }
  bool is_one_row() const { return more.size == 0 && gaps.dimensions == 0; }

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](index_t place) const {
    if (place >= places.size) return more[place - places.size];
    return places[gaps(place)];
  }
};

/// For a View of rank 0 to 2. In `row_major` order, ranks agree whatever their layouts.
template <AnyView View>
Target<real_t<item_t<View>>> target_of(const View& view, SlotOrder order = SlotOrder::in_place) {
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
  const TargetLayout layout{extents[0], extents[1], steps[0] / stride, steps[1] / stride};
  const index_t last =
      (layout.bins - 1) * layout.bin_step + (layout.columns - 1) * layout.column_step;
  auto* data = reinterpret_cast<real_t<item_t<View>>*>(array_of(view).data);
  const index_t count = size_of(view) * parts;
  if (order == SlotOrder::in_place && (count == 0 || last < 2 * count))
    return {layout, {data, stride, count == 0 ? 0 : last + parts}};
  return {{layout.bins, layout.columns, layout.columns * parts, parts},
          {data, stride, count},
          {},
          {3, {parts, layout.columns, layout.bins}, {1, layout.column_step, layout.bin_step}}};
}

}  // namespace winnow::detail
