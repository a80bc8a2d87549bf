// filter_segments: the hits of each segment of a source. Segment s holds the items from
// `offsets(s)` up to `offsets(s + 1)`; the offsets ascend from 0 to the number of items. The
// indices are those of the source, ascending. Without a predicate, the nonzero items are the hits.
#pragma once

#include <winnow/core/growing.hpp>
#include <winnow/core/results.hpp>
#include <winnow/detail/compact/calls/filter_segments.hpp>
#include <winnow/detail/primitives/growing.hpp>

namespace winnow {

/// Returns the hits by segment. Waits for `exec`. Throws `std::invalid_argument` for bad offsets.
template <ExecutionSpace Exec, Source Offsets, Source S, Functor Predicate = detail::Nonzero>
Segments<typename Exec::memory_space> filter_segments(const Exec& exec, const Offsets& offsets,
                                                      const S& source,
                                                      const Predicate& predicate = {}) {
  using Vector = detail::vector_t<std::int64_t, Exec>;
  const detail::Call<Exec> call("winnow::filter_segments");
  detail::check_segments(call, offsets, source);
  return detail::making_room([&] {
    const detail::Readback<std::int64_t, Exec> total(exec);
    const detail::Readback<std::int64_t, Exec> bad_entry(exec);
    Segments<typename Exec::memory_space> hits;
    hits.offsets = detail::allocate<Vector>(exec, call.label("offsets"), detail::size_of(offsets));
    detail::filter_by_segment(
        exec, offsets, source, predicate, detail::IndexArray(hits.offsets),
        {detail::IndexArray(total.data()), detail::IndexArray(bad_entry.data())}, [&] {
          const std::int64_t count = total.wait();
          if (count == no_index) detail::refuse_offsets(call, offsets, source, *bad_entry.data());
          return hits.indices = detail::allocate<Vector>(exec, call.label("indices"), count);
        });
    detail::wait_for(exec);
    return hits;
  });
}

/// Enqueues the filling of `new_offsets`, of `indices` as far as it reaches, and of the signed
/// rank-0 View `count` with the full number of hits, or with `no_index` for bad offsets.
/// Throws `std::invalid_argument` if the two lists of offsets differ in length, an output's type is
/// too narrow, or arguments overlap.
template <ExecutionSpace Exec, Source Offsets, Source S, Functor Predicate, AnyView NewOffsets,
          AnyView Indices, AnyView Count>
void filter_segments(const Exec& exec, const Offsets& offsets, const S& source,
                     const Predicate& predicate, const NewOffsets& new_offsets,
                     const Indices& indices, const Count& count) {
  static_assert(std::is_signed_v<item_t<Count>>,
                "winnow::filter_segments: the count needs a signed type, to report bad offsets");
  const detail::Call<Exec> call("winnow::filter_segments");
  const std::int64_t n = call.check_source(source);
  detail::check_segments(call, offsets, source);
  call.template check_index_output<1>(new_offsets, n, offsets, source);
  call.template check_index_output<1>(indices, n - 1, offsets, source, new_offsets);
  call.template check_index_output<0>(count, n, offsets, source, new_offsets, indices);
  call.check_same_shape(offsets, new_offsets);
  detail::filter_by_segment(exec, offsets, source, predicate, detail::IndexArray(new_offsets),
                            {detail::IndexArray(count), {}}, [&] { return indices; });
}

template <ExecutionSpace Exec, Source Offsets, Source S, AnyView NewOffsets, AnyView Indices,
          AnyView Count>
void filter_segments(const Exec& exec, const Offsets& offsets, const S& source,
                     const NewOffsets& new_offsets, const Indices& indices, const Count& count) {
  winnow::filter_segments(exec, offsets, source, detail::Nonzero{}, new_offsets, indices, count);
}

/// Returns the number of hits, all of which are then in `indices`. Waits and throws as the
/// returning form does.
template <ExecutionSpace Exec, Source Offsets, Source S, Functor Predicate, AnyView NewOffsets,
          AnyView Indices>
std::int64_t filter_segments(const Exec& exec, const Offsets& offsets, const S& source,
                             const Predicate& predicate, const NewOffsets& new_offsets,
                             Growing<Indices> indices) {
  const detail::Call<Exec> call("winnow::filter_segments");
  const auto enqueue = [&](const auto& count) {
    winnow::filter_segments(exec, offsets, source, predicate, new_offsets, indices.view, count);
  };
  const std::int64_t count = detail::fill_growing(call, exec, enqueue, indices.view);
  if (count == no_index)
    winnow::filter_segments(exec, offsets, source, predicate);  // names the offset
  return count;
}

template <ExecutionSpace Exec, Source Offsets, Source S, AnyView NewOffsets, AnyView Indices>
std::int64_t filter_segments(const Exec& exec, const Offsets& offsets, const S& source,
                             const NewOffsets& new_offsets, Growing<Indices> indices) {
  return winnow::filter_segments(exec, offsets, source, detail::Nonzero{}, new_offsets, indices);
}

}  // namespace winnow
