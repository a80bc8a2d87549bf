// A task with a small k, run by one thread with its winners in registers.
#pragma once

#include <winnow/detail/backend/launch.hpp>
#include <winnow/detail/select/lists/routing.hpp>
#include <winnow/detail/select/may_beat.hpp>
#include <winnow/detail/source/batch.hpp>
#include <winnow/detail/source/slice.hpp>

namespace winnow::detail {

/// The best entries so far, in order. Places are used in whole groups.
template <class Key>
class ListInRegisters {
  static constexpr int group = tuned::inserted_at_once;

 public:
  KOKKOS_FORCEINLINE_FUNCTION ListInRegisters() {
    WINNOW_UNROLL
    for (Key& key : keys_) key = highest<Key>;
  }

  /// Puts the entry before those with a key of `displaced` or more, within the first `places`.
  KOKKOS_FORCEINLINE_FUNCTION void insert(ListEntry<Key> carried, Key displaced, int places) {
    WINNOW_UNROLL
    for (int first = 0; first < tuned::most_inserted; first += group) {
      if (first >= places) break;
      WINNOW_UNROLL
      for (int at = first; at < first + group; ++at) {
        const ListEntry<Key> held = (*this)[at];
        const bool displaces = displaced <= held.key;
        keys_[at] = min(held.key, carried.key);
        indices_[at] = displaces ? carried.index : held.index;
        carried = {displaces ? held.index : carried.index, max(held.key, carried.key)};
      }
    }
  }

  /// The key at the end of the group that has the last of `places`.
  KOKKOS_FORCEINLINE_FUNCTION Key bound(int places) const {
    Key key = keys_[group - 1];
    WINNOW_UNROLL
    for (int first = group; first < tuned::most_inserted; first += group)
      key = max(key, first < places ? keys_[first + group - 1] : Key{0});
    return key;
  }

  KOKKOS_FORCEINLINE_FUNCTION ListEntry<Key> operator[](int place) const {
    return {indices_[place], keys_[place]};
  }

 private:
  Key keys_[tuned::most_inserted];
  std::uint32_t indices_[tuned::most_inserted]{};
};

/// Inserts every one of the first `count` items, from the last to the first. So a new one has the
/// lowest index so far and wins every tie, even with the key that the places start with.
template <class Order, class List>
KOKKOS_FORCEINLINE_FUNCTION void insert_all(const List& list, int count, int k,
                                            ListInRegisters<typename Order::Key>& best) {
  using Shape =
      BatchShape<tuned::inserted_at_once, min(List::gpu_group, tuned::inserted_at_once), 1>;
  WINNOW_DO_NOT_UNROLL
  for (int first = (count - 1) & -Shape::count; first >= 0; first -= Shape::count) {
    typename Order::Value buffer[Shape::count];
    const auto* items = load_batch<Shape>(list, {first, count - first}, buffer);
    WINNOW_UNROLL
    for (int j = Shape::count - 1; j >= 0; --j) {
      if (first + j >= count) continue;
      const typename Order::Key key = Order::key(items[j]);
      best.insert({static_cast<std::uint32_t>(first + j), key}, key, min(k, count - first));
    }
  }
}

/// A key that k items at the end of the list reach, so that none of its k best is worse.
template <class Order, class List>
KOKKOS_FORCEINLINE_FUNCTION typename Order::Key worst_at_end(const List& list, int k) {
  typename Order::Key worst = 0;
  WINNOW_DO_NOT_UNROLL
  for (int back = 1; back <= k; ++back) worst = max(worst, Order::key(list(list.size() - back)));
  return worst;
}

/// Inserts those of the items from `first` on that beat the bound. Whenever one lane inserts, its
/// whole warp waits. So each lane first marks a word's worth of items, and then all read their
/// marked ones again and insert them side by side.
template <class Order, class List>
KOKKOS_FORCEINLINE_FUNCTION void insert_better(const List& list, index_t first, int k,
                                               ListInRegisters<typename Order::Key>& best) {
  using T = typename Order::Value;
  constexpr int count = tuned::marked_at_once<T>;
  using Shape = BatchShape<count, min(List::gpu_group, count), 1>;
  using Bound = Candidate<typename Order::Key>;
  Bound from_end = Bound::none();  // its ties may win
  WINNOW_DO_NOT_UNROLL
  for (; first < list.size(); first += word_bits) {
    const Bound so_far{best.bound(k), 0};
    const MayBeat<Order> may_beat(so_far.beats(from_end) ? so_far : from_end, first);
    std::uint32_t marks = 0;
    WINNOW_DO_NOT_UNROLL
    for (int done = 0; done < word_bits; done += count) {
      T buffer[count];
      const T* items = nullptr;
      const BatchStart start{first + done, list.size() - first - done};
      marks |= test_batch<Shape>(list, start, may_beat, buffer, items) << done;
    }
    // All items of a list that keeps improving would enter.
    if (popcount(marks) >= tuned::marks_of_trend && !from_end.exists())
      from_end = {worst_at_end<Order>(list, k), list.size()};
    for (; marks != 0; marks &= marks - 1) {
      const index_t index = first + lowest_bit(marks);
      const typename Order::Key key = Order::key(list(index));
      if (key < best.bound(k)) best.insert({static_cast<std::uint32_t>(index), key}, key + 1, k);
    }
  }
}

template <class Order, bool WithinRow, class Items>
KOKKOS_FORCEINLINE_FUNCTION void run_by_insertion(const Task& task, const Items& source,
                                                  const OutputRows<typename Order::Value>& out) {
  constexpr int unfiltered = tuned::unfiltered_insertions;
  static_assert(unfiltered >= tuned::most_inserted, "the filter needs a full list");
  const auto list = slice<WithinRow>(source, task.first, task.length);
  const auto k = static_cast<int>(task.k);
  ListInRegisters<typename Order::Key> best;
  insert_all<Order>(list, static_cast<int>(min(task.length, unfiltered)), k, best);
  insert_better<Order>(list, unfiltered, k, best);
  const auto out_row = out.from(task.out_row);
  WINNOW_UNROLL
  for (int place = 0; place < tuned::most_inserted; ++place) {
    if (place < k) out_row.template store<Order>(task, source, place, best[place]);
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
