// A source of any rank as one of rank 2, whose rows run along a chosen axis.
#pragma once

#include <winnow/detail/source/slice.hpp>
#include <winnow/detail/source/stored.hpp>

namespace winnow::detail {

/// The rows along an axis, numbered in the order in which they lie in memory.
template <int Rank>
struct AxisRows {
  int axis;
  index_t length;
  Grid<Rank - 1> others{};
  int dimensions[Rank - 1]{};  ///< of the source, for each of `others`

  /// Only the order of the strides matters.
  AxisRows(const Point<Rank>& extents, const Point<Rank>& strides, int chosen)
      : axis(chosen), length(extents[chosen]) {
    for (int d = 0; d < Rank; ++d) {
      if (d == axis) continue;
      int at = d < axis ? d : d - 1;
      for (; at > 0 && strides[dimensions[at - 1]] < strides[d]; --at)
        dimensions[at] = dimensions[at - 1];
      dimensions[at] = d;
    }
    for (int at = 0; at < Rank - 1; ++at) others.extents[at] = extents[dimensions[at]];
  }

  KOKKOS_FORCEINLINE_FUNCTION index_t count() const { return others.size(); }

  /// The coordinates in the source of a row's item. Indexing by `axis` would take a GPU's stack.
  KOKKOS_FORCEINLINE_FUNCTION Point<Rank> locate(index_t row, index_t column) const {
    const Point<Rank - 1> located = others.locate(row);
    Point<Rank> point;
    WINNOW_UNROLL
    for (int d = 0; d < Rank; ++d) {
      point[d] = column;
      WINNOW_UNROLL
      for (int at = 0; at < Rank - 1; ++at) point[d] = dimensions[at] == d ? located[at] : point[d];
    }
    return point;
  }

  /// The distance between rows in an array with these strides, if they are evenly spaced.
  std::optional<index_t> step_in(const Point<Rank>& strides) const {
    index_t step = 0;
    index_t rows = 1;
    for (int at = Rank - 2; at >= 0; --at) {
      if (others.extents[at] == 1) continue;
      if (rows == 1) step = strides[dimensions[at]];
      if (strides[dimensions[at]] != rows * step) return {};
      rows *= others.extents[at];
    }
    return step;
  }
};

/// The items of a computed source, by row and column.
template <class ItemAt, int Rank>
struct AxisItems {
  static constexpr bool only_reads = false;
  using Cursor = Point<Rank>;

  ItemAt item_at;
  AxisRows<Rank> rows;

  KOKKOS_FORCEINLINE_FUNCTION Cursor cursor_at(const Point<2>& at) const {
    return rows.locate(at[0], at[1]);
  }
  KOKKOS_FORCEINLINE_FUNCTION Cursor moved(Cursor cursor, index_t step) const {
    WINNOW_UNROLL
    for (int d = 0; d < Rank; ++d) cursor[d] += d == rows.axis ? step : 0;
    return cursor;
  }
  KOKKOS_FORCEINLINE_FUNCTION auto after(Cursor cursor, index_t step) const {
    return item_at(moved(cursor, step));
  }
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Point<2>& at) const {
    return after(cursor_at(at), 0);
  }
};

/// Those of a View.
template <class T, int Rank>
struct AxisLoads {
  static constexpr bool only_reads = true;
  using Cursor = const T*;

  StridedItems<T, Rank> items;
  AxisRows<Rank> rows;
  index_t stride = items.strides[rows.axis];

  KOKKOS_FORCEINLINE_FUNCTION Cursor cursor_at(const Point<2>& at) const {
    return items.cursor_at(rows.locate(at[0], at[1]));
  }
  KOKKOS_FORCEINLINE_FUNCTION Cursor moved(Cursor cursor, index_t step) const {
    return cursor + step * stride;
  }
  KOKKOS_FORCEINLINE_FUNCTION const T& after(Cursor cursor, index_t step) const {
    return *moved(cursor, step);
  }
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const Point<2>& at) const { return *cursor_at(at); }
};

/// For a computed source, numbers in the order of its evaluation.
template <Source S>
Point<rank_of<S>> strides_of(const S& source) {
  Point<rank_of<S>> strides{};
  for (int d = 0; d < rank_of<S>; ++d) {
    if constexpr (AnyView<S>) {
      strides[d] = static_cast<index_t>(source.stride(d));
    } else {
      strides[d] = grid_of(source).fastest == 0 ? d : -d;
    }
  }
  return strides;
}

template <Source S>
bool is_across_memory(const S& source, int axis) {
  return grid_of(source).fastest != axis;
}

/// As `with_evaluated`, for the rows of a source that has items.
template <class Exec, Source S, int Rank, class Use>
void with_rows([[maybe_unused]] const Exec& exec, const S& source, const AxisRows<Rank>& rows,
               const Use& use) {
  using T = item_t<S>;
  const Grid<2> grid{{rows.count(), rows.length}, {}, is_across_memory(source, rows.axis) ? 0 : 1};
  if constexpr (is_computed<S>) {
    using Items = AxisItems<decltype(source.impl_items().item_at), Rank>;
    const GridSource<T, 2, Items, true> items{grid, {source.impl_items().item_at, rows}};
    store_if_costly(exec, items, use, [&] { use(items); });
  } else {
    const Point<Rank> strides = strides_of(source);
    if (strides[rows.axis] == 1 && rows.step_in(strides) == rows.length)
      return use(FlatSource<T>{source.data(), grid.size()});
    use(GridSource<T, 2, AxisLoads<T, Rank>, true>{grid, {{source.data(), strides}, rows}});
  }
}

}  // namespace winnow::detail
