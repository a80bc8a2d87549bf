// The second half of compaction: turns a tile's mask into consecutive slots of the output.
//
// An emitter has a `capacity`, a `fetch(index)` and a `store(slot, fetched)`. They are two steps so
// that a thread can have several fetches in flight.
#pragma once

#include <winnow/detail/backend/list_bits.hpp>
#include <winnow/detail/compact/tiling.hpp>

namespace winnow::detail {

/// A warp's hits on their way out. Lanes find hits word by word but emit them slot by slot, so
/// that their stores are adjacent at every density.
template <AnyTeam Team, class Emitter>
class HitStage {
  using Warp = typename Team::Warp;
  static constexpr int capacity =
      Team::is_serial ? tuned::cpu_staged_hits : Warp::lanes * word_bits;
  static constexpr int fetches_in_flight = Team::is_serial ? 1 : Emitter::fetches_in_flight;

  /// Pads each 64 entries with one bank of shared memory, so that lanes with equal numbers of hits
  /// write to different banks.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr unsigned padded(unsigned hit) {
    return Team::has_warps ? hit + hit / 64 * 2 : hit;
  }

 public:
  /// The distances of the hits from the warp's first item.
  using Distances = std::uint16_t[padded(capacity)];
  static_assert(Tiling<Team>::most_spans * Tiling<Team>::span_items <= 1 << 16);

  KOKKOS_FORCEINLINE_FUNCTION HitStage(const Emitter& emitter, Distances& distances,
                                       index_t first_item, index_t first_slot)
      : emitter_(emitter), distances_(distances), first_item_(first_item), next_slot_(first_slot) {}

  KOKKOS_FORCEINLINE_FUNCTION void add(int span, std::uint32_t word) {
    if (!Warp::any(word != 0)) return;
    const Prefix<int> hits = Warp::scan(popcount(word));
    if (staged_ + hits.total > capacity) flush();
    const int word_first = (span * Warp::lanes + Warp::lane()) * word_bits;
    for (unsigned hit = staged_ + hits.before; word != 0; word &= word - 1, ++hit) {
      distances_[padded(hit)] = static_cast<std::uint16_t>(word_first + lowest_bit(word));
    }
    staged_ += hits.total;
  }

  /// Adds all words of a CPU thread, which could predict no branch on a word or on a bit.
  KOKKOS_FORCEINLINE_FUNCTION void add_without_branches(const std::uint32_t (*words)[1],
                                                        int spans) {
    std::uint16_t nonzero[Tiling<Team>::most_spans];
    int count = 0;
    for (int span = 0; span < spans; ++span) {
      nonzero[count] = static_cast<std::uint16_t>(span);
      count += words[span][0] != 0 ? 1 : 0;
    }
    for (int i = 0; i < count; ++i) {
      if (staged_ + word_bits > capacity) flush();
      const auto first = static_cast<std::uint16_t>(nonzero[i] * word_bits);
      staged_ += list_bits(words[nonzero[i]][0], first, distances_ + staged_);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void flush() {
    Warp::barrier();
    const auto count = static_cast<int>(clamp(emitter_.capacity() - next_slot_, 0, staged_));
    for (int first = Warp::lane(); first < count; first += fetches_in_flight * Warp::lanes) {
      decltype(emitter_.fetch(first_item_)) fetched[fetches_in_flight]{};
      WINNOW_UNROLL
      for (int j = 0; j < fetches_in_flight; ++j) {
        const int hit = first + j * Warp::lanes;
        if (hit < count) fetched[j] = emitter_.fetch(first_item_ + distances_[padded(hit)]);
      }
      WINNOW_UNROLL
      for (int j = 0; j < fetches_in_flight; ++j) {
        const int hit = first + j * Warp::lanes;
        if (hit < count) emitter_.store(next_slot_ + hit, fetched[j]);
      }
    }
    Warp::barrier();
    next_slot_ += staged_;
    staged_ = 0;
  }

 private:
  const Emitter& emitter_;
  Distances& distances_;
  index_t first_item_;
  index_t next_slot_;
  int staged_ = 0;
};

/// A tile's way from the source to the output, which keeps only its mask in between.
template <AnyTeam Team, class Marker, class Emitter>
struct TileAsMask {
  using Warp = typename Team::Warp;
  using Stage = HitStage<Team, Emitter>;

  struct Shared {
    std::uint32_t words[2][Tiling<Team>::most_spans][Team::size];
    typename Stage::Distances distances[Team::size / Warp::lanes];
  };

  /// What a thread holds of a tile from `mark` until `keep`.
  struct Marked {
    Prefix<int> hits;
  };

  Marker marker;
  Tiling<Team> tiling;
  Emitter emitter;

  /// Tests the tile's items. The tile before it may still be waiting for `emit`, so consecutive
  /// tiles of a team alternate their `turn` between 0 and 1.
  KOKKOS_FORCEINLINE_FUNCTION void mark(const Team& team, Shared& shared, int tile, int turn,
                                        Marked& marked) const {
    int own_hits = 0;
    tiling.mark(team, tile, marker, [&](int span, std::uint32_t word) {
      shared.words[turn][span][team.rank()] = word;
      own_hits += popcount(word);
      if constexpr (std::same_as<Marker, StoredWords>) {
        if (marker.to_clear == nullptr || word == 0) return;
        marker.to_clear[tiling.first_word(team, tile) + span * Warp::lanes] = 0;
      }
    });
    marked.hits = team.scan(own_hits);
  }

  /// Called once the tile before has been emitted.
  KOKKOS_FORCEINLINE_FUNCTION void keep(const Team& /*team*/, Shared& /*shared*/,
                                        const Marked& /*marked*/) const {}

  KOKKOS_FORCEINLINE_FUNCTION void emit(const Team& team, Shared& shared, int tile, int turn,
                                        const Prefix<int>& hits, index_t first_slot) const {
    if (hits.total == 0) return;
    Stage stage(emitter, shared.distances[team.rank() / Warp::lanes], tiling.warp_first(team, tile),
                first_slot + Warp::shuffle(hits.before, 0));
    if constexpr (Team::is_serial) {
      stage.add_without_branches(shared.words[turn], tiling.spans);
    } else {
      for (int span = 0; span < tiling.spans; ++span) {
        stage.add(span, shared.words[turn][span][team.rank()]);
      }
    }
    stage.flush();
  }
};

/// Emits one tile per team, from the slots that an earlier kernel counted.
template <AnyTeam Team, class Tiles>
struct EmitKernel {
  using Shared = typename Tiles::Shared;

  Tiles tiles;
  const index_t* first_slots;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    const index_t first_slot = first_slots[team.index()];
    if (first_slots[team.index() + 1] == first_slot) return;
    typename Tiles::Marked marked;
    tiles.mark(team, shared, team.index(), 0, marked);
    tiles.emit(team, shared, team.index(), 0, marked.hits, first_slot);
  }
};

}  // namespace winnow::detail
