// kth_smallest and kth_largest: the value at rank k, from 0, in the order of `smallest_k` or
// `largest_k`, with no sort and no copy of the source. All forms throw `std::invalid_argument` if
// there is no such rank.
#pragma once

#include <winnow/detail/select/calls/kth_smallest.hpp>

namespace winnow {

/// Returns the value. Waits for `exec`.
template <ExecutionSpace Exec, Source S>
item_t<S> kth_smallest(const Exec& exec, const S& source, std::int64_t k) {
  return detail::kth_best<Direction::smallest>("winnow::kth_smallest", exec, source, k);
}

/// Enqueues the writing of the value to a rank-0 View, which must not overlap the source.
template <ExecutionSpace Exec, Source S, AnyView Value>
void kth_smallest(const Exec& exec, const S& source, std::int64_t k, const Value& value) {
  detail::kth_best<Direction::smallest>("winnow::kth_smallest", exec, source, k, value);
}

/// The mirrors of `kth_smallest`.
template <ExecutionSpace Exec, Source S>
item_t<S> kth_largest(const Exec& exec, const S& source, std::int64_t k) {
  return detail::kth_best<Direction::largest>("winnow::kth_largest", exec, source, k);
}

template <ExecutionSpace Exec, Source S, AnyView Value>
void kth_largest(const Exec& exec, const S& source, std::int64_t k, const Value& value) {
  detail::kth_best<Direction::largest>("winnow::kth_largest", exec, source, k, value);
}

}  // namespace winnow
