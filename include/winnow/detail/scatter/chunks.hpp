// A GPU team works through a body's items in chunks, and empties its tables after each. A sample of
// what one chunk did decides the size of the next, and how threads take their items.
#pragma once

#include <winnow/detail/backend/own_warp.hpp>
#include <winnow/detail/scatter/plan.hpp>

namespace winnow::detail {

struct Chunking {
  int steps;               ///< the items of each thread: whole groups
  int group = 1;           ///< the consecutive ones
  bool is_stencil = true;  ///< items make several adds
  bool has_runs = false;
  bool merges = false;      ///< neighbouring lanes combine their values for one slot
  bool is_crowded = false;  ///< private bins of doubles have given way to tables, for good
};

struct NextChunk {
  index_t first;
  Chunking chunking;
};
static_assert(sizeof(NextChunk) <= chunk_header_bytes);

/// What one warp saw in a chunk.
struct ChunkSample {
  int lanes;
  int adds = 0;
  int misses = 0;

  // Of the target with the most adds.
  int busiest_adds = 0;
  int runs = 0;
  int repeats = 0;  ///< the items whose last add went where that of the item before did

  // The lanes whose last add went where that of another did.
  int repeating_lanes = 0;  ///< the next
  int crowded_lanes = 0;    ///< any near one
};

KOKKOS_FORCEINLINE_FUNCTION int power_of_two_up_to(index_t number) {
  return 1 << highest_bit(static_cast<std::uint64_t>(max(number, 1)));
}

/// `steps_left` are those of each team, were the remaining items shared evenly.
KOKKOS_FORCEINLINE_FUNCTION Chunking adapt(const Chunking& last, const ChunkSample& sample,
                                           index_t steps_left, const ChunkTuning& tuning) {
  constexpr int all = 100;
  const int adds_per_item = max(sample.adds / (sample.lanes * last.steps), 1);
  const bool is_stencil = adds_per_item >= tuning.least_adds_of_stencil;
  const int items = sample.lanes * last.steps;
  const int followers = items - items / (last.has_runs ? tuned::run_length : last.group);

  Chunking next = last;
  next.is_stencil = is_stencil;
  next.has_runs = is_stencil && sample.busiest_adds <= sample.runs * items && followers > 0 &&
                  all * sample.repeats >= tuning.least_percent_repeated * followers;
  next.merges = OwnWarp::lanes > 1 && sample.repeating_lanes >= tuning.least_merging_lanes;
  next.is_crowded = last.is_crowded || (!next.has_runs && !next.merges &&
                                        sample.crowded_lanes >= tuning.least_crowded_lanes);

  const index_t missed = index_t{all} * sample.misses;
  if (missed <= index_t{tuning.most_percent_missed_to_grow} * sample.adds) next.steps *= 2;
  if (missed >= index_t{tuning.least_percent_missed_to_shrink} * max(sample.adds, 1))
    next.steps /= 2;
  next.steps = clamp(next.steps, power_of_two_up_to(tuning.least_adds_per_thread / adds_per_item),
                     tuning.most_steps);
  next.steps = min(next.steps, power_of_two_up_to(max(steps_left, 2)));

  int longest = is_stencil ? tuning.longest_group_of_stencil : tuning.longest_group;
  // Where atomics set the pace, consecutive items only slow the loads.
  if (!is_stencil &&
      missed >= index_t{tuning.least_percent_missed_to_take_turns} * max(sample.adds, 1))
    longest = 1;
  if (next.has_runs) longest = 1;
  next.group = min(next.steps, longest);
  return next;
}

}  // namespace winnow::detail
