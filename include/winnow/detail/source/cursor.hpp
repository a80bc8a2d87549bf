// A cursor is a place in a row, from which the items further along it are found quickly. It is
// their coordinates, unless the items name a type that spares each of them some arithmetic.
#pragma once

#include <winnow/detail/base/grid.hpp>

namespace winnow::detail {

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

/// The cursor that is `step` further along the last dimension.
template <class ItemAt, class Cursor>
KOKKOS_FORCEINLINE_FUNCTION Cursor moved([[maybe_unused]] const ItemAt& item_at, Cursor cursor,
                                         index_t step) {
  if constexpr (HasCursor<ItemAt>) {
    return item_at.moved(cursor, step);
  } else {
    cursor[sizeof(Cursor) / sizeof(index_t) - 1] += step;
    return cursor;
  }
}

/// The item there.
template <class ItemAt, class Cursor, std::signed_integral Step>
KOKKOS_FORCEINLINE_FUNCTION auto item_after(const ItemAt& item_at, Cursor cursor, Step step) {
  if constexpr (HasCursor<ItemAt>) {
    return item_at.after(cursor, step);
  } else {
    return item_at(moved(item_at, cursor, step));
  }
}

}  // namespace winnow::detail
