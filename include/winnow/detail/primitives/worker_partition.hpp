// Stable partition by a small number, for CPUs and for GPUs without a native form. Each worker
// counts a run of consecutive items, and then moves them one by one to the slots set aside for it.
#pragma once

#include <winnow/detail/memory/scratch.hpp>
#include <winnow/detail/primitives/digit_pass.hpp>
#include <winnow/detail/primitives/scan.hpp>

namespace winnow::detail {

struct PartitionTable {
  index_t items;
  index_t workers;
  index_t bins;
  index_t* counts;      ///< by worker, then by bin
  index_t* bin_firsts;  ///< one more than the bins
};

template <class Pass>
struct CountPerWorker {
  PartitionTable table;
  Pass shared_pass;

  KOKKOS_FUNCTION void operator()(index_t worker) const {
    const local_t<Pass> pass = shared_pass;
    index_t* counts = table.counts + worker * table.bins;
    for (index_t bin = 0; bin < table.bins; ++bin) counts[bin] = 0;
    const Range own = share_of(table.items, worker, table.workers);
    for (index_t item = own.first; item < own.last; ++item) ++counts[pass.bin_of(pass.words(item))];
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
template <AnyTeam Team>
struct ScanKernel {
  using Shared = NoSharedMemory;
  index_t* counts;
  index_t size;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    counts_to_offsets(team, counts, size);
  }
};

template <class Pass>
struct MovePerWorker {
  PartitionTable table;
  Pass shared_pass;

  KOKKOS_FUNCTION void operator()(index_t worker) const {
    const local_t<Pass> pass = shared_pass;
    const index_t items = table.items;
    index_t* slots = table.counts + worker * table.bins;
    for (index_t bin = 0; bin < table.bins; ++bin) slots[bin] += table.bin_firsts[bin];
    const Range own = share_of(items, worker, table.workers);
    for (index_t item = own.first; item < own.last; ++item) {
      const auto word = pass.words(item);
      const index_t slot = slots[pass.bin_of(word)]++;
      // An impure source, whose words changed since they were counted, must not write out of
      // bounds.
      if (slot < items) pass.store(word, item & ~index_t{partition_tile - 1}, slot);
    }
  }
};

template <class Exec, class Pass>
void partition_by_workers(const Exec& exec, const Pass& pass, index_t workers) {
  using Team = team_t<Exec, tuned::lone_team>;
  const index_t items = pass.words.size();
  const index_t bins = pass.bins;
  const Scratch<index_t, Exec> counts(exec, workers * bins);
  const PartitionTable table{items, workers, bins, counts.data(), pass.bin_firsts};
  launch_range(exec, "winnow::partition::count", workers, CountPerWorker<Pass>{table, pass});
  launch_range(exec, "winnow::partition::scan_workers", bins, ScanWithinBin{table});
  Team::launch(exec, "winnow::partition::scan_bins", 1, ScanKernel<Team>{pass.bin_firsts, bins});
  launch_range(exec, "winnow::partition::move", workers, MovePerWorker<Pass>{table, pass});
}

}  // namespace winnow::detail
