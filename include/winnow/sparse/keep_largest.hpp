// keep_largest and keep_largest_per_row: a new matrix of the same shape, with sorted rows, that
// holds the entries of largest magnitude. A NaN is larger than any number. Ties go to the lower row
// and then to the lower column, whatever the order within the input's rows. With `keep_diagonal` or
// `lump_onto_diagonal` as the last argument, the diagonal stays and is not counted.
//
// Both wait for `exec`. They throw `std::invalid_argument` for a negative count, and as `filter`.
#pragma once

#include <winnow/select/per_segment.hpp>
#include <winnow/detail/sparse/keep_entries.hpp>
#include <winnow/detail/sparse/magnitude.hpp>

namespace winnow {
namespace detail::crs {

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
template <Diagonal OnDiagonal, class Exec, class Matrix, class Key>
void write_keys(Input<Exec, Matrix>& input, Key* keys) {
  input.require_sorted();
  const arrays_t<Matrix>& from = input.arrays();
  emit_all(input.exec(), "winnow::sparse::magnitudes", from.rows.items,
           WriteKeys<value_t<Matrix>>{from.entries.values, keys});
  if constexpr (OnDiagonal != Diagonal::like_others) {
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
  Wanted k;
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
      exec, keys, k, bracket_for<Exec>(keys, k, Goal::value),
      [&]<class Searched>(const Searched& items, Wanted wanted, const index_t* indices) {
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
                                view_of(winners, most), view_of(total));
  const index_t count = total.wait();
  if (count == no_index) {
    call.refuse("a row may keep 2^29 entries, or 2^20 if it has over 2^31, but k is " +
                std::to_string(k));
  }
  launch_range(exec, "winnow::sparse::mark_winners", count, MarkWinner{winners.data(), words});
}

}  // namespace detail::crs

namespace sparse {

/// Keeps `entries` entries of the whole matrix, or all if it has fewer.
template <ExecutionSpace Exec, AnyCrsMatrix Matrix, Diagonal OnDiagonal = Diagonal::like_others>
result_t<Matrix> keep_largest(const Exec& exec, const Matrix& matrix, std::int64_t entries,
                              DiagonalOption<OnDiagonal> /*diagonal*/ = {}) {
  using namespace detail::crs;
  static_assert(HasMagnitude<value_t<Matrix>>,
                "winnow::sparse::keep_largest: values must be float, double or complex");
  using Key = magnitude_key_t<value_t<Matrix>>;
  const detail::Call<Exec> call("winnow::sparse::keep_largest");
  detail::require_in_range(call.name(), "entries", entries, detail::highest<std::int64_t>);
  return detail::making_room([&] {
    Input<Exec, Matrix> input(call, exec, matrix);
    const std::int64_t n = input.arrays().rows.items;
    const detail::Scratch<Key, Exec> keys(exec, n);
    write_keys<OnDiagonal>(input, keys.data());
    return keep_entries<OnDiagonal>(
        input, find_cutoff(exec, detail::FlatSource<Key>{keys.data(), n}, entries));
  });
}

/// Keeps k entries of each row, or all of a row that has fewer.
template <ExecutionSpace Exec, AnyCrsMatrix Matrix, Diagonal OnDiagonal = Diagonal::like_others>
result_t<Matrix> keep_largest_per_row(const Exec& exec, const Matrix& matrix, std::int64_t k,
                                      DiagonalOption<OnDiagonal> /*diagonal*/ = {}) {
  using namespace detail::crs;
  static_assert(HasMagnitude<value_t<Matrix>>,
                "winnow::sparse::keep_largest_per_row: values must be float, double or complex");
  const detail::Call<Exec> call("winnow::sparse::keep_largest_per_row");
  detail::require_in_range(call.name(), "k", k, detail::highest<std::int64_t>);
  return detail::making_room([&] {
    Input<Exec, Matrix> input(call, exec, matrix);
    const auto rows = input.arrays().rows;
    const detail::Scratch<magnitude_key_t<value_t<Matrix>>, Exec> keys(exec, rows.items);
    const detail::Scratch<std::uint32_t, Exec> winners(exec, detail::word_count(rows.items));
    write_keys<OnDiagonal>(input, keys.data());
    mark_largest_per_row(call, exec, rows, keys, k, winners.data());
    return keep_entries<OnDiagonal>(input, IsMarked{{winners.data()}});
  });
}

}  // namespace sparse
}  // namespace winnow
