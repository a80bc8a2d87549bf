// Column-major rows with a small k, on a CPU. A thread reads a band of rows column by column, in
// memory order, and compares each column with the rows' bounds in vectors.
#pragma once

#include <winnow/detail/memory/scratch.hpp>
#include <winnow/detail/select/lists/row_tasks.hpp>
#include <winnow/detail/source/batch.hpp>
#include <winnow/detail/source/slice.hpp>

namespace winnow::detail {

/// The winners so far of a word's worth of rows.
template <class Order, class ItemAt>
class SweptRows {
  using T = typename Order::Value;
  using Key = typename Order::Key;
  using Cursor = cursor_t<ItemAt, 2>;

 public:
  /// The places past the last row repeat it.
  void start(const ItemAt& item_at, Range rows) {
    for (int j = 0; j < word_bits; ++j) {
      cursors_[j] = cursor_at(item_at, Point<2>{{min(rows.first + j, rows.last - 1), 0}});
      limits_[j] = highest<Key>;
    }
    open_ = low_bits(static_cast<int>(min(rows.last - rows.first, word_bits)));
    if constexpr (std::is_pointer_v<Cursor>) {
      are_adjacent_ = true;
      for (int j = 0; j < word_bits; ++j) are_adjacent_ &= cursors_[j] - cursors_[0] == j;
    }
  }

  void offer(const ItemAt& item_at, const Rows& rows, index_t column) {
    if constexpr (std::is_pointer_v<Cursor>) {
      if (are_adjacent_) {
        const index_t ahead = min(column + tuned::swept_columns_ahead, rows.length - 1);
        const FlatSource<T> later{&item_at.after(cursors_[0], ahead), word_bits};
        later.will_read(WarpGroup<SingleLane>{}, 0, word_bits);
        return offer_items(&item_at.after(cursors_[0], column), rows.k, column);
      }
    }
    T items[word_bits];
    for (int j = 0; j < word_bits; ++j) items[j] = item_after(item_at, cursors_[j], column);
    offer_items(items, rows.k, column);
  }

  const ListEntry<Key>* winners(index_t row) const { return kept_[row]; }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void offer_items(const T* items, index_t k, index_t column) {
    const auto is_better = [&](int j) { return Order::quick_key(items[j]) <= limits_[j]; };
    for (auto bits = open_ & gather_bits<word_bits, Key>(is_better); bits != 0; bits &= bits - 1) {
      const int row = lowest_bit(bits);
      const Key key = Order::key(items[row]);
      ListEntry<Key>* kept = kept_[row];
      index_t place = min(column, k - 1);
      for (; place > 0 && key < kept[place - 1].key; --place) kept[place] = kept[place - 1];
      kept[place] = {static_cast<std::uint32_t>(column), key};
      if (column < k - 1) continue;
      if (kept[k - 1].key == Order::best_key) {
        open_ &= ~(1U << row);
      } else {
        limits_[row] = Order::quick_limit(kept[k - 1].key - 1);
      }
    }
  }

  Key limits_[word_bits];  ///< the quick keys up to which an item beats a row's last winner
  std::uint32_t open_;     ///< the rows that exist, and whose winners can still be beaten
  bool are_adjacent_ = false;
  Cursor cursors_[word_bits];
  ListEntry<Key> kept_[word_bits][tuned::most_inserted];
};

/// Each thread claims bands until none is left.
template <class Order, class Items>
struct SweepBands {
  Items items;
  Rows rows;
  index_t band;
  OutputRows<typename Order::Value> out;
  index_t* taken;

  void operator()(index_t /*thread*/) const {
    SweptRows<Order, decltype(Items::item_at)> swept[tuned::most_swept_rows / word_bits];
    for (index_t first = 0; (first = Kokkos::atomic_fetch_add(taken, band)) < rows.rows;) {
      const index_t count = min(band, rows.rows - first);
      const index_t words = ceil_div(count, word_bits);
      for (index_t word = 0; word < words; ++word)
        swept[word].start(items.item_at, {first + word * word_bits, first + count});
      for (index_t column = 0; column < rows.length; ++column) {
        for (index_t word = 0; word < words; ++word) swept[word].offer(items.item_at, rows, column);
      }
      for (index_t row = 0; row < count; ++row) {
        const Task task = rows.whole(first + row);
        const auto out_row = out.from(task.out_row);
        const auto* winners = swept[row / word_bits].winners(row % word_bits);
        for (int place = 0; place < rows.k; ++place)
          out_row.template store<Order>(task, items, place, winners[place]);
      }
    }
  }
};

template <class Order, class Exec, class Items>
void select_swept(const Exec& exec, const Items& items, const Rows& rows, index_t band,
                  const OutputRows<typename Order::Value>& out) {
  const PartCounter<Exec> taken(exec);
  launch_range(exec, "winnow::select::sweep",
               min<index_t>(ceil_div(rows.rows, band), exec.concurrency()),
               SweepBands<Order, Items>{items, rows, band, out, taken.data()});
}

}  // namespace winnow::detail
