// What smallest_k_per_segment and largest_k_per_segment share.
#pragma once

#include <winnow/core/growing.hpp>
#include <winnow/core/results.hpp>
#include <winnow/detail/primitives/growing.hpp>
#include <winnow/detail/select/engine.hpp>
#include <winnow/detail/select/lists/segment_engine.hpp>

namespace winnow::detail {

template <class S, class Exec>
using segment_selection_t = SegmentSelection<item_t<S>, typename Exec::memory_space>;

template <class T>
struct SegmentOutput {
  OutputRows<T> rows;
  index_t most_k;
  bool may_have_rest;
};

/// Returns a bound on k.
template <class Exec, Source Offsets, Source S, PerSegment K>
index_t check_segment_ks(const Call<Exec>& call, const Offsets& offsets, const S& source,
                         const K& k) {
  const index_t n = call.check_source(source);
  check_segments(call, offsets, source);
  if constexpr (std::integral<K>) {
    require_in_range(call.name(), "k", to_k(k), highest<index_t>);
    return min(to_k(k), n);
  } else {
    static_assert(rank_of<K> == 1 && IndexNumber<item_t<K>>,
                  "winnow: a k per segment needs a source of integers, of rank 1");
    call.check_source(k);
    call.check_extent(k, 0, max(size_of(offsets) - 1, 0),
                      [&] { return "one less than in " + describe(offsets); });
    return n;
  }
}

template <class Exec, Source Offsets, Source S, AnyView Values, AnyView Indices, AnyView Count>
void check_segment_winners(const Call<Exec>& call, const Offsets& offsets, const S& source,
                           const Values& values, const Indices& indices, const Count& count,
                           index_t most_winners) {
  static_assert(
      std::is_signed_v<item_t<Count>>,
      "winnow: the count of a selection per segment needs a signed type, to report bad segments");
  check_values<1>(call, source, values);
  call.check_apart(values, offsets);
  call.template check_index_output<1>(indices, size_of(source) - 1, offsets, source, values);
  call.template check_index_output<0>(count, most_winners, offsets, source, values, indices);
  if (size_of(indices) > 0) call.check_fits(indices, no_index);
}

/// Enqueues the writing of `new_offsets`, `summary` and `total`, then of the winners to the
/// SegmentOutput `output()`.
template <Direction Best, class Exec, Source Offsets, Source S, PerSegment K, class GetOutput>
void fill_segments(const Exec& exec, const Offsets& offsets, const S& source, const K& k,
                   index_t most_k, IndexArray new_offsets, SegmentSummary* summary,
                   IndexArray total, GetOutput&& output) {
  const index_t n = size_of(source);
  with_items(offsets, [&]<class OffsetItems>(const OffsetItems& offset_items) {
    const auto select = [&]<class Ks>(const Ks& ks) {
      const SegmentPlaces<Exec> places(exec, WinnerCounts<OffsetItems, Ks>{offset_items, ks, n},
                                       new_offsets, summary, total);
      const SegmentOutput<item_t<S>> to = output();
      const auto& out = to.rows;
      if (to.may_have_rest) places.template fill_rest<order_t<S, Best>>(exec, out);
      const SegmentBounds bounds{n, size_of(offsets) - 1, min(most_k, to.most_k),
                                 min(out.values.size, n)};
      if (bounds.segments <= 0 || bounds.most_k == 0) return;
      with_evaluated(exec, source, [&](const auto& items) {
        select_segments<order_t<S, Best>>(exec, items, offset_items, new_offsets, places.totals(),
                                          bounds, out);
      });
    };
    if constexpr (std::integral<K>) {
      select(SameK{most_k});
    } else {
      with_items(k, select);
    }
  });
}

template <Direction Best, class Exec, Source Offsets, Source S, PerSegment K>
segment_selection_t<S, Exec> best_per_segment(const char* name, const Exec& exec,
                                              const Offsets& offsets, const S& source, const K& k) {
  const Call<Exec> call(name);
  const index_t most_k = check_segment_ks(call, offsets, source, k);
  return making_room([&] {
    const Readback<SegmentSummary, Exec> summary(exec);
    segment_selection_t<S, Exec> best;
    best.offsets = allocate<vector_t<index_t, Exec>>(exec, call.label("offsets"), size_of(offsets));
    fill_segments<Best>(
        exec, offsets, source, k, most_k, IndexArray(best.offsets), summary.data(), {}, [&] {
          const auto [winners, largest_k, bad_entry, fault] = summary.wait();
          if (fault == SegmentFault::offsets) refuse_offsets(call, offsets, source, bad_entry);
          if (fault != SegmentFault::none) {
            call.refuse(
                "the k of segment " + std::to_string(bad_entry) + " of " + describe(source) +
                (fault == SegmentFault::negative_k
                     ? " is negative"
                     : " is above the limit: 2^29, or 2^20 in a segment of over 2^31 items"));
          }
          best.values = allocate<vector_t<item_t<S>, Exec>>(exec, call.label("values"), winners);
          best.indices = allocate<vector_t<index_t, Exec>>(exec, call.label("indices"), winners);
          return SegmentOutput<item_t<S>>{rows_of(best.values, best.indices),
                                          min(largest_k, winners), false};
        });
    wait_for(exec);
    return best;
  });
}

template <Direction Best, class Exec, Source Offsets, Source S, PerSegment K, AnyView NewOffsets,
          AnyView Values, AnyView Indices, AnyView Count>
void best_per_segment(const char* name, const Exec& exec, const Offsets& offsets, const S& source,
                      const K& k, const NewOffsets& new_offsets, const Values& values,
                      const Indices& indices, const Count& count) {
  const Call<Exec> call(name);
  const index_t most_k = check_segment_ks(call, offsets, source, k);
  const index_t n = size_of(source);
  const index_t segments = max(size_of(offsets) - 1, 1);
  const index_t most_winners = most_k > n / segments ? n : most_k * segments;
  check_segment_winners(call, offsets, source, values, indices, count, most_winners);
  call.template check_index_output<1>(new_offsets, most_winners, offsets, source, values, indices,
                                      count);
  if constexpr (Source<K>) {
    [&](const auto&... outputs) { (call.check_apart(outputs, k), ...); }(new_offsets, values,
                                                                         indices, count);
  }
  call.check_same_shape(offsets, new_offsets);
  call.check_same_shape(values, indices);
  // Teams size their memory by the largest k, unless that may be beyond any such memory.
  const bool is_unknown = Source<K> && size_of(values) > tuned::most_shortlisted;
  const SegmentOutput<item_t<S>> output{rows_of(values, indices), is_unknown ? n : size_of(values),
                                        true};
  const Scratch<SegmentSummary, Exec> summary(exec, 1);
  fill_segments<Best>(exec, offsets, source, k, most_k, IndexArray(new_offsets), summary.data(),
                      IndexArray(count), [&] { return output; });
}

template <Direction Best, class Exec, Source Offsets, Source S, PerSegment K, AnyView NewOffsets,
          AnyView Values, AnyView Indices>
index_t best_per_segment(const char* name, const Exec& exec, const Offsets& offsets,
                         const S& source, const K& k, const NewOffsets& new_offsets,
                         Growing<Values> values, Growing<Indices> indices) {
  const Call<Exec> call(name);
  const auto enqueue = [&](const auto& count) {
    best_per_segment<Best>(name, exec, offsets, source, k, new_offsets,
                           as_far_as(values.view, indices.view),
                           as_far_as(indices.view, values.view), count);
  };
  const index_t count = fill_growing(call, exec, enqueue, values.view, indices.view);
  if (count == no_index)
    best_per_segment<Best>(name, exec, offsets, source, k);  // names the mistake
  return count;
}

}  // namespace winnow::detail
