// Compacts with no regard to segments, so that no segment's length affects the balance. Each new
// offset is then the number of hits before the old one.
#pragma once

#include <winnow/detail/arguments/segments.hpp>
#include <winnow/detail/compact/emitters.hpp>
#include <winnow/detail/compact/ranked_hits.hpp>

namespace winnow::detail {

template <class Offsets>
struct MapOffsets {
  Offsets offsets;
  index_t items;
  HitsBefore hits_before;
  IndexArray new_offsets;
  SegmentReport report;

  KOKKOS_FUNCTION void operator()(index_t segment) const {
    const auto offset = static_cast<index_t>(offsets(segment));
    if (!is_valid_offset(offsets, segment, items)) {
      report.count.store(0, no_index);
      report.bad_entry.store(0, segment);
    }
    new_offsets.store(segment, hits_before(clamp(offset, 0, items)));
  }
};

/// Enqueues the writing of the new offsets and of the report,
/// then of the indices to the View `indices()`.
template <class Exec, Source Offsets, Source S, class Predicate, class Indices>
void filter_by_segment(const Exec& exec, const Offsets& offsets, const S& source,
                       const Predicate& predicate, IndexArray new_offsets,
                       const SegmentReport& report, Indices&& indices) {
  const index_t n = size_of(source);
  with_marker(exec, source, predicate, [&](const auto& marker) {
    const RankedHits<Exec> hits(exec, marker, report.count);
    with_items(offsets, [&]<class Items>(const Items& items) {
      launch_range(exec, "winnow::compact::map_offsets", items.size(),
                   MapOffsets<Items>{items, n, hits.before(), new_offsets, report});
    });
    const auto out = indices();
    hits.emit(EmitIndices<typename decltype(out)::value_type>{{}, array_of(out)});
  });
}

}  // namespace winnow::detail
