// Selection along one axis of a source of rank 2 to 4, in the order of `smallest_k` or `largest_k`.
// The indices are positions along that axis, from 0. A negative axis counts from the last.
//
// All forms throw `std::invalid_argument` for an axis that the source lacks, a negative k, a wrong
// shape, a type of `indices` that is too narrow, or arguments that overlap.
#pragma once

#include <winnow/detail/select/calls/along_axis.hpp>

namespace winnow {

/// Returns Views that have the source's shape without the axis. Waits for `exec`.
template <ExecutionSpace Exec, Source S>
detail::axis_selection_t<S, Exec, false> argmin_along(const Exec& exec, const S& source, int axis) {
  return detail::best_along<Direction::smallest, false>("winnow::argmin_along", exec, source, axis,
                                                        1);
}

/// Enqueues the filling of two such Views.
template <ExecutionSpace Exec, Source S, AnyView Values, AnyView Indices>
void argmin_along(const Exec& exec, const S& source, int axis, const Values& values,
                  const Indices& indices) {
  detail::best_along<Direction::smallest, false>("winnow::argmin_along", exec, source, axis, values,
                                                 indices);
}

/// Returns Views that have the source's shape, with min(k, its extent) along the axis. Waits for
/// `exec`.
template <ExecutionSpace Exec, Source S>
detail::axis_selection_t<S, Exec, true> smallest_k_along(const Exec& exec, const S& source,
                                                         int axis, std::int64_t k) {
  return detail::best_along<Direction::smallest, true>("winnow::smallest_k_along", exec, source,
                                                       axis, k);
}

/// Enqueues the filling of two Views whose extent along the axis is k. Places past the source's
/// extent get `no_index`.
template <ExecutionSpace Exec, Source S, AnyView Values, AnyView Indices>
void smallest_k_along(const Exec& exec, const S& source, int axis, const Values& values,
                      const Indices& indices) {
  detail::best_along<Direction::smallest, true>("winnow::smallest_k_along", exec, source, axis,
                                                values, indices);
}

/// Their mirrors.
template <ExecutionSpace Exec, Source S>
detail::axis_selection_t<S, Exec, false> argmax_along(const Exec& exec, const S& source, int axis) {
  return detail::best_along<Direction::largest, false>("winnow::argmax_along", exec, source, axis,
                                                       1);
}

template <ExecutionSpace Exec, Source S, AnyView Values, AnyView Indices>
void argmax_along(const Exec& exec, const S& source, int axis, const Values& values,
                  const Indices& indices) {
  detail::best_along<Direction::largest, false>("winnow::argmax_along", exec, source, axis, values,
                                                indices);
}

template <ExecutionSpace Exec, Source S>
detail::axis_selection_t<S, Exec, true> largest_k_along(const Exec& exec, const S& source, int axis,
                                                        std::int64_t k) {
  return detail::best_along<Direction::largest, true>("winnow::largest_k_along", exec, source, axis,
                                                      k);
}

template <ExecutionSpace Exec, Source S, AnyView Values, AnyView Indices>
void largest_k_along(const Exec& exec, const S& source, int axis, const Values& values,
                     const Indices& indices) {
  detail::best_along<Direction::largest, true>("winnow::largest_k_along", exec, source, axis,
                                               values, indices);
}

}  // namespace winnow
