// argmin_per_segment and argmax_per_segment: the best item of each segment, as `argmin` and
// `argmax` choose it. The offsets are those of `smallest_k_per_segment`, and the indices those of
// the source. An empty segment gets `no_index`.
#pragma once

#include <winnow/detail/select/calls/argmin_per_segment.hpp>

namespace winnow {

/// Returns a value and an index per segment. Waits for `exec`.
/// Throws `std::invalid_argument` for bad offsets.
template <ExecutionSpace Exec, Source Offsets, Source S>
Selection<item_t<S>, typename Exec::memory_space> argmin_per_segment(const Exec& exec,
                                                                     const Offsets& offsets,
                                                                     const S& source) {
  return detail::one_per_segment<Direction::smallest>("winnow::argmin_per_segment", exec, offsets,
                                                      source);
}

/// Enqueues the filling of an entry per segment in `values` and `indices`, and of the signed rank-0
/// View `count` with the number of segments that have items. After bad offsets that is `no_index`,
/// and nothing else is written. Throws `std::invalid_argument` if an output is too short, its type
/// is too narrow, or arguments overlap.
template <ExecutionSpace Exec, Source Offsets, Source S, AnyView Values, AnyView Indices,
          AnyView Count>
void argmin_per_segment(const Exec& exec, const Offsets& offsets, const S& source,
                        const Values& values, const Indices& indices, const Count& count) {
  detail::one_per_segment<Direction::smallest>("winnow::argmin_per_segment", exec, offsets, source,
                                               values, indices, count);
}

/// The mirrors of `argmin_per_segment`.
template <ExecutionSpace Exec, Source Offsets, Source S>
Selection<item_t<S>, typename Exec::memory_space> argmax_per_segment(const Exec& exec,
                                                                     const Offsets& offsets,
                                                                     const S& source) {
  return detail::one_per_segment<Direction::largest>("winnow::argmax_per_segment", exec, offsets,
                                                     source);
}

template <ExecutionSpace Exec, Source Offsets, Source S, AnyView Values, AnyView Indices,
          AnyView Count>
void argmax_per_segment(const Exec& exec, const Offsets& offsets, const S& source,
                        const Values& values, const Indices& indices, const Count& count) {
  detail::one_per_segment<Direction::largest>("winnow::argmax_per_segment", exec, offsets, source,
                                              values, indices, count);
}

}  // namespace winnow
