// Stable partition for GPUs with warps. Each team counts a run of consecutive words. It then sorts
// them tile by tile in shared memory, so that it writes each bin's slots in a row.
#pragma once

#include <winnow/detail/memory/team_memory.hpp>
#include <winnow/detail/primitives/across_teams.hpp>
#include <winnow/detail/primitives/digit_pass.hpp>
#include <winnow/detail/primitives/partition_plan.hpp>
#include <winnow/detail/primitives/scan.hpp>
#include <winnow/detail/source/batch.hpp>

namespace winnow::detail {

template <AnyTeam Team, class Pass>
struct PartitionRuns {
  using Warp = typename Team::Warp;
  using Shape = BatchShape<tuned::partitioned_per_thread, 1, Warp::lanes>;
  static constexpr int tile_items = Shape::count * Team::size;
  static_assert(partition_tile % tile_items == 0);

  Pass pass;
  index_t* counts;  ///< by bin, then by run

  KOKKOS_FORCEINLINE_FUNCTION Range own_tiles(const Team& team) const {
    return share_of(ceil_div(pass.words.size(), tile_items), team.index(), team.count());
  }

  KOKKOS_FORCEINLINE_FUNCTION index_t& own_count(const Team& team, int bin) const {
    return counts[index_t{bin} * team.count() + team.index()];
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void visit_tile(const Team& team, index_t tile, Visit&& visit) const {
    const index_t first =
        tile * tile_items + team.rank() / Warp::lanes * Shape::span + Warp::lane();
    visit_batch<Shape>(pass.words, {first, pass.words.size() - first}, visit);
  }
};

template <AnyTeam Team, class Pass>
struct CountRunsKernel {
  struct Shared {
    std::uint32_t counts[team_partition_bins];
  };

  PartitionRuns<Team, Pass> runs;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    for (int bin = team.rank(); bin < runs.pass.bins; bin += Team::size) shared.counts[bin] = 0;
    team.barrier();
    const Range tiles = runs.own_tiles(team);
    for (index_t tile = tiles.first; tile < tiles.last; ++tile) {
      runs.visit_tile(team, tile, [&](int /*j*/, typename Pass::Word word) {
        Team::fetch_add(&shared.counts[runs.pass.bin_of(word)], 1U);
      });
    }
    team.barrier();
    for (int bin = team.rank(); bin < runs.pass.bins; bin += Team::size) {
      runs.own_count(team, bin) = shared.counts[bin];
    }
  }
};

/// A team per bin scans that bin's counts; the last one scans the bins' totals.
template <AnyTeam Team>
struct ScanRunsKernel {
  using Shared = NoSharedMemory;
  index_t* counts;
  index_t runs;
  index_t* bin_firsts;
  int* arrived;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    const index_t in_bin = scan_in_place(team, counts + team.index() * runs, runs);
    if (team.rank() == 0) bin_firsts[team.index()] = in_bin;
    if (is_last_team(team, arrived)) counts_to_offsets(team, bin_firsts, team.count());
  }
};

template <AnyTeam Team, class Pass>
struct MoveRunsKernel {
  using Runs = PartitionRuns<Team, Pass>;
  using Warp = typename Team::Warp;
  using Word = typename Pass::Word;
  static constexpr int count = Runs::Shape::count;
  static constexpr int warps = Team::size / Warp::lanes;

  struct Shared {
    Word sorted[Runs::tile_items];
    std::uint16_t warp_places[warps][team_partition_bins];
    index_t next_slots[team_partition_bins];
    index_t slot_shifts[team_partition_bins];  ///< from a place in the sorted tile to a slot
  };

  /// Two to a register, which leaves room for the words.
  struct Ranks {
    static constexpr int half = word_bits / 2;
    std::uint32_t pairs[count / 2]{};

    KOKKOS_FORCEINLINE_FUNCTION void set(int j, int rank) {
      pairs[j / 2] += rank << (j % 2 * half);
    }
    KOKKOS_FORCEINLINE_FUNCTION std::uint32_t operator[](int j) const {
      return pairs[j / 2] >> (j % 2 * half) & low_bits(half);
    }
  };

  Runs runs;
  int bits;  ///< of a bin's number

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, std::byte* memory) const {
    Shared& shared = *reinterpret_cast<Shared*>(memory);
    const Pass& pass = runs.pass;
    for (int bin = team.rank(); bin < pass.bins; bin += Team::size) {
      shared.next_slots[bin] = pass.bin_firsts[bin] + runs.own_count(team, bin);
    }
    std::uint16_t* places = shared.warp_places[team.rank() / Warp::lanes];
    const Range tiles = runs.own_tiles(team);
    Word words[count];
    if (tiles.first < tiles.last) load_tile(team, tiles.first, words);
    for (index_t tile = tiles.first; tile < tiles.last; ++tile) {
      const index_t first = tile * Runs::tile_items;
      const auto items = static_cast<int>(min(pass.words.size() - first, Runs::tile_items));
      Ranks ranks;
      rank_in_warp(places, words, ranks);
      team.barrier();
      place_bins(team, shared, items);
      team.barrier();
      WINNOW_UNROLL
      for (int j = 0; j < count; ++j)
        shared.sorted[places[pass.bin_of(words[j])] + ranks[j]] = words[j];
      team.barrier();
      if (tile + 1 < tiles.last) load_tile(team, tile + 1, words);
      write_tile(team, shared, first, items);
    }
  }

  /// Words past the end get the very last places, which are never written out.
  KOKKOS_FORCEINLINE_FUNCTION void load_tile(const Team& team, index_t tile,
                                             Word (&words)[count]) const {
    WINNOW_UNROLL
    for (Word& word : words) word = static_cast<Word>(runs.pass.bins - 1) << runs.pass.shift;
    runs.visit_tile(team, tile, [&](int j, Word word) { words[j] = word; });
  }

  /// Counts the warp's words by bin, and gives each its rank within its bin.
  KOKKOS_FORCEINLINE_FUNCTION void rank_in_warp(std::uint16_t* counts, const Word (&words)[count],
                                                Ranks& ranks) const {
    for (int bin = Warp::lane(); bin < runs.pass.bins; bin += Warp::lanes) counts[bin] = 0;
    Warp::barrier();
    const LaneMask earlier_lanes = LaneMask::before(Warp::lane());
    const LaneMask later_lanes = LaneMask::after(Warp::lane());
    WINNOW_UNROLL
    for (int j = 0; j < count; ++j) {
      const std::uint32_t bin = runs.pass.bin_of(words[j]);
      const LaneMask peers = Warp::match(bin, bits);
      const int rank = counts[bin] + (peers & earlier_lanes).count();
      ranks.set(j, rank);
      Warp::barrier();
      if (!(peers & later_lanes).any()) counts[bin] = static_cast<std::uint16_t>(rank + 1);
      Warp::barrier();
    }
  }

  /// Turns the warps' counts into their first places in the sorted tile.
  KOKKOS_FORCEINLINE_FUNCTION void place_bins(const Team& team, Shared& shared, int items) const {
    int carried = 0;
    for (int first = 0; first < runs.pass.bins; first += Team::size) {
      const int bin = first + team.rank();
      int in_warp[warps]{};
      int in_bin = 0;
      if (bin < runs.pass.bins) {
        WINNOW_UNROLL
        for (int warp = 0; warp < warps; ++warp)
          in_bin += in_warp[warp] = shared.warp_places[warp][bin];
      }
      const Prefix<int> prefix = team.scan(in_bin);
      int place = carried + prefix.before;
      carried += prefix.total;
      if (bin >= runs.pass.bins) continue;

      // An impure source, whose words changed since they were counted, must not write out of
      // bounds.
      const index_t shift = shared.next_slots[bin] - place;
      shared.slot_shifts[bin] = min(shift, runs.pass.words.size() - min(place + in_bin, items));
      shared.next_slots[bin] += in_bin;
      WINNOW_UNROLL
      for (int warp = 0; warp < warps; ++warp) {
        shared.warp_places[warp][bin] = static_cast<std::uint16_t>(place);
        place += in_warp[warp];
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void write_tile(const Team& team, const Shared& shared, index_t first,
                                              int items) const {
    const auto write = [&](int place) {
      const Word word = shared.sorted[place];
      runs.pass.store(word, first & ~index_t{partition_tile - 1},
                      shared.slot_shifts[runs.pass.bin_of(word)] + place);
    };
    if (items == Runs::tile_items) {
      WINNOW_UNROLL
      for (int j = 0; j < count; ++j) write(j * Team::size + team.rank());
    } else {
      for (int place = team.rank(); place < items; place += Team::size) write(place);
    }
  }
};

template <AnyTeam Team, class Exec, class Pass>
void partition_by_teams(const Exec& exec, const Pass& pass, int runs) {
  using Runs = PartitionRuns<Team, Pass>;
  const Scratch<index_t, Exec> counts(exec, index_t{runs} * pass.bins);
  const ZeroedScratch<int, Exec> arrived(exec, 1);
  const Runs work{pass, counts.data()};
  Team::launch(exec, "winnow::partition::count", runs, CountRunsKernel<Team, Pass>{work});
  Team::launch(exec, "winnow::partition::scan", pass.bins,
               ScanRunsKernel<Team>{counts.data(), runs, pass.bin_firsts, arrived.data()});
  using Move = MoveRunsKernel<Team, Pass>;
  static_assert(sizeof(typename Move::Shared) ==
                partition_team_bytes(Team::size, Team::Warp::lanes, sizeof(typename Pass::Word)));
  launch_with_memory<Team>(exec, "winnow::partition::move", runs, sizeof(typename Move::Shared),
                           Move{work, bit_width(pass.bins - 1)});
}

}  // namespace winnow::detail
