// A short task with a small k, run by one thread with its winners in registers.
#pragma once

#include <winnow/detail/backend/launch.hpp>
#include <winnow/detail/select/lists/routing.hpp>
#include <winnow/detail/source/batch.hpp>
#include <winnow/detail/source/slice.hpp>

namespace winnow::detail {

template <class Order, bool WithinRow, class Items>
KOKKOS_FORCEINLINE_FUNCTION void run_by_insertion(const Task& task, const Items& source,
                                                  const OutputRows<typename Order::Value>& out) {
  const auto list = slice<WithinRow>(source, task.first, task.length);
  using Key = typename Order::Key;
  using List = decltype(slice<WithinRow>(source, 0, 0));
  using Shape =
      BatchShape<tuned::inserted_at_once, min(List::gpu_group, tuned::inserted_at_once), 1>;
  const auto k = static_cast<int>(task.k);
  Key kept[tuned::most_inserted];
  std::uint32_t indices[tuned::most_inserted]{};
  WINNOW_UNROLL
  for (Key& key : kept) key = highest<Key>;

  // Carries the item down through one group of places, and returns what drops out at its end.
  const auto pass_down = [&](int first, Key key, ListEntry<Key> carried) {
    WINNOW_UNROLL
    for (int at = first; at < first + tuned::inserted_at_once; ++at) {
      const ListEntry<Key> held{indices[at], kept[at]};
      const bool displaces = key <= held.key;
      kept[at] = min(held.key, carried.key);
      indices[at] = displaces ? carried.index : held.index;
      carried = {displaces ? held.index : carried.index, max(held.key, carried.key)};
    }
    return carried;
  };

  // Items come from the last to the first. So a new one has the lowest index so far and wins every
  // tie, even with the key that the places start with.
  const auto length = static_cast<int>(task.length);
  WINNOW_DO_NOT_UNROLL
  for (int first = (length - 1) & -Shape::count; first >= 0; first -= Shape::count) {
    typename Order::Value buffer[Shape::count];
    const auto* items = load_batch<Shape>(list, {first, length - first}, buffer);
    const int filled = min(k, length - first);  // places that the items so far can reach
    WINNOW_UNROLL
    for (int j = Shape::count - 1; j >= 0; --j) {
      if (first + j >= length) continue;
      const Key key = Order::key(items[j]);
      ListEntry<Key> carried{static_cast<std::uint32_t>(first + j), key};
      WINNOW_UNROLL
      for (int at = 0; at < tuned::most_inserted; at += tuned::inserted_at_once) {
        if (at < filled) carried = pass_down(at, key, carried);
      }
    }
  }
  const auto out_row = out.from(task.out_row);
  WINNOW_UNROLL
  for (int place = 0; place < tuned::most_inserted; ++place) {
    if (place < k)
      out_row.template store<Order>(task, source, place, {indices[place], kept[place]});
  }
}

template <class Order, class Items, class Tasks>
struct InsertionKernel {
  Items items;
  Tasks tasks;
  index_t longest;
  OutputRows<typename Order::Value> out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(index_t at) const {
    if (at >= tasks.count()) return;
    const Task task = tasks[at];
    if (suits_lane(task, longest)) run_by_insertion<Order, Tasks::within_rows>(task, items, out);
  }
};

/// Enqueues those of up to `count` tasks that suit a lane.
template <class Order, class Exec, class Items, class Tasks>
void run_in_lanes(const Exec& exec, const Items& items, const Tasks& tasks, index_t count,
                  index_t longest, const OutputRows<typename Order::Value>& out) {
  launch_range(exec, "winnow::select::lane_tasks", count,
               InsertionKernel<Order, Items, Tasks>{items, tasks, longest, out});
}

}  // namespace winnow::detail
