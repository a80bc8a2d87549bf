// Lumping. A row's lump is the sum of its diagonal and dropped entries. One of those, the carrier,
// stays through the compaction and is then overwritten, so nothing ever has to be inserted.
#pragma once

#include <winnow/detail/compact/ranked_hits.hpp>
#include <winnow/detail/sparse/emit_all.hpp>
#include <winnow/detail/sparse/segment_sums.hpp>

namespace winnow::detail::crs {

template <class Offset, class Ordinal>
struct FindDiagonals {
  SegmentMap<Offset> map;
  const Ordinal* columns;
  index_t* carriers;

  KOKKOS_FORCEINLINE_FUNCTION Ordinal fetch(index_t entry) const { return columns[entry]; }
  KOKKOS_FORCEINLINE_FUNCTION void store(index_t entry, Ordinal column) const {
    if (column == map.segment_of(entry)) store_relaxed(carriers + column, entry);
  }
};

/// The carrier is the diagonal entry if there is one, which leaves a sorted row sorted.
template <class Offset>
struct KeepCarrier {
  Spans<Offset> rows;
  std::uint32_t* kept;
  index_t* carriers;

  KOKKOS_FUNCTION void operator()(index_t row) const {
    if (carriers[row] == no_index) carriers[row] = first_dropped(rows[row]);
    const index_t carrier = carriers[row];
    if (carrier != no_index) set_bits(kept + carrier / word_bits, 1U << (carrier % word_bits));
  }

  KOKKOS_FUNCTION index_t first_dropped(Range row) const {
    for (index_t at = row.first / word_bits; at < word_count(row.last); ++at) {
      const std::uint32_t dropped =
          bits_below(row.last, at) & ~bits_below(row.first, at) & ~load_relaxed(kept + at);
      if (dropped != 0) return at * word_bits + lowest_bit(dropped);
    }
    return no_index;
  }
};

template <class Ordinal, class Value>
struct StoreLump {
  const index_t* carriers;
  const Value* lumps;
  HitsBefore slot_of;
  Entries<Ordinal, Value> result;

  KOKKOS_FUNCTION void operator()(index_t row) const {
    if (carriers[row] == no_index) return;
    result.store(slot_of(carriers[row]), {static_cast<Ordinal>(row), lumps[row]});
  }
};

template <class Ordinal, class Value, class Exec>
class Lumps {
 public:
  /// `kept` marks the entries that stay as they are, none of them on the diagonal. The carriers are
  /// added to it. Waits for `exec` on the way.
  template <class Offset>
  Lumps(const Exec& exec, const SegmentMap<Offset>& map,
        const ConstEntries<Ordinal, Value>& entries, std::uint32_t* kept)
      : exec_(exec), n_rows_(map.spans.count), carriers_(exec, n_rows_), sums_(exec, n_rows_) {
    launch_range(exec, "winnow::sparse::clear_carriers", n_rows_,
                 Fill<index_t>{carriers_.data(), no_index});
    emit_all(exec, "winnow::sparse::find_diagonals", map.spans.items,
             FindDiagonals<Offset, Ordinal>{map, entries.columns, carriers_.data()});
    // Integers give the same sum in every order, and may wrap around.
    constexpr auto how = std::integral<Value> ? Summation::in_order : Summation::exact;
    sum_segments<how>(exec, map.spans, Terms<Value>{entries.values, kept}, sums_.data());
    launch_range(exec, "winnow::sparse::keep_carriers", n_rows_,
                 KeepCarrier<Offset>{map.spans, kept, carriers_.data()});
  }

  /// Enqueues the overwriting of the carriers in the compacted entries.
  void store(const HitsBefore& slot_of, const Entries<Ordinal, Value>& result) const {
    launch_range(exec_, "winnow::sparse::store_lumps", n_rows_,
                 StoreLump<Ordinal, Value>{carriers_.data(), sums_.data(), slot_of, result});
  }

 private:
  const Exec& exec_;
  index_t n_rows_;
  Scratch<index_t, Exec> carriers_;
  Scratch<Value, Exec> sums_;
};

}  // namespace winnow::detail::crs
