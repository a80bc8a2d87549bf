// smallest_k_per_row and largest_k_per_row: the k best of each row of a source of rank 2, in the
// order of `smallest_k` or `largest_k`. The indices are columns.
#pragma once

#include <winnow/detail/select/calls/per_row.hpp>

namespace winnow {

/// Returns Views of shape (rows, min(k, columns)). Waits for `exec`.
/// Throws `std::invalid_argument` for a negative k.
template <ExecutionSpace Exec, Source S>
detail::row_selection_t<S, Exec> smallest_k_per_row(const Exec& exec, const S& source,
                                                    std::int64_t k) {
  return detail::best_per_row<Direction::smallest>("winnow::smallest_k_per_row", exec, source, k);
}

/// Enqueues the filling of two Views of shape (rows, k). Places past the last column get
/// `no_index`. Throws `std::invalid_argument` if a shape is wrong, the type of `indices` is too
/// narrow, or arguments overlap.
template <ExecutionSpace Exec, Source S, AnyView Values, AnyView Indices>
void smallest_k_per_row(const Exec& exec, const S& source, const Values& values,
                        const Indices& indices) {
  detail::best_per_row<Direction::smallest>("winnow::smallest_k_per_row", exec, source, values,
                                            indices);
}

/// The mirrors of `smallest_k_per_row`.
template <ExecutionSpace Exec, Source S>
detail::row_selection_t<S, Exec> largest_k_per_row(const Exec& exec, const S& source,
                                                   std::int64_t k) {
  return detail::best_per_row<Direction::largest>("winnow::largest_k_per_row", exec, source, k);
}

template <ExecutionSpace Exec, Source S, AnyView Values, AnyView Indices>
void largest_k_per_row(const Exec& exec, const S& source, const Values& values,
                       const Indices& indices) {
  detail::best_per_row<Direction::largest>("winnow::largest_k_per_row", exec, source, values,
                                           indices);
}

}  // namespace winnow
