// A short task with a small k, run by one thread with its winners in registers.
#pragma once

#include <winnow/core/launch.hpp>
#include <winnow/select/lists/task.hpp>

namespace winnow::detail {

inline constexpr int most_inserted = 16;

KOKKOS_FORCEINLINE_FUNCTION bool suits_lane(const Task& task, index_t longest) {
  return task.k > 0 && task.k <= most_inserted && task.length <= longest;
}

template <class Order, bool WithinRow, class Items>
KOKKOS_FORCEINLINE_FUNCTION void run_by_insertion(const Task& task, const Items& source,
                                                  const Lines<typename Order::Value>& out) {
  const auto list = slice<WithinRow>(source, task.first, task.length);
  using Key = typename Order::Key;
  constexpr int at_once = 4;
  const auto k = static_cast<int>(task.k);
  Key kept[most_inserted];  // worst first
  std::uint32_t indices[most_inserted]{};
  WINNOW_UNROLL
  for (Key& key : kept) key = highest<Key>;

  // From the last item to the first, each one wins its ties, also those with the start value.
  WINNOW_DO_NOT_UNROLL
  for (auto left = static_cast<int>(task.length); left > 0; left -= at_once) {
    typename Order::Value items[at_once];
    WINNOW_UNROLL
    for (int j = 0; j < at_once; ++j) items[j] = list(max(left - 1 - j, 0));
    WINNOW_UNROLL
    for (int j = 0; j < at_once; ++j) {
      const Key key = Order::key(items[j]);
      const auto index = static_cast<std::uint32_t>(left - 1 - j);
      if (j >= left || key > kept[0]) continue;
      kept[0] = key;
      indices[0] = index;
      WINNOW_UNROLL
      for (int at = 1; at < most_inserted; ++at) {
        if (at % 4 == 0 && at >= k) break;
        const bool rises = at < k && key <= kept[at];
        kept[at - 1] = rises ? kept[at] : kept[at - 1];
        indices[at - 1] = rises ? indices[at] : indices[at - 1];
        kept[at] = rises ? key : kept[at];
        indices[at] = rises ? index : indices[at];
      }
    }
  }
  const auto line = out.from(task.line);
  WINNOW_DO_NOT_UNROLL
  for (int place = k - 1; place >= 0; --place) {
    line.template store<Order>(task, source, place, {indices[0], kept[0]});
    WINNOW_UNROLL
    for (int at = 1; at < most_inserted; ++at) {
      kept[at - 1] = kept[at];
      indices[at - 1] = indices[at];
    }
  }
}

template <class Order, class Items, class Tasks>
struct InsertionKernel {
  Items items;
  Tasks tasks;
  index_t longest;
  Lines<typename Order::Value> out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(index_t at) const {
    if (at >= tasks.count()) return;
    const Task task = tasks[at];
    if (suits_lane(task, longest)) run_by_insertion<Order, Tasks::within_rows>(task, items, out);
  }
};

/// Enqueues those of up to `count` tasks that suit a lane.
template <class Order, class Exec, class Items, class Tasks>
void run_in_lanes(const Exec& exec, const Items& items, const Tasks& tasks, index_t count,
                  index_t longest, const Lines<typename Order::Value>& out) {
  launch_range(exec, "winnow::select::lane_tasks", count,
               InsertionKernel<Order, Items, Tasks>{items, tasks, longest, out});
}

}  // namespace winnow::detail
