// Finds the entries of largest magnitude, in all of a matrix or in each row.
#pragma once

#include <winnow/detail/sparse/input.hpp>
#include <winnow/detail/sparse/magnitude.hpp>
#include <winnow/select/per_segment.hpp>
#include <winnow/sparse/diagonal.hpp>

namespace winnow::detail::crs {

template <class Value>
struct WriteKeys {
  const Value* values;
  magnitude_key_t<Value>* keys;

  KOKKOS_FORCEINLINE_FUNCTION Value fetch(index_t entry) const { return values[entry]; }
  KOKKOS_FORCEINLINE_FUNCTION void store(index_t entry, const Value& value) const {
    keys[entry] = magnitude_key(value);
  }
};

/// Makes the diagonal entries of a sorted row lose to all others.
template <class Offset, class Ordinal, class Key>
struct WithdrawDiagonal {
  Spans<Offset> rows;
  const Ordinal* columns;
  Key* keys;

  KOKKOS_FUNCTION void operator()(index_t row) const {
    const Range range = rows[row];
    for (index_t entry = first_above(columns, range, row - 1);
         entry < range.last && columns[entry] == row; ++entry) {
      keys[entry] = no_magnitude;
    }
  }
};

/// Sorts the input if need be, so that the lower index is the lower position, and enqueues the
/// writing of each entry's key.
template <sparse::Diagonal OnDiagonal, class Exec, class Matrix, class Key>
void write_keys(Input<Exec, Matrix>& input, Key* keys) {
  input.require_sorted();
  const arrays_t<Matrix>& from = input.arrays();
  emit_all(input.exec(), "winnow::sparse::magnitudes", from.rows.items,
           WriteKeys<value_t<Matrix>>{from.entries.values, keys});
  if constexpr (OnDiagonal != sparse::Diagonal::like_others) {
    using Withdraw = WithdrawDiagonal<offset_t<Matrix>, ordinal_t<Matrix>, Key>;
    launch_range(input.exec(), "winnow::sparse::withdraw_diagonal", from.rows.count,
                 Withdraw{from.rows, from.entries.columns, keys});
  }
}

/// Has a search for a value go on until it knows the item's index as well.
template <class Key>
struct LargestWithIndex : Ordering<Key, Direction::largest> {
  KOKKOS_FORCEINLINE_FUNCTION static bool is_ambiguous(Key /*key*/) { return true; }
};

template <class Key>
struct StoreCutoff {
  const RadixState<Key>* state;
  SearchedRank k;
  const index_t* indices;  ///< of the searched items among all; null if they are all
  Cutoff<Key>* cutoff;

  KOKKOS_FUNCTION void operator()(index_t /*i*/) const {
    if (k.get() == 0) return;
    const Candidate<Key> kth = state->bound;
    *cutoff = {LargestWithIndex<Key>::value(kth.key),
               indices == nullptr ? kth.index : indices[kth.index]};
  }
};

/// The cutoff that exactly the k largest keys pass. Waits for `exec`.
template <class Exec, class Key>
Cutoff<Key> find_cutoff(const Exec& exec, const FlatSource<Key>& keys, index_t k) {
  using Order = LargestWithIndex<Key>;
  if (k == 0) return {highest<Key>};
  if (k >= keys.size()) return {no_magnitude};
  const Scratch<RadixState<Key>, Exec> state(exec, 1);
  const Readback<Cutoff<Key>, Exec> cutoff(exec);
  // The bracket is narrow, as for a value, but keeps its survivors' indices, as for a bound.
  search_narrowed<Order, Goal::bound>(
      exec, keys, k, plan_selection(exec, keys, k, Goal::value).bracket,
      [&]<class Searched>(const Searched& items, SearchedRank wanted, const index_t* indices) {
        find_radix_bound<Order>(exec, items, {wanted, Goal::value}, state.data());
        launch_range(exec, "winnow::sparse::store_cutoff", 1,
                     StoreCutoff<Key>{state.data(), wanted, indices, cutoff.data()});
      });
  return cutoff.wait();
}

struct MarkWinner {
  const index_t* winners;
  std::uint32_t* words;

  KOKKOS_FUNCTION void operator()(index_t slot) const {
    const index_t entry = winners[slot];
    Kokkos::atomic_or(words + entry / word_bits, 1U << (entry % word_bits));
  }
};

struct IsMarked {
  MaskItems marked;

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Value& /*value*/, index_t entry) const {
    return marked({{entry}});
  }
};

/// Enqueues the writing of a mask of each row's k largest keys. Waits for `exec` on the way.
template <class Exec, class Offset, class Key>
void mark_largest_per_row(const Call<Exec>& call, const Exec& exec, const Spans<Offset>& rows,
                          const Scratch<Key, Exec>& keys, index_t k, std::uint32_t* words) {
  clear_words(exec, words, word_count(rows.items));
  if (rows.items == 0 || k == 0) return;
  const index_t most = k > rows.items / rows.count ? rows.items : k * rows.count;
  const vector_t<const Offset, Exec> offsets(rows.offsets, rows.count + 1);
  const Scratch<index_t, Exec> new_offsets(exec, rows.count + 1);
  const Scratch<Key, Exec> largest(exec, most);
  const Scratch<index_t, Exec> winners(exec, most);
  const Readback<index_t, Exec> total(exec);
  winnow::largest_k_per_segment(exec, offsets, view_of(keys, rows.items), k,
                                view_of(new_offsets, rows.count + 1), view_of(largest, most),
                                view_of(winners, most), scalar_view_of(total));
  const index_t count = total.wait();
  if (count == no_index) {
    call.refuse("a row may keep 2^29 entries, or 2^20 if it has over 2^31, but k is " +
                std::to_string(k));
  }
  launch_range(exec, "winnow::sparse::mark_winners", count, MarkWinner{winners.data(), words});
}

}  // namespace winnow::detail::crs
