// smallest_k and largest_k: the k best items, exact and sorted best first. Ties go to the lower
// index, -0.0 ties with +0.0, NaN comes last in both directions, and values keep their bits.
#pragma once

#include <winnow/detail/select/calls/smallest_k.hpp>

namespace winnow {

/// Returns the min(k, n) smallest items and their indices. Waits for `exec`.
/// Throws `std::invalid_argument` for a negative k.
template <ExecutionSpace Exec, Source S>
detail::selection_t<S, Exec> smallest_k(const Exec& exec, const S& source, std::int64_t k) {
  return detail::best_k<Direction::smallest>("winnow::smallest_k", exec, source, k);
}

/// Enqueues the filling of two Views, whose length is k. Slots past the last item get `no_index`.
/// Throws `std::invalid_argument` if the lengths differ, the type of `indices` is too narrow, or
/// arguments overlap.
template <ExecutionSpace Exec, Source S, AnyView Values, AnyView Indices>
void smallest_k(const Exec& exec, const S& source, const Values& values, const Indices& indices) {
  detail::best_k<Direction::smallest>("winnow::smallest_k", exec, source, values, indices);
}

/// The mirrors of `smallest_k`.
template <ExecutionSpace Exec, Source S>
detail::selection_t<S, Exec> largest_k(const Exec& exec, const S& source, std::int64_t k) {
  return detail::best_k<Direction::largest>("winnow::largest_k", exec, source, k);
}

template <ExecutionSpace Exec, Source S, AnyView Values, AnyView Indices>
void largest_k(const Exec& exec, const S& source, const Values& values, const Indices& indices) {
  detail::best_k<Direction::largest>("winnow::largest_k", exec, source, values, indices);
}

}  // namespace winnow
