// Stable partition by a small number, for CPUs and for GPUs without a native form. Each worker
// counts a run of consecutive items, and then moves them one by one to the slots set aside for it.
#pragma once

#include <winnow/core/scratch.hpp>

namespace winnow::detail {

/// The table of counts has at most this many entries, unless one worker's row alone has more.
inline constexpr index_t most_partition_counters = index_t{1} << 21;

struct PartitionTable {
  index_t items;
  index_t workers;
  index_t bins;
  index_t* counts;      ///< by worker, then by bin
  index_t* bin_firsts;  ///< one more than the bins
};

template <class BinOf>
struct CountPerWorker {
  PartitionTable table;
  BinOf bin_of;

  KOKKOS_FUNCTION void operator()(index_t worker) const {
    const BinOf bin_at = bin_of;
    index_t* counts = table.counts + worker * table.bins;
    for (index_t bin = 0; bin < table.bins; ++bin) counts[bin] = 0;
    const Range own = share_of(table.items, worker, table.workers);
    for (index_t item = own.first; item < own.last; ++item) ++counts[bin_at(item)];
  }
};

struct ScanWithinBin {
  PartitionTable table;

  KOKKOS_FUNCTION void operator()(index_t bin) const {
    index_t before = 0;
    for (index_t worker = 0; worker < table.workers; ++worker) {
      index_t& count = table.counts[worker * table.bins + bin];
      before += count;
      count = before - count;
    }
    table.bin_firsts[bin] = before;
  }
};

/// One team replaces `counts[0, size)` by their prefix sums, and appends the total.
template <class Team>
struct ScanKernel {
  using Shared = NoSharedMemory;
  index_t* counts;
  index_t size;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    const index_t total = scan_in_place(team, counts, size);
    if (team.rank() == 0) counts[size] = total;
  }
};

template <class BinOf, class Move>
struct MovePerWorker {
  PartitionTable table;
  BinOf bin_of;
  Move move;

  KOKKOS_FUNCTION void operator()(index_t worker) const {
    const BinOf bin_at = bin_of;
    const Move move_item = move;
    index_t* slots = table.counts + worker * table.bins;
    for (index_t bin = 0; bin < table.bins; ++bin) slots[bin] += table.bin_firsts[bin];
    const Range own = share_of(table.items, worker, table.workers);
    for (index_t item = own.first; item < own.last; ++item) move_item(item, slots[bin_at(item)]++);
  }
};

/// Enqueues `move(item, slot)` for each item, with slots in the order of `bin_of(item)` and then of
/// the items. `bin_firsts` gets each bin's first slot, and the number of items after the last.
template <class Exec, class BinOf, class Move>
void partition_by_workers(const Exec& exec, index_t items, index_t bins, const BinOf& bin_of,
                          const Move& move, index_t* bin_firsts) {
  using Team = team_t<Exec, 256, 1>;
  const index_t least_items = max(bins, is_cpu<Exec> ? 4096 : 64);
  const index_t workers =
      clamp(min(items / least_items, most_partition_counters / bins), 1, exec.concurrency());
  const Scratch<index_t, Exec> counts(exec, workers * bins);
  const PartitionTable table{items, workers, bins, counts.data(), bin_firsts};
  launch_range(exec, "winnow::partition::count", workers, CountPerWorker<BinOf>{table, bin_of});
  launch_range(exec, "winnow::partition::scan_workers", bins, ScanWithinBin{table});
  Team::launch(exec, "winnow::partition::scan_bins", 1, ScanKernel<Team>{bin_firsts, bins});
  launch_range(exec, "winnow::partition::move", workers,
               MovePerWorker<BinOf, Move>{table, bin_of, move});
}

}  // namespace winnow::detail
