// filter_segments: the hits of each segment of a source. Segment s holds the items from
// `offsets(s)` up to `offsets(s + 1)`; the offsets ascend from 0 to the number of items. The
// indices are those of the source, ascending. Without a predicate, the nonzero items are the hits.
//
// The items are compacted with no regard to segments, so no segment's length affects the balance.
// Each new offset is then the number of hits before the old one.
#pragma once

#include <winnow/compact/emitters.hpp>
#include <winnow/compact/engine.hpp>
#include <winnow/core/call.hpp>
#include <winnow/core/segments.hpp>

namespace winnow {
namespace detail {

/// Writes for each word of a mask the number of hits before it in its tile.
template <class Team>
struct RankWordsKernel {
  using Shared = NoSharedMemory;
  using Warp = typename Team::Warp;
  static_assert(Tiling<Team>::most_spans * Team::size * word_bits <= 1 << 16);

  StoredWords mask;
  Tiling<Team> tiling;
  std::uint16_t* ranks;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    int own = 0;
    tiling.mark(team, team.index(), mask, [&](int, std::uint32_t word) { own += popcount(word); });
    int before = Warp::shuffle(team.scan(own).before, 0);
    const index_t first_word = tiling.first_word(team, team.index());
    tiling.mark(team, team.index(), mask, [&](int span, std::uint32_t word) {
      const Prefix<int> hits = Warp::scan(popcount(word));
      const index_t at = first_word + span * Warp::lanes;
      if (at < word_count(mask.size()))
        ranks[at] = static_cast<std::uint16_t>(before + hits.before);
      before += hits.total;
    });
  }
};

struct HitsBefore {
  const std::uint32_t* words;
  const std::uint16_t* word_ranks;
  const index_t* tile_ranks;
  index_t words_per_tile;

  KOKKOS_FORCEINLINE_FUNCTION index_t operator()(index_t item) const {
    if (item == 0) return 0;
    const index_t at = (item - 1) / word_bits;
    return tile_ranks[at / words_per_tile] + word_ranks[at] +
           popcount(words[at] & bits_below(item, at));
  }
};

/// Marked hits that can also tell how many come before any item.
template <class Exec>
class RankedHits : public MarkedHits<Exec> {
 public:
  template <class Marker>
  RankedHits(const Exec& exec, const Marker& marker, IndexSlots count)
      : MarkedHits<Exec>(exec, marker, count), word_ranks_(exec, word_count(marker.size())) {
    using Team = compact_team_t<Exec>;
    Team::launch(exec, "winnow::compact::rank_words", this->tiling().tiles,
                 RankWordsKernel<Team>{this->mask(), this->tiling(), word_ranks_.data()});
  }

  HitsBefore before() const {
    return {this->mask().data, word_ranks_.data(), this->tile_offsets(),
            this->tiling().words_per_tile()};
  }

 private:
  Scratch<std::uint16_t, Exec> word_ranks_;
};

template <class Offsets>
struct MapOffsets {
  Offsets offsets;
  index_t items;
  HitsBefore hits_before;
  IndexSlots new_offsets;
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
                       const Predicate& predicate, IndexSlots new_offsets,
                       const SegmentReport& report, Indices&& indices) {
  const index_t n = size_of(source);
  with_marker(exec, source, predicate, [&](const auto& marker) {
    const RankedHits<Exec> hits(exec, marker, report.count);
    with_items(offsets, [&]<class Items>(const Items& items) {
      launch_range(exec, "winnow::compact::map_offsets", items.size(),
                   MapOffsets<Items>{items, n, hits.before(), new_offsets, report});
    });
    const auto out = indices();
    hits.emit(EmitIndices<typename decltype(out)::value_type>{{}, slots_of(out)});
  });
}

}  // namespace detail

/// Returns the hits by segment. Waits for `exec`. Throws `std::invalid_argument` for bad offsets.
template <ExecutionSpace Exec, Source Offsets, Source S, Functor Predicate = detail::Nonzero>
Segments<typename Exec::memory_space> filter_segments(const Exec& exec, const Offsets& offsets,
                                                      const S& source,
                                                      const Predicate& predicate = {}) {
  using Vector = detail::vector_t<std::int64_t, Exec>;
  const detail::Call<Exec> call("winnow::filter_segments");
  detail::check_segments(call, offsets, source);
  const detail::Readback<std::int64_t, Exec> total(exec);
  const detail::Readback<std::int64_t, Exec> bad_entry(exec);
  Segments<typename Exec::memory_space> hits;
  hits.offsets = detail::allocate<Vector>(exec, call.label("offsets"), detail::size_of(offsets));
  detail::filter_by_segment(
      exec, offsets, source, predicate, detail::IndexSlots(hits.offsets),
      {detail::IndexSlots(total.data()), detail::IndexSlots(bad_entry.data())}, [&] {
        const std::int64_t count = total.wait();
        if (count == no_index) detail::refuse_offsets(call, offsets, source, *bad_entry.data());
        return hits.indices = detail::allocate<Vector>(exec, call.label("indices"), count);
      });
  detail::wait_for(exec);
  return hits;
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
  detail::filter_by_segment(exec, offsets, source, predicate, detail::IndexSlots(new_offsets),
                            {detail::IndexSlots(count), {}}, [&] { return indices; });
}

template <ExecutionSpace Exec, Source Offsets, Source S, AnyView NewOffsets, AnyView Indices,
          AnyView Count>
void filter_segments(const Exec& exec, const Offsets& offsets, const S& source,
                     const NewOffsets& new_offsets, const Indices& indices, const Count& count) {
  winnow::filter_segments(exec, offsets, source, detail::Nonzero{}, new_offsets, indices, count);
}

}  // namespace winnow
