// remove_if makes the moves of a backfill in the user's Views.
#pragma once

#include <winnow/core/arrays.hpp>
#include <winnow/detail/compact/backfill.hpp>
#include <winnow/detail/compact/calls/for_each_hit.hpp>

namespace winnow::detail {

/// Copies a row within each View.
template <class... Entries>
struct MoveRows {
  KOKKOS_FORCEINLINE_FUNCTION void operator()(index_t /*slot*/, index_t /*from*/,
                                              index_t /*to*/) const {}
};

template <class T, class... Later>
struct MoveRows<T, Later...> {
  StridedRows<T> rows;
  MoveRows<Later...> later;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(index_t slot, index_t from, index_t to) const {
    for (index_t column = 0; column < rows.columns; ++column)
      rows.row(to)[column] = rows.row(from)[column];
    later(slot, from, to);
  }
};

inline MoveRows<> move_rows() { return {}; }

template <AnyView First, AnyView... Later>
MoveRows<item_t<First>, item_t<Later>...> move_rows(const First& first, const Later&... later) {
  return {strided_rows(first), move_rows(later...)};
}

template <class Exec, Source S, AnyView First, AnyView... Later>
void check_arrays(const Call<Exec>& call, const S& source, const First& first,
                  const Later&... later) {
  static_assert(view_rank<First> == 1 || view_rank<First> == 2,
                "winnow::remove_if: each array needs rank 1 or 2");
  static_assert(std::is_trivially_copyable_v<item_t<First>>,
                "winnow::remove_if: the arrays' entries must be trivially copyable");
  call.template check_output<view_rank<First>>(first, later...);
  call.check_rows(first, size_of(source),
                  [&] { return "one for each item of " + describe(source); });
  if constexpr (sizeof...(Later) > 0) check_arrays(call, source, later...);
}

template <class Exec, AnyView Count, Source S, AnyView... Each>
IndexArray checked_count(const Call<Exec>& call, const Count& count, const S& source,
                         const ItemArrays<Each...>& arrays) {
  std::apply(
      [&](const Each&... each) {
        call.template check_index_output<0>(count, size_of(source), source, each...);
      },
      arrays.each);
  return IndexArray(count);
}

/// Enqueues the emitting, the moves, and the writing of the number of items that stay.
template <class Exec, Source S, class Predicate, AnyView... Each, class... Emit>
void remove_hits(const Call<Exec>& call, const Exec& exec, const S& source,
                 const Predicate& predicate, const ItemArrays<Each...>& arrays, IndexArray staying,
                 const Emit&... emit) {
  call.check_source(source);
  (check_emitter<Emit>(call, source), ...);
  std::apply([&](const Each&... each) { check_arrays(call, source, each...); }, arrays.each);
  const auto move = std::apply([](const Each&... each) { return move_rows(each...); }, arrays.each);
  with_ranked_hits(exec, source, predicate, [&](const RankedHits<Exec>& hits) {
    (emit_hits(exec, hits.mask(), emit, {}), ...);
    for_each_move(exec, hits.before(), {}, staying, move);
  });
}

}  // namespace winnow::detail
