// What argmin_per_segment and argmax_per_segment share.
#pragma once

#include <winnow/detail/select/calls/per_segment.hpp>
#include <winnow/detail/select/lists/segment_bests.hpp>

namespace winnow::detail {

template <Direction Best, class Exec, Source Offsets, Source S>
void fill_one_each(const Exec& exec, const Offsets& offsets, const S& source,
                   const StridedArray<item_t<S>>& values, IndexArray indices,
                   const SegmentReport& report) {
  with_items(offsets, [&](const auto& offset_items) {
    with_evaluated(exec, source, [&](const auto& items) {
      select_segment_bests<order_t<S, Best>>(exec, items, offset_items, values, indices, report);
    });
  });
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
  const Readback<index_t, Exec> bad_entry(exec);
  fill_one_each<Best>(exec, offsets, source, array_of(best.values), IndexArray(best.indices),
                      {{}, IndexArray(bad_entry.data())});
  if (bad_entry.wait() != no_index) refuse_offsets(call, offsets, source, *bad_entry.data());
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
                      {IndexArray(count), {}});
}

}  // namespace winnow::detail
