// Arrays of any rank as flat lists in row-major order, and selection along an axis by stable sorts.
#pragma once

#include "support.hpp"

namespace test {

template <class View>
Indices shape_of_view(const View& view) {
  Indices shape(View::traits::rank);
  for (std::size_t d = 0; d < shape.size(); ++d) shape[d] = static_cast<Index>(view.extent(d));
  return shape;
}

/// Where each entry lies in a View's memory.
template <class View>
Indices memory_order(const View& view) {
  Indices offsets{0};
  for (int d = 0; d < static_cast<int>(View::traits::rank); ++d) {
    Indices finer;
    for (const Index offset : offsets) {
      for (std::size_t i = 0; i < view.extent(d); ++i)
        finer.push_back(offset + static_cast<Index>(i * view.stride(d)));
    }
    offsets = finer;
  }
  return offsets;
}

template <class As, class View>
std::vector<As> row_major_items(const View& view) {
  const auto memory = download(view);
  std::vector<As> items;
  for (const Index offset : memory_order(view)) items.push_back(memory[offset]);
  return items;
}

/// Checks outputs with so many places along the axis, which they need not have as a dimension.
template <class T, class Values, class Positions>
void check_along(const std::vector<T>& items, const Indices& shape, Index axis, Index places,
                 const Values& values, const Positions& indices, bool largest = false) {
  CAPTURE(shape, axis, places);
  Index outer = 1;
  Index inner = 1;
  for (Index d = 0; d < std::ssize(shape); ++d)
    (d < axis ? outer : inner) *= d == axis ? 1 : shape[d];
  using Limits = std::numeric_limits<T>;
  const T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  const T lowest = Limits::has_infinity ? static_cast<T>(-highest) : Limits::lowest();
  std::vector<T> best(outer * places * inner, largest ? lowest : highest);
  Indices positions(best.size(), -1);
  for (Index row = 0; row < outer * inner; ++row) {
    std::vector<T> list(shape[axis]);
    for (Index i = 0; i < shape[axis]; ++i)
      list[i] = items[(row / inner * shape[axis] + i) * inner + row % inner];
    Index at = row / inner * places * inner + row % inner;
    for (const Index winner : serial_best(list, places, largest)) {
      best[at] = list[winner];
      positions[at] = winner;
      at += inner;
    }
  }
  CHECK(identical(row_major_items<T>(values), best));
  CHECK(identical(row_major_items<Index>(indices), positions));
}

}  // namespace test
