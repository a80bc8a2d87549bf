// Items that are a function of their coordinates: strided Views and computed values.
// FlatSource documents the interface.
#pragma once

#include <winnow/detail/backend/backend.hpp>
#include <winnow/detail/source/cursor.hpp>
#include <winnow/detail/tuning/reading.hpp>

namespace winnow::detail {

/// The items of a View of any layout.
template <class T, int Rank>
struct StridedItems {
  static constexpr bool only_reads = true;

  const T* data;
  Point<Rank> strides;

  KOKKOS_FORCEINLINE_FUNCTION T operator()(const Point<Rank>& point) const {
    return *cursor_at(point);
  }

  using Cursor = const T*;
  KOKKOS_FORCEINLINE_FUNCTION Cursor cursor_at(const Point<Rank>& point) const {
    return data + offset_of(point, strides);
  }
  KOKKOS_FORCEINLINE_FUNCTION Cursor moved(Cursor cursor, index_t step) const {
    return cursor + step * strides[Rank - 1];
  }
  KOKKOS_FORCEINLINE_FUNCTION const T& after(Cursor cursor, index_t step) const {
    return *moved(cursor, step);
  }
};

template <class T, int Rank, class Items, bool AnyOrder>
struct GridSource {
  using value_type = T;

  static constexpr int longest_gpu_batch = tuned::longest_computed_batch<T, Rank>;
  static constexpr int gpu_group = 1;
  static constexpr bool may_be_columnar = AnyOrder && Rank > 1;
  static constexpr bool only_reads = OnlyReads<Items>;

  Grid<Rank> grid;
  Items item_at;

  KOKKOS_FORCEINLINE_FUNCTION index_t size() const { return grid.size(); }
  KOKKOS_FORCEINLINE_FUNCTION T operator()(index_t index) const {
    return item_at(grid.locate(index));
  }

  index_t row_length() const { return grid.size(grid.fastest + 1); }

  template <AnyGroup Group>
  KOKKOS_FORCEINLINE_FUNCTION static void will_read(const Group& /*group*/, index_t /*first*/,
                                                    int /*items*/) {}

  template <class Shape>
  KOKKOS_FORCEINLINE_FUNCTION static bool is_aligned(index_t /*first*/) {
    return true;
  }

  template <class Shape>
  KOKKOS_FORCEINLINE_FUNCTION const T* load(index_t first, T (&items)[Shape::count]) const {
    const Point<Rank> start = grid.locate(first);
    if constexpr (Rank > 1) {
      if (start[Rank - 1] + Shape::offset(Shape::count - 1) >= grid.extents[Rank - 1]) {
        load_across_rows<Shape>(start, Shape::span, items);
        return items;
      }
    }
    const auto cursor = cursor_at(item_at, start);
    WINNOW_UNROLL
    for (int j = 0; j < Shape::count; ++j) items[j] = item_after(item_at, cursor, Shape::offset(j));
    return items;
  }

  template <class Shape>
  KOKKOS_FORCEINLINE_FUNCTION void load_some(index_t first, int available,
                                             T (&items)[Shape::count]) const {
    load_across_rows<Shape>(grid.locate(first), available, items);
  }

  template <class Shape>
  KOKKOS_FORCEINLINE_FUNCTION void load_across_rows(Point<Rank> point, int available,
                                                    T (&items)[Shape::count]) const {
    static_assert(Shape::group == 1);
    const Point<Rank> step = grid.locate(Shape::lanes);
    WINNOW_UNROLL
    for (int j = 0; j < Shape::count; ++j) {
      if (Shape::offset(j) < available) items[j] = item_at(point);
      grid.advance(point, step);
    }
  }
};

}  // namespace winnow::detail
