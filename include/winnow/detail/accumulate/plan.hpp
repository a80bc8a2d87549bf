// Chooses how an accumulation keeps its partial results, and the sizes of its launches.
#pragma once

#include <winnow/detail/tuning/tuning.hpp>

namespace winnow::detail {

/// All contributions to one section of the totals.
struct AccumulateProblem {
  index_t items;
  index_t steps;
  TeamShape team;
  index_t slots;
  index_t busy_slots;  ///< the first ones, which ordinary data stays within
  bool in_one_section;
  index_t partial_bytes;
  index_t total_bytes;
  index_t spare_bytes;  ///< that a spool, or large windows, may take
  bool may_spool;       ///< the items can be read twice, and travel as records
  bool minds_crowds;
  bool counts_overflows;
  bool may_add_directly = false;
};

/// How a GPU team uses its memory: a window of the first slots, a cache for the hot ones beyond it,
/// and what waits for its spool.
struct TeamPlan {
  int window = 0;         ///< slots
  int copies = 1;         ///< of each slot in the window: a power of two
  int cache_bits = 0;     ///< zero if the window holds all slots
  int spool_room = 0;     ///< the records that may wait, per range
  bool may_pair = false;  ///< two teams may read the same items, and take half of the slots each

  // Bytes into the team's memory, which starts with the cells.
  int owners_at = 0;
  int tags_at = 0;
  int spool_at = 0;
  int bytes = 0;

  KOKKOS_FORCEINLINE_FUNCTION int cache_size() const {
    return cache_bits == 0 ? 0 : 1 << cache_bits;
  }
  KOKKOS_FORCEINLINE_FUNCTION int cells() const { return window * copies + cache_size(); }
};

struct SpoolPlan {
  /// Records go out in groups that fill whole sectors, since the memory is slow to take a part.
  static constexpr std::uint32_t group = 16;
  /// The start of a team's memory for it, which has two counts per range.
  static constexpr index_t counts_bytes = 2 * sizeof(std::uint32_t) * tuned::most_spool_ranges;

  int ranges = 0;              ///< zero for no spool
  int range_bits = 0;          ///< a range has 2^range_bits slots
  std::uint32_t capacity = 0;  ///< of a list
};

struct ThreadPlan {
  int window = 0;  ///< slots
  int copies = 1;  ///< of each slot in the window: a power of two
  bool all_near = false;
};

struct OutboxPlan {
  int cache_bits = 0;
  std::uint32_t capacity = 0;  ///< of a list
  index_t bytes = 0;
};

enum class AccumulateStrategy {
  direct,         ///< a GPU thread per item sends an atomic
  window,         ///< each team has private copies of all slots
  through_cache,  ///< a GPU team keeps what it can, and sends the rest by atomics
  spool,          ///< as that, unless the device finds the items scattered, and groups them first
  through_outbox  ///< a CPU thread keeps what it can, and lists the rest for their owners
};

struct AccumulatePlan {
  AccumulateStrategy strategy;
  int teams;

  // On a GPU.
  TeamPlan team{};
  SpoolPlan spool{};
  TeamPlan spooling_team{};
  bool looks_for_full_counts = false;

  // On a CPU.
  ThreadPlan thread{};
  OutboxPlan outbox{};
  index_t rounds = 1;
};

AccumulatePlan plan(const AccumulateProblem& problem, const DeviceInfo& device,
                    const Tuning& tuning);

constexpr int stripes_for(int threads) {
  return threads * items_within(tuned::usual_stripes, threads, tuned::most_stripes_per_thread);
}

/// An accumulation whose totals cannot be the target.
struct TableProblem {
  index_t items;
  index_t item_bytes;
  index_t places;
  index_t total_bytes;
};

struct TablePlan {
  std::uint32_t entries = 0;  ///< of a hash table, or zero if every place gets totals
  int teams = 0;
};

TablePlan plan(const TableProblem& problem, const DeviceInfo& device, const Tuning& tuning);

/// The totals of an exact sum.
struct ExactProblem {
  index_t places;
  index_t most_bytes;
  bool has_one_block = false;
};

struct ExactPlan {
  index_t slots;
  bool surveys;  ///< not every place has a slot for every block, so a first read finds those in use
};

ExactPlan plan(const ExactProblem& problem, const DeviceInfo& device, const Tuning& tuning);

}  // namespace winnow::detail
