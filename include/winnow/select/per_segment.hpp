// smallest_k_per_segment and largest_k_per_segment: the k best of each segment of a source, in the
// order of `smallest_k` or `largest_k`. Segment s holds the items from `offsets(s)` up to
// `offsets(s + 1)`; the offsets ascend from 0 to the number of items. k is one number, or a source
// with a number per segment. The indices are those of the source.
#pragma once

#include <winnow/detail/select/calls/per_segment.hpp>

namespace winnow {

/// Returns min(k, length) winners per segment. Waits for `exec`.
/// Throws `std::invalid_argument` for bad offsets, or a k that is negative or above the limit.
template <ExecutionSpace Exec, Source Offsets, Source S, PerSegment K>
detail::segment_selection_t<S, Exec> smallest_k_per_segment(const Exec& exec,
                                                            const Offsets& offsets, const S& source,
                                                            const K& k) {
  return detail::best_per_segment<Direction::smallest>("winnow::smallest_k_per_segment", exec,
                                                       offsets, source, k);
}

/// Enqueues the filling of `new_offsets`, of `values` and `indices` as far as they reach, and of
/// the signed rank-0 View `count` with the full number of winners. Slots past those get `no_index`.
/// After bad offsets or a bad k the count is `no_index`, and nothing else is written. Throws
/// `std::invalid_argument` if lengths differ, an output's type is too narrow, or arguments overlap.
template <ExecutionSpace Exec, Source Offsets, Source S, PerSegment K, AnyView NewOffsets,
          AnyView Values, AnyView Indices, AnyView Count>
void smallest_k_per_segment(const Exec& exec, const Offsets& offsets, const S& source, const K& k,
                            const NewOffsets& new_offsets, const Values& values,
                            const Indices& indices, const Count& count) {
  detail::best_per_segment<Direction::smallest>("winnow::smallest_k_per_segment", exec, offsets,
                                                source, k, new_offsets, values, indices, count);
}

/// Returns the number of winners, all of which are then in the lists. Waits and throws as the
/// returning form does.
template <ExecutionSpace Exec, Source Offsets, Source S, PerSegment K, AnyView NewOffsets,
          AnyView Values, AnyView Indices>
std::int64_t smallest_k_per_segment(const Exec& exec, const Offsets& offsets, const S& source,
                                    const K& k, const NewOffsets& new_offsets,
                                    Growing<Values> values, Growing<Indices> indices) {
  return detail::best_per_segment<Direction::smallest>(
      "winnow::smallest_k_per_segment", exec, offsets, source, k, new_offsets, values, indices);
}

/// The mirrors of `smallest_k_per_segment`.
template <ExecutionSpace Exec, Source Offsets, Source S, PerSegment K>
detail::segment_selection_t<S, Exec> largest_k_per_segment(const Exec& exec, const Offsets& offsets,
                                                           const S& source, const K& k) {
  return detail::best_per_segment<Direction::largest>("winnow::largest_k_per_segment", exec,
                                                      offsets, source, k);
}

template <ExecutionSpace Exec, Source Offsets, Source S, PerSegment K, AnyView NewOffsets,
          AnyView Values, AnyView Indices, AnyView Count>
void largest_k_per_segment(const Exec& exec, const Offsets& offsets, const S& source, const K& k,
                           const NewOffsets& new_offsets, const Values& values,
                           const Indices& indices, const Count& count) {
  detail::best_per_segment<Direction::largest>("winnow::largest_k_per_segment", exec, offsets,
                                               source, k, new_offsets, values, indices, count);
}

template <ExecutionSpace Exec, Source Offsets, Source S, PerSegment K, AnyView NewOffsets,
          AnyView Values, AnyView Indices>
std::int64_t largest_k_per_segment(const Exec& exec, const Offsets& offsets, const S& source,
                                   const K& k, const NewOffsets& new_offsets,
                                   Growing<Values> values, Growing<Indices> indices) {
  return detail::best_per_segment<Direction::largest>(
      "winnow::largest_k_per_segment", exec, offsets, source, k, new_offsets, values, indices);
}

}  // namespace winnow
