// for_each_hit: calls `emit(slot, index)` exactly once per hit, where the hits in row-major order
// have the slots 0, 1, 2 and so on. The calls run in parallel with each other and with the tests of
// other items. Without a predicate, the nonzero items are the hits. All forms throw
// `std::invalid_argument` if a parameter of `emit` cannot hold every index.
#pragma once

#include <winnow/detail/compact/calls/for_each_hit.hpp>

namespace winnow {

/// Returns the number of hits. Waits for `exec`.
template <ExecutionSpace Exec, Source S, Functor Predicate, Functor Emit>
std::int64_t for_each_hit(const Exec& exec, const S& source, const Predicate& predicate,
                          const Emit& emit) {
  const detail::Call<Exec> call("winnow::for_each_hit");
  call.check_source(source);
  const detail::Readback<std::int64_t, Exec> total(exec);
  detail::emit_each(call, exec, source, predicate, emit, detail::IndexArray(total.data()));
  return total.wait();
}

template <ExecutionSpace Exec, Source S, Functor Emit>
std::int64_t for_each_hit(const Exec& exec, const S& source, const Emit& emit) {
  return winnow::for_each_hit(exec, source, detail::Nonzero{}, emit);
}

/// Only enqueues. The rank-0 View `count` gets the number of hits.
/// Throws `std::invalid_argument` if its type is too narrow or it overlaps the source.
template <ExecutionSpace Exec, Source S, Functor Predicate, Functor Emit, AnyView Count>
void for_each_hit(const Exec& exec, const S& source, const Predicate& predicate, const Emit& emit,
                  const Count& count) {
  const detail::Call<Exec> call("winnow::for_each_hit");
  call.template check_index_output<0>(count, call.check_source(source), source);
  detail::emit_each(call, exec, source, predicate, emit, detail::IndexArray(count));
}

template <ExecutionSpace Exec, Source S, Functor Emit, AnyView Count>
void for_each_hit(const Exec& exec, const S& source, const Emit& emit, const Count& count) {
  winnow::for_each_hit(exec, source, detail::Nonzero{}, emit, count);
}

}  // namespace winnow
