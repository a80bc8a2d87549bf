// argmin and argmax: the best item. Ties go to the lower index, -0.0 ties with +0.0, and a NaN wins
// only among NaNs. An empty source gives `no_index`, with the worst value that is a number.
#pragma once

#include <winnow/detail/select/calls/argmin.hpp>

namespace winnow {

/// Returns the smallest item and its index. Waits for `exec`.
template <ExecutionSpace Exec, Source S>
ValueAndIndex<item_t<S>> argmin(const Exec& exec, const S& source) {
  return detail::arg_best<Direction::smallest>("winnow::argmin", exec, source);
}

/// Enqueues the writing of the smallest item and its index to two rank-0 Views.
/// Throws `std::invalid_argument` if the type of `index` is too narrow or arguments overlap.
template <ExecutionSpace Exec, Source S, AnyView Value, AnyView Index>
void argmin(const Exec& exec, const S& source, const Value& value, const Index& index) {
  detail::arg_best<Direction::smallest>("winnow::argmin", exec, source, value, index);
}

/// The mirrors of `argmin`.
template <ExecutionSpace Exec, Source S>
ValueAndIndex<item_t<S>> argmax(const Exec& exec, const S& source) {
  return detail::arg_best<Direction::largest>("winnow::argmax", exec, source);
}

template <ExecutionSpace Exec, Source S, AnyView Value, AnyView Index>
void argmax(const Exec& exec, const S& source, const Value& value, const Index& index) {
  detail::arg_best<Direction::largest>("winnow::argmax", exec, source, value, index);
}

}  // namespace winnow
