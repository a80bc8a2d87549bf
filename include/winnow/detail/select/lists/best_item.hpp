// The one best item of a list, which needs no buffer: each thread keeps its best so far.
#pragma once

#include <winnow/detail/select/lists/task.hpp>
#include <winnow/detail/select/may_beat.hpp>
#include <winnow/detail/source/batch.hpp>
#include <winnow/detail/source/slice.hpp>

namespace winnow::detail {

/// Takes an item that comes after those that gave `best`, and so loses a tie.
template <class Order>
KOKKOS_FORCEINLINE_FUNCTION void keep_better(ListEntry<typename Order::Key>& best,
                                             typename Order::Value value, index_t index) {
  const typename Order::Key key = Order::key(value);
  best = {key < best.key ? static_cast<std::uint32_t>(index) : best.index, min(key, best.key)};
}

/// By one thread, item by item, for a short list that is not empty.
template <class Order, class List>
KOKKOS_FORCEINLINE_FUNCTION ListEntry<typename Order::Key> best_of_few(const List& list) {
  ListEntry<typename Order::Key> best{0, highest<typename Order::Key>};
  const auto length = static_cast<int>(list.size());
  constexpr int count = is_device_code && OnlyReads<List> ? tuned::loaded_by_best_lane : 1;
  WINNOW_DO_NOT_UNROLL
  for (int first = 0; first < length; first += count) {
    // Past the end, the last item comes again, and loses its tie.
    typename Order::Value items[count];
    WINNOW_UNROLL
    for (int j = 0; j < count; ++j) items[j] = list(min(first + j, length - 1));
    WINNOW_UNROLL
    for (int j = 0; j < count; ++j) keep_better<Order>(best, items[j], first + j);
  }
  return best;
}

/// The best of the threads' candidates or entries, in all of them.
template <AnyGroup Group, class Entry>
KOKKOS_FORCEINLINE_FUNCTION Entry best_in_group(const Group& group, Entry own) {
  using Index = std::make_unsigned_t<decltype(own.index)>;
  const auto key = group.least(own.key);
  own.index = group.least(own.key == key ? static_cast<Index>(own.index) : Index{highest<Index>});
  own.key = key;
  return own;
}

template <AnyTeam Team, AnyGroup Group, class List>
using list_batch_t = BatchShape<batch_shape_t<Team, List>::count,
                                Team::is_serial ? 1 : List::gpu_group, Group::size>;

/// By a warp or a single lane of Team, for a list of 1 to `longest_task` items. A CPU thread first
/// filters each batch, which vectorises.
template <AnyTeam Team, class Order, AnyGroup Group, class List>
KOKKOS_FORCEINLINE_FUNCTION ListEntry<typename Order::Key> best_of(const Group& group,
                                                                   const List& list) {
  using T = typename Order::Value;
  using Shape = list_batch_t<Team, Group, List>;
  ListEntry<typename Order::Key> best{static_cast<std::uint32_t>(group.rank() * Shape::group),
                                      highest<typename Order::Key>};
  WINNOW_DO_NOT_UNROLL
  for (index_t first = best.index; first < list.size(); first += Shape::span) {
    const BatchStart start{first, list.size() - first};
    if (!Team::is_serial || first == 0) {
      visit_batch<Shape>(list, start, [&](int j, T value) {
        keep_better<Order>(best, value, first + Shape::offset(j));
      });
    } else if constexpr (Team::is_serial) {
      const MayBeat<Order> may_beat({best.key, best.index}, first);
      T buffer[Shape::count];
      const T* items = nullptr;
      will_read_ahead<Shape>(list, start);
      for (auto bits = test_batch<Shape>(list, start, may_beat, buffer, items); bits != 0;
           bits &= bits - 1)
        keep_better<Order>(best, items[lowest_bit(bits)], first + lowest_bit(bits));
    }
  }
  return best_in_group(group, best);
}

}  // namespace winnow::detail
