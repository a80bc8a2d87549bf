// Consecutive items of a source, as a source of rank 1.
#pragma once

#include <winnow/detail/source/flat_source.hpp>
#include <winnow/detail/source/grid_source.hpp>

namespace winnow::detail {

/// Items along the last dimension, which need no division to be found.
template <class ItemAt, int Rank>
struct ItemsAlongRow {
  static constexpr bool only_reads = OnlyReads<ItemAt>;
  using Cursor = cursor_t<ItemAt, Rank>;

  ItemAt item_at;
  Cursor start;

  KOKKOS_FORCEINLINE_FUNCTION Cursor cursor_at(const Point<1>& step) const {
    return moved(start, step[0]);
  }
  KOKKOS_FORCEINLINE_FUNCTION Cursor moved(Cursor cursor, index_t step) const {
    return detail::moved(item_at, cursor, step);
  }
  template <std::signed_integral Step>
  KOKKOS_FORCEINLINE_FUNCTION auto after(Cursor cursor, Step step) const {
    return item_after(item_at, cursor, step);
  }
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
