// remove_if: removes the hits from Views that have a row for each item of the source, or more. It
// tests all items, calls any `emit(slot, index)` as `for_each_hit` does, and only then closes the
// holes by the moves of `backfill_plan`. So the source may be one of the arrays.
//
// Both forms throw `std::invalid_argument` if an array is too short or overlaps another.
#pragma once

#include <winnow/detail/compact/calls/remove_if.hpp>

namespace winnow {

/// Returns the number of items that stay, which then come first. Waits for `exec`.
template <ExecutionSpace Exec, Source S, Functor Predicate, AnyView... Each, Functor... Emit>
requires(sizeof...(Emit) <= 1) std::int64_t
    remove_if(const Exec& exec, const S& source, const Predicate& predicate,
              const ItemArrays<Each...>& arrays, const Emit&... emit) {
  const detail::Call<Exec> call("winnow::remove_if");
  const detail::Readback<std::int64_t, Exec> staying(exec);
  detail::remove_hits(call, exec, source, predicate, arrays, detail::IndexArray(staying.data()),
                      emit...);
  return staying.wait();
}

/// Only enqueues. The rank-0 View `count` gets the number of items that stay.
template <ExecutionSpace Exec, Source S, Functor Predicate, AnyView... Each, AnyView Count>
void remove_if(const Exec& exec, const S& source, const Predicate& predicate,
               const ItemArrays<Each...>& arrays, const Count& count) {
  const detail::Call<Exec> call("winnow::remove_if");
  detail::remove_hits(call, exec, source, predicate, arrays,
                      detail::checked_count(call, count, source, arrays));
}

template <ExecutionSpace Exec, Source S, Functor Predicate, AnyView... Each, Functor Emit,
          AnyView Count>
void remove_if(const Exec& exec, const S& source, const Predicate& predicate,
               const ItemArrays<Each...>& arrays, const Emit& emit, const Count& count) {
  const detail::Call<Exec> call("winnow::remove_if");
  detail::remove_hits(call, exec, source, predicate, arrays,
                      detail::checked_count(call, count, source, arrays), emit);
}

}  // namespace winnow
