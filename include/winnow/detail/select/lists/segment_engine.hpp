// Selection per segment. Only the device knows the segments, so the warps that run the short ones
// queue the others for teams, in pieces if they are long.
#pragma once

#include <winnow/detail/select/lists/insertion.hpp>
#include <winnow/detail/select/lists/segment_places.hpp>
#include <winnow/detail/select/lists/team_tasks.hpp>
#include <winnow/detail/select/lists/warp_tasks.hpp>

namespace winnow::detail {

/// What has been taken of the queues and of the scratch that their tasks share.
struct QueueSizes {
  index_t tasks;
  index_t merging_tasks;
  index_t piece_winners;
  index_t large_winners;
  index_t merging_large_winners;
};

struct QueuedTasks {
  static constexpr bool within_rows = false;
  static constexpr bool may_have_large_k = true;

  TeamTask* tasks;
  index_t* size;
  index_t* large_winners;

  KOKKOS_FORCEINLINE_FUNCTION index_t count() const { return *size; }
  KOKKOS_FORCEINLINE_FUNCTION TeamTask operator[](index_t at) const { return tasks[at]; }

  /// Queues `task(i)` for each i below `count`. They all have this k.
  template <class TaskAt>
  KOKKOS_FUNCTION void push(index_t count, index_t k, bool are_pieces, const TaskAt& task) const {
    const index_t first = Kokkos::atomic_fetch_add(size, count);
    const index_t buffer =
        k > tuned::most_shortlisted ? Kokkos::atomic_fetch_add(large_winners, count * k) : 0;
    for (index_t i = 0; i < count; ++i) tasks[first + i] = {task(i), are_pieces, buffer + i * k};
  }
};

template <class Offsets>
struct SegmentTasks {
  static constexpr bool within_rows = false;

  Offsets offsets;
  IndexArray places;
  const SegmentTotals* totals;
  index_t capacity;  ///< of the output
  Splitting splitting;
  QueuedTasks queue;
  QueuedTasks merging_queue;
  index_t* piece_winners;
  index_t longest_done = 0;  ///< lanes have run all tasks up to this length

  KOKKOS_FORCEINLINE_FUNCTION index_t count() const {
    return totals->winners == no_index || totals->longest <= longest_done ? 0 : offsets.size() - 1;
  }

  KOKKOS_FORCEINLINE_FUNCTION Task operator[](index_t segment) const {
    const auto first = static_cast<index_t>(offsets(segment));
    const index_t place = places.load(segment);
    return {first, static_cast<index_t>(offsets(segment + 1)) - first,
            min(places.load(segment + 1), capacity) - place, place, first};
  }

  KOKKOS_FUNCTION void defer(const Task& task) const {
    const index_t pieces = splitting.pieces(task.length, task.k);
    if (pieces == 1) return queue.push(1, task.k, false, [&](index_t) { return task; });
    const index_t first = Kokkos::atomic_fetch_add(piece_winners, pieces * task.k);
    queue.push(pieces, task.k, true, [&](index_t i) { return piece_of(task, i, pieces, first); });
    merging_queue.push(1, task.k, false, [&](index_t) {
      return Task{first, pieces * task.k, task.k, task.out_row, 0};
    });
  }
};

/// Enqueues the selection from at least one segment, whose places in `out` are already enqueued.
template <class Order, class Exec, class Items, class Offsets>
void select_segments(const Exec& exec, const Items& items, const Offsets& offsets,
                     IndexArray places, const SegmentTotals* totals, const SegmentBounds& bounds,
                     const OutputRows<typename Order::Value>& out) {
  using T = typename Order::Value;
  const auto [routing, splitting, deferred, pieces, piece_winners] =
      plan_for(exec, SegmentsProblem{traits_of<Items>, bounds});

  const Scratch<QueueSizes, Exec> sizes(exec, 1);
  const Scratch<TeamTask, Exec> queued(exec, deferred + pieces + pieces / 2);
  const PieceScratch<T, Exec> piece_scratch(exec, piece_winners);
  const PieceWinners<T> piece_out = piece_scratch.winners();
  QueueSizes* taken = sizes.data();
  SegmentTasks<Offsets> tasks{
      offsets,
      places,
      totals,
      bounds.capacity,
      splitting,
      {queued.data(), &taken->tasks, &taken->large_winners},
      {queued.data() + deferred + pieces, &taken->merging_tasks, &taken->merging_large_winners},
      &taken->piece_winners};

  if (deferred > 0)
    launch_range(exec, "winnow::select::clear_queues", 1, Fill<QueueSizes>{taken, {}});
  if constexpr (!is_cpu<Exec>) {
    if (routing.longest_for_lane > 0)
      run_in_lanes<Order>(exec, items, tasks, bounds.segments, routing.longest_for_lane, out);
    tasks.longest_done = bounds.most_k <= tuned::most_inserted
                             ? routing.longest_for_lane
                             : min(routing.longest_for_lane, tuned::most_inserted);
  }
  run_in_warps<Order>(exec, items, tasks, bounds.segments, routing, out);
  if (deferred == 0) return;
  const TeamLoad load{deferred + pieces, bounds.most_k, bounds.capacity + piece_winners,
                      bounds.items, bounds.capacity / bounds.segments};
  run_in_fitting_teams<Order>(exec, items, tasks.queue, load, out, piece_out);
  if (pieces == 0) return;
  run_in_fitting_teams<Order>(
      exec, FlatSource<T>{piece_out.values, piece_winners}, tasks.merging_queue,
      {pieces / 2, bounds.most_k, min(bounds.capacity, piece_winners), piece_winners},
      piece_out.leading_to(out));
}

}  // namespace winnow::detail
