// A task is the selection from one list: a row, a segment, or a piece of a long one.
#pragma once

#include <winnow/detail/source/slice.hpp>
#include <winnow/detail/primitives/candidate.hpp>
#include <winnow/detail/select/lists/sieve.hpp>

namespace winnow::detail {

/// The most items of a task, and the most winners.
inline constexpr index_t longest_task = index_t{1} << 31;
inline constexpr index_t most_task_winners = index_t{1} << 29;

/// The largest k of a list that is longer than a task can be.
inline constexpr index_t most_winners_of_huge_list = index_t{1} << 20;

/// The entries of a buffer that leaves room between cuts to k, and the reverse.
KOKKOS_FORCEINLINE_FUNCTION constexpr index_t buffer_entries(index_t k) { return 5 * k / 2; }
KOKKOS_FORCEINLINE_FUNCTION constexpr int winners_within(int entries) { return 2 * entries / 5; }

inline constexpr int team_buffer_entries = buffer_entries(most_shortlisted);

struct Task {
  index_t first;  ///< the number of its first item in the source
  index_t length;
  index_t k;            ///< at most the length
  index_t line;         ///< of the output
  index_t first_index;  ///< what its first item is called in the result
};

/// Where the winners of tasks go: each to a line of slots.
template <class T>
struct Lines {
  Slots<T> values;  ///< of line 0
  IndexSlots indices;
  index_t value_step = 1;  ///< in memory, from one line to the next
  index_t index_step = 1;

  /// If the source holds the winners of pieces, the index that each of those had.
  const index_t* original_indices = nullptr;

  /// These lines, from `line` on.
  KOKKOS_FORCEINLINE_FUNCTION Lines from(index_t line) const {
    return {{values.data + line * value_step, values.stride, values.size},
            indices.shifted(line * index_step),
            value_step,
            index_step,
            original_indices};
  }

  /// Writes a winner of `task` to line 0.
  template <class Order, class Items>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Task& task, const Items& items, std::uint32_t place,
                                         const Entry<typename Order::Key>& winner) const {
    values[place] = value_of<Order>({winner.key, task.first + winner.index}, items);
    indices.store(place, original_indices == nullptr ? task.first_index + winner.index
                                                     : original_indices[task.first + winner.index]);
  }
};

/// Lines in two Views of rank 2, or of rank 1, where a line is the slot of its first winner.
template <AnyView Values, AnyView Indices>
Lines<item_t<Values>> lines_of(const Values& values, const Indices& indices) {
  const auto along_line = []<class View>(const View& view) {
    constexpr int last = view_rank<View> - 1;
    return Slots<item_t<View>>{slots_of(view).data, static_cast<index_t>(view.stride(last)),
                               grid_of(view).extents[last]};
  };
  return {along_line(values), IndexSlots(along_line(indices)),
          static_cast<index_t>(values.stride(0)), static_cast<index_t>(indices.stride(0))};
}

/// The chunks in which a group reads a source.
template <class Group, class Items>
using chunk_t =
    Chunk<typename Items::value_type,
          Group::size == 1 ? word_bits
                           : items_within(gpu_batch_bytes, sizeof(typename Items::value_type),
                                          Items::longest_gpu_batch)>;

/// Loads the items `first`, `first + Stride` and so on, of which `left` is the first too many.
template <int Stride, class List, class C>
KOKKOS_FORCEINLINE_FUNCTION void load_chunk(const List& list, index_t first, int left, C& chunk) {
  if (left > (C::count - 1) * Stride) {
    WINNOW_UNROLL
    for (int j = 0; j < C::count; ++j) chunk.items[j] = list(first + j * Stride);
  } else {
    chunk.template for_rounds<Stride>([&](int j) {
      chunk.items[j] = j * Stride < left ? list(first + j * Stride) : typename List::value_type{};
    });
  }
}

/// Returns the winners of a task whose k is not zero, which the group reads by itself. `after` is
/// as for a Sieve.
template <class Order, bool WithinRow, class Group, class Items>
KOKKOS_FORCEINLINE_FUNCTION const auto* sieve_task(
    const Group& group, const Task& task, const Items& items, Entry<typename Order::Key>* buffer,
    int room, const Entry<typename Order::Key>* after = nullptr) {
  using C = chunk_t<Group, Items>;
  constexpr int span = C::count * Group::size;
  const auto list = slice<WithinRow>(items, task.first, task.length);
  Sieve<Group, Order> sieve(group, buffer, room, static_cast<int>(task.k), after);
  if constexpr (Group::size == 1) sieve.sample(list, room);
  const auto length = static_cast<std::uint32_t>(task.length);
  std::uint32_t first = 0;
  const auto load = [&](int left, C& chunk) {
    load_chunk<Group::size>(list, index_t{first} + group.rank(), left - group.rank(), chunk);
    if (Group::size == 1 && left == span)
      list.will_read(group, index_t{first} + cpu_items_ahead<typename Order::Value>, span);
  };
  while (sieve.template offer<C::count>(first, length, load)) first += span;
  return sieve.winners();
}

/// Afterwards the group may use its buffer again.
template <class Order, class Group, class Items>
KOKKOS_FORCEINLINE_FUNCTION void store_winners(const Group& group, const Task& task,
                                               const Items& items,
                                               const Entry<typename Order::Key>* winners,
                                               const Lines<typename Order::Value>& out,
                                               int first_place = 0) {
  const auto line = out.from(task.line);
  for_own(group, static_cast<int>(task.k),
          [&](int at) { line.template store<Order>(task, items, first_place + at, winners[at]); });
  group.barrier();
}

}  // namespace winnow::detail
