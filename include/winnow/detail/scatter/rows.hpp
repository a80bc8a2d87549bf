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
KOKKOS_FORCEINLINE_FUNCTION void transpose_rows_of_lanes([[maybe_unused]] const void* key,
                                                         Place first,
                                                         [[maybe_unused]] T (&values)[Length],
                                                         Place (&places)[Length]) {
  WINNOW_UNROLL
  for (int j = 0; j < Length; ++j) places[j] = first + j;
  if constexpr (OwnWarp::lanes > 1 && Length > 1) {
    const ActiveLanes lanes(key);
    const int column = static_cast<int>(static_cast<unsigned>(lanes.rank()) % Length);
    const bool has_partners = lanes.rank() - column + Length <= lanes.size();

    // The members so many places on, and so many back. Where there is none, any lane will do.
    int on[Length];
    int back[Length];
    LaneMask later = lanes.later();
    LaneMask earlier = lanes.earlier();
    WINNOW_UNROLL
    for (int j = 1; j < Length; ++j) {
      on[j] = (later | LaneMask::only(OwnWarp::lanes - 1)).first();
      back[j] = (earlier | LaneMask::only(0)).last();
      later.drop_first();
      earlier.drop(back[j]);
    }

    // In turn t, each lane gets the value of its own column from the partner t further on.
    const auto around = [](int at) { return at >= Length ? at - Length : at; };
    T received[Length]{pick(values, column)};
    Place firsts[Length]{first};
    WINNOW_UNROLL
    for (int turn = 1; turn < Length; ++turn) {
      const int partner = !has_partners            ? OwnWarp::lane()
                          : column + turn < Length ? on[turn]
                                                   : back[Length - turn];
      received[turn] = lanes.shuffle(pick(values, around(column + Length - turn)), partner);
      firsts[turn] = lanes.shuffle(first, partner);
    }

    WINNOW_UNROLL
    for (int row = 0; row < Length; ++row) {
      const int turn = around(row + Length - column);
      places[row] = has_partners ? pick(firsts, turn) + column : places[row];
      values[row] = has_partners ? pick(received, turn) : values[row];
    }
  }
}

}  // namespace winnow::detail
