// Compaction in one launch, by the decoupled look-back of Merrill and Garland: a tile publishes its
// own count at once, adds up earlier tiles' counts back to the nearest running sum, and publishes
// its own running sum.
//
// A team looks back for a tile only after it has marked its next one. By then the earlier tiles
// have all been counted, so teams hardly wait and the memory never idles.
#pragma once

#include <winnow/detail/arguments/outputs.hpp>
#include <winnow/detail/compact/markers.hpp>
#include <winnow/detail/memory/scratch.hpp>
#include <winnow/detail/primitives/across_teams.hpp>

namespace winnow::detail {

/// One word per tile, which is zero until the tile is counted.
class TileStates {
 public:
  explicit TileStates(std::uint64_t* states) : states_(states) {}

  KOKKOS_FORCEINLINE_FUNCTION void publish_count(int tile, index_t count) const {
    store_relaxed(states_ + tile, static_cast<std::uint64_t>(count) | published);
  }
  KOKKOS_FORCEINLINE_FUNCTION void publish_sum(int tile, index_t sum) const {
    store_relaxed(states_ + tile, static_cast<std::uint64_t>(sum) | published | is_sum);
  }
  KOKKOS_FORCEINLINE_FUNCTION void clear(int tile) const { states_[tile] = 0; }

  /// The number of hits before `tile`. One warp calls this.
  template <AnyWarp Warp>
  KOKKOS_FORCEINLINE_FUNCTION index_t look_back(int tile) const {
    index_t own = 0;
    bool found = false;
    for (int nearest = tile - 1 - Warp::lane(); !found; nearest -= windows * Warp::lanes) {
      std::uint64_t states[windows];
      WINNOW_UNROLL
      for (int j = 0; j < windows; ++j) states[j] = read(nearest - j * Warp::lanes);
      WINNOW_UNROLL
      for (int j = 0; j < windows; ++j) {
        if (found) continue;
        while (states[j] == 0) states[j] = read(nearest - j * Warp::lanes);
        const LaneMask sums = Warp::ballot((states[j] & is_sum) != 0);
        if (!(sums & LaneMask::before(Warp::lane())).any())
          own += static_cast<index_t>(states[j] % is_sum);
        found = sums.any();
      }
    }
    return Warp::scan(own).total;
  }

 private:
  static constexpr std::uint64_t published = std::uint64_t{1} << 63U;
  static constexpr std::uint64_t is_sum = std::uint64_t{1} << 62U;

  static constexpr int windows = tuned::look_back_windows;

  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t read(int tile) const {
    return tile < 0 ? published | is_sum : load_relaxed(states_ + tile);
  }

  std::uint64_t* states_;
};

struct OnePassCounters {
  int claimed;
  int arrived;
};

/// TileAsMask documents the interface of Tiles.
template <AnyTeam Team, class Tiles>
struct OnePassKernel {
  using Warp = typename Team::Warp;

  struct Shared {
    typename Tiles::Shared tiles;
    index_t first_slot;
    int next_tile;
  };

  Tiles tiles;
  int tile_count;
  TileStates states;
  OnePassCounters* counters;
  IndexArray total;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    if (is_cancelled(tiles.marker)) return;
    int tile = team.index();
    if (claims_tiles(team)) {
      if (team.rank() == 0) shared.next_tile = claim(team);
      team.barrier();
      tile = shared.next_tile;
      team.barrier();
    }

    int waiting = -1;
    Prefix<int> waiting_hits{};
    for (int turn = 0; tile < tile_count || waiting >= 0; turn ^= 1) {
      const bool marks = tile < tile_count;
      typename Tiles::Marked marked{};
      if (marks) tiles.mark(team, shared.tiles, tile, turn, marked);
      if (team.rank() < Warp::lanes) {
        lead(team, shared, marks ? tile : -1, marked.hits.total, waiting, waiting_hits.total);
      }
      team.barrier();
      const int next_tile = shared.next_tile;
      if (waiting >= 0) {
        tiles.emit(team, shared.tiles, waiting, turn ^ 1, waiting_hits, shared.first_slot);
      }
      team.barrier();
      if (marks) tiles.keep(team, shared.tiles, marked);
      waiting = marks ? tile : -1;
      waiting_hits = marked.hits;
      tile = next_tile;
    }
    clean_up(team);
  }

  /// A team that takes several tiles must claim them in order: a tile is then never waited for
  /// before a running team holds it.
  KOKKOS_FORCEINLINE_FUNCTION bool claims_tiles(const Team& team) const {
    return team.count() < tile_count;
  }

  KOKKOS_FORCEINLINE_FUNCTION int claim(const Team& team) const {
    return claims_tiles(team) ? Kokkos::atomic_fetch_add(&counters->claimed, 1) : tile_count;
  }

  /// The first warp's work between marking one tile and emitting the one before. Either may be -1.
  KOKKOS_FORCEINLINE_FUNCTION void lead(const Team& team, Shared& shared, int marked,
                                        int marked_hits, int waiting, int waiting_hits) const {
    const bool leader = team.rank() == 0;
    int next_tile = tile_count;
    if (leader && marked >= 0) {
      if (marked + 1 < tile_count) states.publish_count(marked, marked_hits);
      next_tile = claim(team);
    }
    const index_t before = waiting > 0 ? states.template look_back<Warp>(waiting) : 0;
    if (!leader) return;
    if (waiting + 1 == tile_count) {
      total.store(0, before + waiting_hits);
    } else if (waiting >= 0) {
      states.publish_sum(waiting, before + waiting_hits);
    }
    shared.first_slot = before;
    shared.next_tile = next_tile;
  }

  KOKKOS_FORCEINLINE_FUNCTION void clean_up(const Team& team) const {
    if (tile_count == 1 || !is_last_team(team, &counters->arrived)) return;
    for (int tile = team.rank(); tile < tile_count; tile += Team::size) states.clear(tile);
    if (team.rank() == 0) counters->claimed = 0;
  }
};

template <AnyTeam Team, class Exec, class Tiles>
void launch_one_pass(const Exec& exec, const Tiles& tiles, int tile_count, IndexArray total) {
  const ZeroedScratch<OnePassCounters, Exec> counters(exec, 1);
  const ZeroedScratch<std::uint64_t, Exec> states(exec, tile_count);
  using Kernel = OnePassKernel<Team, Tiles>;
  const int teams = min(tile_count, resident_teams<Team>(exec, sizeof(typename Kernel::Shared)));
  Team::launch(exec, "winnow::compact::one_pass", teams,
               Kernel{tiles, tile_count, TileStates(states.data()), counters.data(), total});
}

}  // namespace winnow::detail
