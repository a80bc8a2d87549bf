// A tile's way from the source to the output that keeps the hits' values on chip in between, so
// that a copy reads its source once. TileAsMask documents the interface.
#pragma once

#include <winnow/detail/compact/emitters.hpp>
#include <winnow/detail/compact/engine.hpp>

namespace winnow::detail {

template <AnyTeam Team, class Marker>
struct TileAsValues {
  using Warp = typename Team::Warp;
  using T = typename Marker::T;
  using Shape = typename Marker::template Shape<Team>;

  /// One batch per thread.
  static constexpr int tile_items = Shape::count * Team::size;

  /// One scan adds up both the hits and the tallies of a DeviceBoundTest. A tally counts this
  /// much, which is more than all hits of a tile.
  static constexpr int per_tally = 2 * tile_items;

  struct Shared {
    alignas(T) std::byte values[tile_items * sizeof(T)];
  };

  struct Marked {
    Prefix<int> hits;
    std::uint32_t word;  ///< of the warp's batches, in the order of the items
    T items[Shape::count];
  };

  Marker marker;
  StridedArray<T> out;

  KOKKOS_FORCEINLINE_FUNCTION void mark(const Team& team, Shared& /*shared*/, int tile,
                                        int /*turn*/, Marked& marked) const {
    const index_t warp_first = index_t{tile} * tile_items + team.rank() / Warp::lanes * Shape::span;
    const T* items = nullptr;
    // While a team looks back and emits it has no loads in flight, so each prefetches a later
    // tile for the team that will take it.
    marker.items.will_read(
        team, (index_t{tile} + team.count() / tuned::prefetches_per_round) * tile_items,
        tile_items);
    const int tally = with_run_test(marker.test, warp_first, [&](const auto& test) {
      marked.word = Warp::template to_item_order<Shape::group>(test_batch<Shape>(
          marker.items, marker.template start_of<Team>(warp_first), test, marked.items, items));
    });
    if constexpr (!loads_into_registers) memmove(marked.items, items, sizeof(marked.items));
    marked.hits = team.scan(popcount(marked.word) + tally * per_tally);
    if constexpr (DeviceBoundTest<decltype(marker.test)>) {
      const index_t in_tile = marked.hits.total / per_tally;
      if (team.rank() == 0 && in_tile != 0) Kokkos::atomic_add(marker.test.total_tally, in_tile);
      marked.hits = {marked.hits.before % per_tally, marked.hits.total % per_tally};
    }
  }

  /// Packs the hits into shared memory. A group's place follows from the word that covers it.
  KOKKOS_FORCEINLINE_FUNCTION void keep(const Team& /*team*/, Shared& shared,
                                        const Marked& marked) const {
    if (!Warp::any(marked.word != 0)) return;
    T* values = reinterpret_cast<T*>(shared.values);
    WINNOW_UNROLL
    for (int j = 0; j < Shape::count; j += Shape::group) {
      const unsigned in_span = Shape::offset(j) + Warp::lane() * Shape::group;
      const auto owner = static_cast<int>(in_span / word_bits);
      const std::uint32_t word = Warp::shuffle(marked.word, owner);
      const unsigned shift = in_span % word_bits;
      T* next =
          values + Warp::shuffle(marked.hits.before, owner) + popcount(word & ((1U << shift) - 1));
      const std::uint32_t own = word >> shift;
      WINNOW_UNROLL
      for (int member = 0; member < Shape::group; ++member) {
        if ((own & (1U << member)) != 0) *next++ = marked.items[j + member];
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void emit(const Team& team, Shared& shared, int /*tile*/,
                                        int /*turn*/, const Prefix<int>& hits,
                                        index_t first_slot) const {
    const T* values = reinterpret_cast<const T*>(shared.values);
    const auto count = static_cast<int>(clamp(out.size - first_slot, 0, hits.total));
    // Warps start at multiples of their width in the output, and so write whole cache lines.
    const auto lead_in = static_cast<int>(first_slot % Warp::lanes);
    for (int hit = team.rank() - lead_in; hit < count; hit += Team::size) {
      if (hit >= 0) out[first_slot + hit] = values[hit];
    }
  }
};

/// As `compact`, and with one read of the source where the back end allows.
template <class Exec, class Marker, class Items>
void copy_hits(const Exec& exec, const Marker& marker, const EmitValues<Items>& emitter,
               IndexArray total) {
  using Team = compact_team_t<Exec>;
  if constexpr (Team::has_forward_progress && !std::same_as<Marker, StoredWords> &&
                !std::same_as<Marker, TestedItems<FlatSource<Flag>, IsHit>> &&
                sizeof(typename Items::value_type) <= tuned::mark_batch_bytes) {
    using Tiles = TileAsValues<Team, Marker>;
    const CompactPlan plan =
        plan_compaction(exec, marker, CompactOutput::values, Tiles::tile_items);
    if (plan.strategy == CompactStrategy::one_pass_with_values)
      return launch_one_pass<Team>(exec, Tiles{marker, emitter.out}, plan.tiles, total);
    // Only large items can have too many tiles, so the others are spared a second kernel.
    if constexpr (Tiles::tile_items * most_value_tiles < most_items) {
      compact(exec, marker, emitter, total);
    } else {
      throw_unavailable_strategy();
    }
  } else {
    compact(exec, marker, emitter, total);
  }
}

}  // namespace winnow::detail
