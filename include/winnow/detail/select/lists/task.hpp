// A task is the selection from one list: a row, a segment, or a piece of a long one.
#pragma once

#include <winnow/detail/select/winners.hpp>
#include <winnow/detail/tuning/lists.hpp>
#include <winnow/detail/tuning/select.hpp>

namespace winnow::detail {

/// The most items of a task, and the most winners.
inline constexpr index_t longest_task = index_t{1} << 31;
inline constexpr index_t most_task_winners = index_t{1} << 29;

/// The largest k of a list that is longer than a task can be.
inline constexpr index_t most_winners_of_huge_list = index_t{1} << 20;

/// The entries of a buffer that leaves room between cuts to k, and the reverse.
KOKKOS_FORCEINLINE_FUNCTION constexpr index_t buffer_entries(index_t k) {
  return tuned::entries_per_two_winners * k / 2;
}
KOKKOS_FORCEINLINE_FUNCTION constexpr int winners_within(int entries) {
  return 2 * entries / tuned::entries_per_two_winners;
}

inline constexpr int team_buffer_entries = buffer_entries(tuned::most_shortlisted);

struct Task {
  index_t first;  ///< the number of its first item in the source
  index_t length;
  index_t k;            ///< at most the length
  index_t out_row;      ///< where its winners go
  index_t first_index;  ///< what its first item is called in the result
};

/// A task as a team gets it.
struct TeamTask : Task {
  bool is_piece;   ///< its winners only go on to a task that merges them with others
  index_t buffer;  ///< for a large k: its place among the winners of all such tasks
};

/// What the host knows of the tasks of a launch.
struct TeamLoad {
  index_t tasks;
  index_t most_k;
  index_t winners;  ///< of all tasks together
  index_t longest = longest_task;
  index_t mean_k = most_k;  ///< or a bound on it
};

/// Where the winners of tasks go: each to a row of a matrix, or to a run of slots in an array.
template <class T>
struct OutputRows {
  StridedArray<T> values;  ///< of row 0
  IndexArray indices;
  index_t value_step = 1;  ///< in memory, from one row to the next
  index_t index_step = 1;

  /// If the source holds the winners of pieces, the index that each of those had.
  const index_t* original_indices = nullptr;

  /// These rows, from `row` on.
  KOKKOS_FORCEINLINE_FUNCTION OutputRows from(index_t row) const {
    return {{values.data + row * value_step, values.stride, values.size},
            indices.shifted(row * index_step),
            value_step,
            index_step,
            original_indices};
  }

  /// Writes a winner of `task` to row 0.
  template <class Order, class Items>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Task& task, const Items& items, std::uint32_t place,
                                         const ListEntry<typename Order::Key>& winner) const {
    values[place] = value_of<Order>({winner.key, task.first + winner.index}, items);
    indices.store(place, original_indices == nullptr ? task.first_index + winner.index
                                                     : original_indices[task.first + winner.index]);
  }
};

/// The rows of two Views of rank 2. In Views of rank 1, a row is named by its first slot.
template <AnyView Values, AnyView Indices>
OutputRows<item_t<Values>> rows_of(const Values& values, const Indices& indices) {
  const auto along_row = []<class View>(const View& view) {
    constexpr int last = view_rank<View> - 1;
    return StridedArray<item_t<View>>{array_of(view).data, static_cast<index_t>(view.stride(last)),
                                      grid_of(view).extents[last]};
  };
  return {along_row(values), IndexArray(along_row(indices)), static_cast<index_t>(values.stride(0)),
          static_cast<index_t>(indices.stride(0))};
}

}  // namespace winnow::detail
