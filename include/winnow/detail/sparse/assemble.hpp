// Sorts triplets, and sums each run of one position.
#pragma once

#include <winnow/detail/sparse/matrix_hits.hpp>
#include <winnow/detail/sparse/segment_sums.hpp>
#include <winnow/detail/sparse/triplets.hpp>

namespace winnow::detail::crs {

/// Whether a sorted triplet is the first of its position.
template <class Ordinal>
struct StartsRun {
  const bits_t<Ordinal>* rows;
  const Ordinal* columns;

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Point<1>& place) const {
    const index_t own = place[0];
    const index_t before = max(own - 1, 0);
    const bool new_row = rows[before] != rows[own];
    const bool new_column = columns[before] != columns[own];
    return own == 0 || new_row || new_column;
  }
};

template <class Ordinal>
struct EmitRun {
  static constexpr int fetches_in_flight = tuned::fetched_pairs;

  const Ordinal* columns;
  Entries<Ordinal, index_t> columns_and_starts;

  KOKKOS_FORCEINLINE_FUNCTION static index_t capacity() { return most_items; }
  KOKKOS_FORCEINLINE_FUNCTION Entry<Ordinal, index_t> fetch(index_t start) const {
    return {columns[start], start};
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(index_t slot, const Entry<Ordinal, index_t>& run) const {
    columns_and_starts.store(slot, run);
  }
};

template <class Matrix, Summation How, class Exec, class Ordinal, class Value>
Matrix sort_and_sum(const Call<Exec>& call, const Exec& exec,
                    const Arrays<index_t, Ordinal, Value>& grouped, const bits_t<Ordinal>* rows,
                    double resolution) {
  const index_t n = grouped.rows.items;
  const ScratchEntries<Ordinal, Value, Exec> scratch(exec, n);
  const Entries<Ordinal, Value> sorted = scratch.entries();
  sort_rows(exec, grouped, sorted);

  using Flags = GridSource<bool, 1, StartsRun<Ordinal>, false>;
  const Flags flags{{{n}}, {rows, sorted.columns}};
  const MatrixHits<Exec> runs(exec, TestedItems<Flags, ByValue<Nonzero>>{flags, {}});
  const index_t count = runs.count();
  const auto result =
      runs.template start_matrix<Matrix>(call, grouped.rows, grouped.n_columns, count);
  const Scratch<index_t, Exec> starts(exec, count + 1);
  runs.emit(EmitRun<Ordinal>{sorted.columns, {result.entries().columns, starts.data()}});
  launch_range(exec, "winnow::sparse::end_runs", 1, Fill<index_t>{starts.data() + count, n});

  const auto sum = [&](const ErrorReport& report) {
    sum_segments<How>(exec, Spans<index_t>{starts.data(), count, n},
                      Terms<Value>{sorted.values, nullptr, resolution}, result.entries().values,
                      report);
  };
  if constexpr (How == Summation::fixed || (How == Summation::exact && std::integral<Value>)) {
    const PresetReadback<index_t, Exec> wrapped(exec, 0);
    sum({{}, nullptr, IndexArray(wrapped.data())});
    if (const index_t entries = wrapped.wait(); entries != 0)
      throw_target_overflow(call.name(), entries, 0, "of the result", resolution);
  } else {
    sum({});
  }
  return result.matrix();
}

template <class Op>
inline constexpr Summation summation_of = std::same_as<Op, Sum>     ? Summation::in_order
                                          : std::same_as<Op, Exact> ? Summation::exact
                                                                    : Summation::fixed;

template <class Matrix, class Op, class Exec, Source Rows, Source Columns, Source Values>
Matrix assemble_triplets(Op op, const Exec& exec, Position shape, const Rows& rows,
                         const Columns& columns, const Values& values) {
  static_assert(IndexNumber<item_t<Rows>> && IndexNumber<item_t<Columns>>,
                "winnow::sparse::assemble: rows and columns must be integers");
  static_assert(rank_of<Rows> == 1, "winnow::sparse::assemble: triplets need sources of rank 1");
  const Call<Exec> call("winnow::sparse::assemble");
  static_assert(!std::same_as<Op, FixedPoint> || RealNumber<real_t<value_t<Matrix>>>,
                "winnow: fixed_point needs floating-point sums");
  const double resolution = resolution_of(call.name(), op);
  check_result<Matrix, Values>(call, shape.row, shape.column);
  call.check_source(rows);
  call.check_source(columns);
  call.check_source(values);
  call.check_same_shape(rows, columns);
  call.check_same_shape(rows, values);
  const auto numbered_in = [&]<class Count>(Count /*zero*/) {
    const GroupedTriplets<ordinal_t<Matrix>, value_t<Matrix>, Count, Exec> triplets(
        call, exec, shape, rows, columns, values);
    return sort_and_sum<Matrix, summation_of<Op>>(call, exec, triplets.arrays(), triplets.rows(),
                                                  resolution);
  };
  // Narrow numbers spare the sort a third of its traffic.
  return making_room([&] {
    return size_of(rows) <= highest<std::uint32_t> ? numbered_in(std::uint32_t{})
                                                   : numbered_in(index_t{});
  });
}

}  // namespace winnow::detail::crs
