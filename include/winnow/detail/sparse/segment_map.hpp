// Finds the segment of an item, so that kernels can have a thread per entry and still know its row.
// A table holds the segment of every 32nd item, which leaves each item a bisection of a few steps.
#pragma once

#include <winnow/detail/compact/engine.hpp>
#include <winnow/detail/primitives/search.hpp>
#include <winnow/detail/sparse/arrays.hpp>

namespace winnow::detail::crs {

/// Even with bad offsets, this reads within bounds and gives a segment that exists.
template <class Offset>
struct SegmentMap {
  Spans<Offset> spans;
  const index_t* table;

  KOKKOS_FORCEINLINE_FUNCTION index_t segment_of(index_t item) const {
    const index_t* near = table + static_cast<std::uint64_t>(item) / word_bits;
    return first_above(spans.offsets, {near[0] + 1, near[1] + 1}, item) - 1;
  }

  KOKKOS_FORCEINLINE_FUNCTION Range around(index_t item) const { return spans[segment_of(item)]; }
};

template <class Offset>
struct TabulateSegments {
  Spans<Offset> spans;
  index_t* table;

  KOKKOS_FUNCTION void operator()(index_t word) const {
    const index_t item = min(word * word_bits, spans.items - 1);
    table[word] = first_above(spans.offsets, {1, spans.count}, item) - 1;
  }
};

template <class Offset, class Exec>
class SegmentTable {
 public:
  /// Enqueues the filling of the table.
  SegmentTable(const Exec& exec, const Spans<Offset>& spans)
      : spans_(spans), table_(exec, word_count(spans.items) + 1) {
    launch_range(exec, "winnow::sparse::tabulate_segments", word_count(spans.items) + 1,
                 TabulateSegments<Offset>{spans, table_.data()});
  }

  SegmentMap<Offset> map() const { return {spans_, table_.data()}; }

 private:
  Spans<Offset> spans_;
  Scratch<index_t, Exec> table_;
};

/// One thread may loop over a segment up to this length. The limit is the same on all back ends,
/// since it decides how duplicates are summed.
inline constexpr int longest_short_segment = 256;

KOKKOS_FORCEINLINE_FUNCTION bool is_long(Range segment, int longest_short = longest_short_segment) {
  return segment.last - segment.first > longest_short;
}

/// Long segments get distinct, ascending numbers, which need far fewer bits than their own.
template <int LongestShort = longest_short_segment>
KOKKOS_FORCEINLINE_FUNCTION index_t long_number(index_t first_item) {
  return first_item / LongestShort;
}

template <class Offset>
struct InLongSegment {
  SegmentMap<Offset> map;
  int longest_short;

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Point<1>& item) const {
    return is_long(map.around(item[0]), longest_short);
  }
};

/// Marks the items of the long segments, waits, and calls `use(hits, their number)`.
template <class Exec, class Offset, class Use>
void with_long_items(const Exec& exec, const SegmentMap<Offset>& map, int longest_short,
                     const Use& use) {
  using Flags = GridSource<bool, 1, InLongSegment<Offset>, false>;
  const TestedItems<Flags, ByValue<Nonzero>> marker{{{{map.spans.items}}, {map, longest_short}},
                                                    {}};
  const Readback<index_t, Exec> count(exec);
  const MarkedHits<Exec> hits(exec, marker, IndexArray(count.data()));
  use(hits, count.wait());
}

}  // namespace winnow::detail::crs
