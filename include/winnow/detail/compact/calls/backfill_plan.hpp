// backfill_plan writes the moves to two lists.
#pragma once

#include <winnow/detail/compact/backfill.hpp>

namespace winnow::detail {

template <class From, class To>
struct ListMove {
  StridedArray<From> from;
  StridedArray<To> to;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(index_t slot, index_t item, index_t hole) const {
    if (slot >= to.size) return;
    from[slot] = static_cast<From>(item);
    to[slot] = static_cast<To>(hole);
  }
};

/// Enqueues the filling of two lists of one length, and of `moves`.
template <class Exec, AnyView From, AnyView To>
void list_moves(const Exec& exec, const HitsBefore& hits, const From& from, const To& to,
                IndexArray moves) {
  for_each_move(exec, hits, moves, {},
                ListMove<item_t<From>, item_t<To>>{array_of(from), array_of(to)});
}

struct CountMoves {
  HitsBefore hits;
  index_t* moves;

  KOKKOS_FUNCTION void operator()(index_t /*i*/) const {
    *moves = hits(hits.size - hits(hits.size));
  }
};

/// Waits for `exec`.
template <class Exec>
index_t count_moves(const Exec& exec, const HitsBefore& hits) {
  const Readback<index_t, Exec> moves(exec);
  launch_range(exec, "winnow::compact::count_moves", 1, CountMoves{hits, moves.data()});
  return moves.wait();
}

}  // namespace winnow::detail
