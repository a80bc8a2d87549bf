// Lanes exchange the values of their rows, so that neighbouring lanes send one row in one
// instruction. The memory takes that as one request, instead of one for each value.
#pragma once

#include <winnow/detail/backend/active_lanes.hpp>
#include <winnow/detail/backend/own_warp.hpp>

namespace winnow::detail {

/// `items[at]`, with constant subscripts only, which keeps the array in a GPU's registers.
template <int Length, class T>
KOKKOS_FORCEINLINE_FUNCTION T pick(const T (&items)[Length], int at) {
  T picked = items[0];
  WINNOW_UNROLL
  for (int j = 1; j < Length; ++j) picked = at == j ? items[j] : picked;
  return picked;
}

/// Each lane brings a row of values for the consecutive places from `first` on. It leaves with as
/// many values from the rows of a few lanes, and their `places`. Only lanes with the same `key`
/// mix.
template <int Length, class Place, class T>
KOKKOS_FORCEINLINE_FUNCTION void transpose_rows_of_lanes(const void* key, Place first,
                                                         T (&values)[Length],
                                                         Place (&places)[Length]) {
  const ActiveLanes lanes(key);
  const int column = static_cast<int>(static_cast<unsigned>(lanes.rank()) % Length);
  const bool has_partners = lanes.rank() - column + Length <= lanes.size();

  int partners[Length];
  partners[0] = OwnWarp::lane();
  WINNOW_UNROLL
  for (int j = 1; j < Length; ++j) {
    if (j <= column) partners[0] = (lanes.members() & LaneMask::before(partners[0])).last();
  }
  WINNOW_UNROLL
  for (int j = 1; j < Length; ++j)
    partners[j] =
        has_partners ? (lanes.members() & LaneMask::after(partners[j - 1])).first() : partners[0];

  // In turn t, each lane hands the partner t further on the value of that partner's column.
  const auto around = [](int at) { return at >= Length ? at - Length : at; };
  T received[Length];
  received[0] = pick(values, column);
  WINNOW_UNROLL
  for (int turn = 1; turn < Length; ++turn)
    received[turn] = lanes.shuffle(pick(values, around(column + turn)),
                                   pick(partners, around(column + Length - turn)));

  WINNOW_UNROLL
  for (int row = 0; row < Length; ++row) {
    const Place row_first = lanes.shuffle(first, partners[row]);
    places[row] = has_partners ? row_first + column : first + row;
    if (has_partners) values[row] = pick(received, around(column + Length - row));
  }
}

}  // namespace winnow::detail
