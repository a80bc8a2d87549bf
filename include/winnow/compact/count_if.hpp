// count_if: the number of items that pass a test.
#pragma once

#include <winnow/detail/arguments/call.hpp>
#include <winnow/detail/compact/calls/count_if.hpp>

namespace winnow {

/// Returns the number of hits, or without a predicate of nonzero items. Waits for `exec`.
template <ExecutionSpace Exec, Source S, Functor Predicate = detail::Nonzero>
std::int64_t count_if(const Exec& exec, const S& source, const Predicate& predicate = {}) {
  const detail::Call<Exec> call("winnow::count_if");
  call.check_source(source);
  const detail::Readback<std::int64_t, Exec> total(exec);
  detail::count_hits(exec, source, predicate, detail::IndexArray(total.data()));
  return total.wait();
}

/// Enqueues the writing of the number of hits to the rank-0 View `count`.
/// Throws `std::invalid_argument` if its type is too narrow or it overlaps the source.
template <ExecutionSpace Exec, Source S, Functor Predicate, AnyView Count>
void count_if(const Exec& exec, const S& source, const Predicate& predicate, const Count& count) {
  const detail::Call<Exec> call("winnow::count_if");
  call.template check_index_output<0>(count, call.check_source(source), source);
  detail::count_hits(exec, source, predicate, detail::IndexArray(count));
}

template <ExecutionSpace Exec, Source S, AnyView Count>
void count_if(const Exec& exec, const S& source, const Count& count) {
  winnow::count_if(exec, source, detail::Nonzero{}, count);
}

}  // namespace winnow
