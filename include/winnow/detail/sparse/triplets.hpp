// Checks triplets, and groups them by row in the order in which they came.
#pragma once

#include <winnow/detail/sparse/sort_rows.hpp>

#include <stdexcept>

namespace winnow::detail::crs {

template <class Rows, class Columns, class Key, class Count>
struct ListByRow {
  Rows rows;
  Columns columns;
  Position shape;
  Pairs<Key, Count> pairs;
  index_t* first_outside;

  KOKKOS_FORCEINLINE_FUNCTION Position fetch(index_t triplet) const {
    return {static_cast<index_t>(rows(triplet)), static_cast<index_t>(columns(triplet))};
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(index_t triplet, Position position) const {
    pairs.keys[triplet] = static_cast<Key>(position.row);
    pairs.values[triplet] = static_cast<Count>(triplet);
    if (is_below(position.row, shape.row) && is_below(position.column, shape.column)) return;
    if (triplet < load_relaxed(first_outside)) Kokkos::atomic_fetch_min(first_outside, triplet);
  }
};

template <class List>
struct ReportOutsider {
  List list;
  Outsider* outsider;

  KOKKOS_FUNCTION void operator()(index_t /*i*/) const {
    const index_t number = *list.first_outside;
    *outsider = {number, number < list.rows.size() ? list.fetch(number) : Position{}};
  }
};

/// Writes each triplet's row and number to `pairs`, and returns whether the rows ascend.
/// Waits for `exec`, and throws `std::out_of_range` for the first triplet outside `shape`.
template <class Exec, Source Rows, Source Columns, class Key, class Count>
bool list_triplets(const Call<Exec>& call, const Exec& exec, Position shape, const Rows& rows,
                   const Columns& columns, const Pairs<Key, Count>& pairs) {
  const index_t n = size_of(rows);
  const Scratch<index_t, Exec> first_outside(exec, 1);
  const Readback<Outsider, Exec> outsider(exec);
  const Readback<index_t, Exec> descents(exec);
  launch_range(exec, "winnow::sparse::clear_outsider", 1, Fill<index_t>{first_outside.data(), n});
  with_items(rows, [&]<class RowItems>(const RowItems& row_items) {
    with_items(columns, [&]<class ColumnItems>(const ColumnItems& column_items) {
      using List = ListByRow<RowItems, ColumnItems, Key, Count>;
      const List list{row_items, column_items, shape, pairs, first_outside.data()};
      emit_all(exec, "winnow::sparse::list_triplets", n, list);
      launch_range(exec, "winnow::sparse::report_outsider", 1,
                   ReportOutsider<List>{list, outsider.data()});
    });
  });
  count_descents(exec, pairs.keys, n, descents);
  const auto [number, position] = outsider.wait();
  if (number == n) return *descents.data() == 0;
  throw std::out_of_range(
      describe_outsider(call.name(), "triplet", number, static_cast<item_t<Rows>>(position.row),
                        static_cast<item_t<Columns>>(position.column), shape) +
      "; the rows are in " + describe(rows) + " and the columns in " + describe(columns));
}

template <class Key>
struct FindRowStart {
  const Key* sorted_rows;
  index_t count;
  index_t* offsets;

  KOKKOS_FUNCTION void operator()(index_t row) const {
    offsets[row] = first_above(sorted_rows, {0, count}, row - 1);
  }
};

template <class Ordinal, class Count, class Columns, class Values>
struct TripletsInOrder {
  const Count* order;
  Columns columns;
  Values values;

  KOKKOS_FORCEINLINE_FUNCTION Entry<Ordinal, typename Values::value_type> operator()(
      const Point<1>& place) const {
    const index_t triplet = order[place[0]];
    return {static_cast<Ordinal>(columns(triplet)), values(triplet)};
  }
};

/// The triplets as a matrix in scratch, whose rows are unsorted and hold duplicates. They are
/// numbered in Count while they are sorted.
template <class Ordinal, class Value, class Count, class Exec>
class GroupedTriplets {
 public:
  using Key = bits_t<Ordinal>;

  /// Waits for `exec` on the way.
  template <Source Rows, Source Columns, Source Values>
  GroupedTriplets(const Call<Exec>& call, const Exec& exec, Position shape, const Rows& rows,
                  const Columns& columns, const Values& values)
      : shape_(shape),
        count_(size_of(rows)),
        sorter_(exec, count_),
        offsets_(exec, shape.row + 1),
        entries_(exec, count_) {
    const bool is_grouped = list_triplets(call, exec, shape, rows, columns, sorter_.input());
    by_row_ = sorter_.sort(is_grouped ? 0 : bits_for(shape.row));
    launch_range(exec, "winnow::sparse::find_row_starts", shape.row + 1,
                 FindRowStart<Key>{by_row_.keys, count_, offsets_.data()});
    with_items(columns, [&]<class ColumnItems>(const ColumnItems& column_items) {
      with_items(values, [&]<class ValueItems>(const ValueItems& value_items) {
        using From = TripletsInOrder<Ordinal, Count, ColumnItems, ValueItems>;
        const From from{by_row_.values, column_items, value_items};
        emit_all(exec, "winnow::sparse::group_triplets", count_,
                 CopyEntries<Ordinal, Value, From>{entries_.entries(), from});
      });
    });
  }

  Arrays<index_t, Ordinal, Value> arrays() const {
    return {{offsets_.data(), shape_.row, count_}, shape_.column, entries_.entries().as_const()};
  }

  /// The row of each entry.
  const Key* rows() const { return by_row_.keys; }

 private:
  Position shape_;
  index_t count_;
  PairSorter<Key, Count, Exec> sorter_;
  Scratch<index_t, Exec> offsets_;
  ScratchEntries<Ordinal, Value, Exec> entries_;
  Pairs<Key, Count> by_row_{};
};

}  // namespace winnow::detail::crs
