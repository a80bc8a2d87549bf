// Finds out whether rows are sorted by column, and sorts them. The sort is stable.
#pragma once

#include <winnow/detail/compact/calls/count_if.hpp>
#include <winnow/detail/primitives/sort.hpp>
#include <winnow/detail/sparse/columns.hpp>
#include <winnow/detail/sparse/emit_all.hpp>
#include <winnow/detail/sparse/segment_map.hpp>

namespace winnow::detail::crs {

/// Enqueues the counting of the points in [0, count) that pass `test`.
template <class Exec, class Test>
void count_points(const Exec& exec, index_t count, const Test& test,
                  const Readback<index_t, Exec>& passed) {
  count_items(exec, GridSource<bool, 1, Test, false>{{{count}}, test}, ByValue<Nonzero>{},
              IndexArray(passed.data()));
}

template <class T>
struct DescendsAfter {
  const T* numbers;

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Point<1>& place) const {
    return numbers[place[0]] > numbers[place[0] + 1];
  }
};

/// Enqueues the counting of the numbers that are above the next one.
template <class Exec, class T>
void count_descents(const Exec& exec, const T* numbers, index_t count,
                    const Readback<index_t, Exec>& descents) {
  count_points(exec, max(count - 1, 0), DescendsAfter<T>{numbers}, descents);
}

/// What a stretch of columns holds. As unsigned numbers, negative columns are the greatest.
template <class Ordinal>
struct Survey {
  int descents;
  bits_t<Ordinal> greatest;
};

template <class Exec, class Ordinal>
struct SurveyColumns {
  static constexpr int length = tuned::surveyed_columns<Exec>;

  const Ordinal* columns;
  index_t count;

  KOKKOS_FORCEINLINE_FUNCTION Survey<Ordinal> operator()(const Point<1>& stretch) const {
    const index_t first = stretch[0] * length;
    const Ordinal* own = columns + first;
    Survey<Ordinal> survey{columns[max(first - 1, 0)] > own[0] ? 1 : 0,
                           static_cast<bits_t<Ordinal>>(own[0])};
    for (index_t i = 1; i < min(count - first, length); ++i) {
      survey.descents += own[i - 1] > own[i] ? 1 : 0;
      survey.greatest = max(survey.greatest, static_cast<bits_t<Ordinal>>(own[i]));
    }
    return survey;
  }
};

/// The guard's store is here and not in the source, whose loads a GPU can then issue together.
struct GuardedDescents {
  ColumnGuard guard;

  template <class Ordinal>
  KOKKOS_FORCEINLINE_FUNCTION int operator()(const Survey<Ordinal>& survey,
                                             index_t /*index*/) const {
    guard.admits(static_cast<index_t>(survey.greatest));
    return survey.descents;
  }
};

template <class Offset, class Ordinal>
struct DescendsIntoRow {
  Spans<Offset> rows;
  const Ordinal* columns;

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Point<1>& row) const {
    const auto [first, last] = rows[row[0]];
    return first > 0 && first < min(last, rows.items) && columns[first - 1] > columns[first];
  }
};

/// Rows are sorted if the columns descend only where a row starts. Comparing two counts tells that
/// with no need for an entry's row.
template <class Exec>
class RowOrderCheck {
 public:
  /// Enqueues the counting.
  template <class Offset, class Ordinal, class Value>
  RowOrderCheck(const Exec& exec, const Arrays<Offset, Ordinal, Value>& matrix)
      : anywhere_(exec), between_rows_(exec) {
    count_descents(exec, matrix.entries.columns, matrix.rows.items, anywhere_);
    count_between_rows(exec, matrix.rows, matrix.entries.columns);
  }

  /// Also shows each column to `guard`, in the same read.
  template <class Offset, class Ordinal, class Value>
  RowOrderCheck(const Exec& exec, const Arrays<Offset, Ordinal, Value>& matrix,
                const ColumnGuard& guard)
      : anywhere_(exec), between_rows_(exec) {
    using Columns = SurveyColumns<Exec, Ordinal>;
    const index_t count = matrix.rows.items;
    const GridSource<Survey<Ordinal>, 1, Columns, false> surveys{
        {{ceil_div(count, Columns::length)}}, {matrix.entries.columns, count}};
    count_items(exec, surveys, GuardedDescents{guard}, IndexArray(anywhere_.data()));
    count_between_rows(exec, matrix.rows, matrix.entries.columns);
  }

  /// Waits for `exec`.
  bool are_sorted() const {
    const index_t between_rows = between_rows_.wait();
    return between_rows == *anywhere_.data();
  }

 private:
  template <class Offset, class Ordinal>
  void count_between_rows(const Exec& exec, const Spans<Offset>& rows, const Ordinal* columns) {
    const DescendsIntoRow<Offset, Ordinal> into_row{rows, columns};
    count_points(exec, rows.count, into_row, between_rows_);
  }

  Readback<index_t, Exec> anywhere_;
  Readback<index_t, Exec> between_rows_;
};

/// An entry of a short row finds its place by counting the entries that come before it.
template <class Offset, class Ordinal, class Value>
struct PlaceInShortRow {
  SegmentMap<Offset> map;
  CopyEntries<Ordinal, Value> copy;
  int longest_short;
  bool* any_long;

  KOKKOS_FUNCTION void operator()(index_t index) const {
    const Entry<Ordinal, Value> entry = copy.fetch(index);
    const Range row = map.around(index);
    if (is_long(row, longest_short)) {
      if (index == row.first) store_relaxed(any_long, true);
      return;
    }
    const Ordinal* columns = copy.from.columns + row.first;
    const auto own = static_cast<int>(index - row.first);
    const auto length = static_cast<int>(row.last - row.first);
    int before = 0;
    for (int other = 0; other < length; ++other) {
      const int wins_ties = other < own ? 1 : 0;
      before += columns[other] - wins_ties < entry.column ? 1 : 0;
    }
    copy.store(row.first + before, entry);
  }
};

template <class Ordinal>
struct ListByColumn {
  using Key = bits_t<Ordinal>;
  static constexpr int fetches_in_flight = tuned::fetched_pairs;

  const Ordinal* columns;
  Pairs<Key, index_t> pairs;
  index_t* places;

  KOKKOS_FORCEINLINE_FUNCTION static index_t capacity() { return most_items; }
  KOKKOS_FORCEINLINE_FUNCTION Entry<Ordinal, index_t> fetch(index_t index) const {
    return {columns[index], index};
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(index_t slot, const Entry<Ordinal, index_t>& entry) const {
    pairs.keys[slot] = static_cast<Key>(entry.column);
    pairs.values[slot] = places[slot] = entry.value;
  }
};

template <class Offset, class Key, int LongestShort>
struct ListByLongRow {
  SegmentMap<Offset> map;
  const index_t* indices;
  Pairs<Key, index_t> pairs;

  KOKKOS_FUNCTION void operator()(index_t slot) const {
    const index_t index = indices[slot];
    pairs.keys[slot] = static_cast<Key>(long_number<LongestShort>(map.around(index).first));
    pairs.values[slot] = index;
  }
};

template <class Ordinal, class Value>
struct PlaceListed {
  CopyEntries<Ordinal, Value> copy;
  const index_t* indices;
  const index_t* places;

  KOKKOS_FUNCTION void operator()(index_t slot) const {
    copy.store(places[slot], copy.fetch(indices[slot]));
  }
};

/// The bits that tell apart the numbers in [0, count).
inline int bits_for(index_t count) { return bit_width(max(count - 1, 0)); }

/// The entries of all long rows are sorted together, by column and then by row.
template <class Exec, class Offset, class Ordinal, class Value>
void sort_long_rows(const Exec& exec, const SegmentMap<Offset>& map, index_t n_columns,
                    const CopyEntries<Ordinal, Value>& copy) {
  using Key = bits_t<Ordinal>;
  constexpr int longest_short = tuned::longest_counted_row<Exec>;
  with_long_items(exec, map, longest_short, [&](const MarkedHits<Exec>& hits, index_t count) {
    const PairSorter<Key, index_t, Exec> sorter(exec, count);
    const Scratch<index_t, Exec> places(exec, count);
    hits.emit(ListByColumn<Ordinal>{copy.from.columns, sorter.input(), places.data()});
    const index_t* by_column = sorter.sort(bits_for(n_columns)).values;
    launch_range(exec, "winnow::sparse::list_by_row", count,
                 ListByLongRow<Offset, Key, longest_short>{map, by_column, sorter.input()});
    const index_t* by_row =
        sorter.sort(bit_width(long_number<longest_short>(map.spans.items))).values;
    launch_range(exec, "winnow::sparse::place_in_long_rows", count,
                 PlaceListed<Ordinal, Value>{copy, by_row, places.data()});
  });
}

/// Enqueues the writing of the sorted entries to other arrays. Waits for `exec` on the way.
/// The columns must have been checked, since long rows are sorted by the bits of a valid one alone.
template <class Exec, class Offset, class Ordinal, class Value>
void sort_rows(const Exec& exec, const Arrays<Offset, Ordinal, Value>& matrix,
               const Entries<Ordinal, Value>& sorted) {
  const SegmentTable<Offset, Exec> table(exec, matrix.rows);
  const CopyEntries<Ordinal, Value> copy{sorted, matrix.entries};
  const PresetReadback<bool, Exec> any_long(exec, false);
  launch_range(exec, "winnow::sparse::place_in_short_rows", matrix.rows.items,
               PlaceInShortRow<Offset, Ordinal, Value>{
                   table.map(), copy, tuned::longest_counted_row<Exec>, any_long.data()});
  if (any_long.wait()) sort_long_rows(exec, table.map(), matrix.n_columns, copy);
}

/// Sorts the rows of `matrix`, whose own arrays `entries` are, if need be. Waits for `exec`.
template <class Exec, class Offset, class Ordinal, class Value>
void ensure_sorted_rows(const Exec& exec, Arrays<Offset, Ordinal, Value> matrix,
                        const Entries<Ordinal, Value>& entries) {
  if (RowOrderCheck<Exec>(exec, matrix).are_sorted()) return;
  const ScratchEntries<Ordinal, Value, Exec> unsorted(exec, matrix.rows.items);
  emit_all(exec, "winnow::sparse::set_aside", matrix.rows.items,
           CopyEntries<Ordinal, Value>{unsorted.entries(), matrix.entries});
  matrix.entries = unsorted.entries().as_const();
  sort_rows(exec, matrix, entries);
  wait_for(exec);
}

}  // namespace winnow::detail::crs
