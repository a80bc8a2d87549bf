// What argmin_per_segment and argmax_per_segment share: a selection per segment with a k of 1,
// whose winners then move apart for the empty segments.
#pragma once

#include <winnow/detail/select/calls/per_segment.hpp>

namespace winnow::detail {

template <class Order>
struct PlaceBySegment {
  using T = typename Order::Value;

  const SegmentSummary* summary;
  const index_t* places;
  const T* found_values;
  const index_t* found_indices;
  StridedArray<T> values;
  IndexArray indices;

  KOKKOS_FUNCTION void operator()(index_t segment) const {
    if (summary->winners == no_index) return;
    const index_t place = places[segment];
    if (place == places[segment + 1]) return store_no_item<Order>(values, indices, segment);
    values[segment] = found_values[place];
    indices.store(segment, found_indices[place]);
  }
};

template <Direction Best, class Exec, Source Offsets, Source S>
void fill_one_each(const Exec& exec, const Offsets& offsets, const S& source,
                   const StridedArray<item_t<S>>& values, IndexArray indices, IndexArray count) {
  using T = item_t<S>;
  const index_t segments = max(size_of(offsets) - 1, 0);
  const Scratch<SegmentSummary, Exec> summary(exec, 1);
  const Scratch<index_t, Exec> places(exec, segments + 1);
  const Scratch<T, Exec> found_values(exec, segments);
  const Scratch<index_t, Exec> found_indices(exec, segments);
  const SegmentOutput<T> found{
      {{found_values.data(), 1, segments}, IndexArray(found_indices.data())}, 1, false};
  fill_segments<Best>(exec, offsets, source, 1, min(size_of(source), 1), IndexArray(places.data()),
                      summary.data(), count, [&] { return found; });
  launch_range(exec, "winnow::select::place_by_segment", segments,
               PlaceBySegment<order_t<S, Best>>{summary.data(), places.data(), found_values.data(),
                                                found_indices.data(), values, indices});
}

template <Direction Best, class Exec, Source Offsets, Source S>
Selection<item_t<S>, typename Exec::memory_space> one_per_segment(const char* name,
                                                                  const Exec& exec,
                                                                  const Offsets& offsets,
                                                                  const S& source) {
  const Call<Exec> call(name);
  check_segment_ks(call, offsets, source, 1);
  const index_t segments = max(size_of(offsets) - 1, 0);
  Selection<item_t<S>, typename Exec::memory_space> best{
      allocate<vector_t<item_t<S>, Exec>>(exec, call.label("values"), segments),
      allocate<vector_t<index_t, Exec>>(exec, call.label("indices"), segments)};
  const Readback<index_t, Exec> count(exec);
  fill_one_each<Best>(exec, offsets, source, array_of(best.values), IndexArray(best.indices),
                      IndexArray(count.data()));
  if (count.wait() == no_index)
    best_per_segment<Best>(name, exec, offsets, source, 1);  // names the mistake
  return best;
}

template <Direction Best, class Exec, Source Offsets, Source S, AnyView Values, AnyView Indices,
          AnyView Count>
void one_per_segment(const char* name, const Exec& exec, const Offsets& offsets, const S& source,
                     const Values& values, const Indices& indices, const Count& count) {
  const Call<Exec> call(name);
  check_segment_ks(call, offsets, source, 1);
  const index_t segments = max(size_of(offsets) - 1, 0);
  check_segment_winners(call, offsets, source, values, indices, count, segments);
  const auto one_each = [&] { return "one for each segment of " + describe(offsets); };
  call.check_rows(values, segments, one_each);
  call.check_rows(indices, segments, one_each);
  fill_one_each<Best>(exec, offsets, source, array_of(values), IndexArray(indices),
                      IndexArray(count));
}

}  // namespace winnow::detail
