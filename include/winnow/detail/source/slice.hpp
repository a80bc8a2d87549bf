// Consecutive items of a source, as a source of rank 1.
#pragma once

#include <winnow/detail/source/flat_source.hpp>
#include <winnow/detail/source/grid_source.hpp>

namespace winnow::detail {

/// A cursor is where a row's items start. It is their coordinates, unless the items name a type
/// that spares each of them some arithmetic.
template <class ItemAt>
concept HasCursor = requires {
  typename ItemAt::Cursor;
};

template <class ItemAt, int Rank>
KOKKOS_FORCEINLINE_FUNCTION auto cursor_at([[maybe_unused]] const ItemAt& item_at,
                                           const Point<Rank>& point) {
  if constexpr (HasCursor<ItemAt>) {
    return item_at.cursor_at(point);
  } else {
    return point;
  }
}

template <class ItemAt, int Rank>
using cursor_t = decltype(cursor_at(std::declval<ItemAt>(), Point<Rank>{}));

/// The item that is `step` further along the last dimension.
template <class ItemAt, class Cursor>
KOKKOS_FORCEINLINE_FUNCTION auto item_after(const ItemAt& item_at, Cursor cursor, index_t step) {
  if constexpr (HasCursor<ItemAt>) {
    return item_at.after(cursor, step);
  } else {
    cursor[sizeof(Cursor) / sizeof(index_t) - 1] += step;
    return item_at(cursor);
  }
}

/// Items along the last dimension, which need no division to be found.
template <class ItemAt, int Rank>
struct ItemsAlongRow {
  static constexpr bool only_reads = OnlyReads<ItemAt>;

  ItemAt item_at;
  cursor_t<ItemAt, Rank> start;

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Point<1>& step) const {
    return item_after(item_at, start, step[0]);
  }
};

template <class Items>
struct ItemsFrom {
  Items items;
  index_t first;

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Point<1>& step) const {
    return items(first + step[0]);
  }
};

/// The `count` items from `first` on. WithinRow promises that they differ in the last coordinate
/// alone. The result may refer to `items`.
template <bool WithinRow, class T>
KOKKOS_FORCEINLINE_FUNCTION FlatSource<T> slice(const FlatSource<T>& items, index_t first,
                                                index_t count) {
  return {items.data + first, count};
}

template <bool WithinRow, class T, int Rank, class ItemAt, bool AnyOrder>
KOKKOS_FORCEINLINE_FUNCTION auto slice(const GridSource<T, Rank, ItemAt, AnyOrder>& items,
                                       index_t first, index_t count) {
  if constexpr (WithinRow || Rank == 1) {
    return GridSource<T, 1, ItemsAlongRow<local_t<ItemAt>, Rank>, false>{
        {{count}}, {items.item_at, cursor_at(items.item_at, items.grid.locate(first))}};
  } else {
    using Whole = GridSource<T, Rank, ItemAt, AnyOrder>;
    return GridSource<T, 1, ItemsFrom<local_t<Whole>>, false>{{{count}}, {items, first}};
  }
}

/// A whole row, as a source that can be passed to a kernel.
template <class T>
FlatSource<T> row_of(const FlatSource<T>& items, index_t row, index_t length) {
  return slice<true>(items, row * length, length);
}

template <class T, class ItemAt, bool AnyOrder>
GridSource<T, 1, ItemsAlongRow<ItemAt, 2>, false> row_of(
    const GridSource<T, 2, ItemAt, AnyOrder>& items, index_t row, index_t length) {
  return {{{length}}, {items.item_at, cursor_at(items.item_at, Point<2>{{row, 0}})}};
}

}  // namespace winnow::detail
