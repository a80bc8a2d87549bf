// The engine of all calls that drop entries: a rule marks those that stay, and they are compacted.
// A rule is a ByPosition, or a functor of an entry's value and index, which needs no row.
#pragma once

#include <winnow/detail/sparse/input.hpp>
#include <winnow/detail/sparse/lumps.hpp>
#include <winnow/detail/sparse/matrix_hits.hpp>
#include <winnow/sparse/diagonal.hpp>

namespace winnow::detail::crs {

using sparse::Diagonal;

template <class Keep>
struct ByPosition {
  Keep keep;
};

template <class Rule>
inline constexpr bool is_by_position = false;
template <class Keep>
inline constexpr bool is_by_position<ByPosition<Keep>> = true;

/// For lumping, the diagonal is left unmarked: it is a term of the lump. A column outside the
/// matrix never reaches the rule, which may use it as an index.
template <class Offset, class Rule, Diagonal OnDiagonal>
struct TestInRow {
  static constexpr bool may_be_costly = is_by_position<Rule>;

  SegmentMap<Offset> map;
  ColumnGuard guard;
  Rule rule;

  template <class Ordinal, class Value>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Entry<Ordinal, Value>& entry,
                                              index_t index) const {
    if (!guard.admits(entry.column)) return false;
    const auto row = static_cast<Ordinal>(map.segment_of(index));
    if (OnDiagonal != Diagonal::like_others && row == entry.column) {
      return OnDiagonal == Diagonal::kept;
    }
    if constexpr (is_by_position<Rule>) {
      return static_cast<bool>(rule.keep(row, entry.column, entry.value));
    } else {
      return rule(entry.value, index);
    }
  }
};

/// Enqueues the compaction of the marked entries into a new matrix.
template <class Exec, class Matrix>
NewMatrix<sparse::result_t<Matrix>> copy_hits(const Input<Exec, Matrix>& input,
                                              const MatrixHits<Exec>& hits, index_t count) {
  const arrays_t<Matrix>& from = input.arrays();
  auto result = hits.template start_matrix<sparse::result_t<Matrix>>(input.call(), from.rows,
                                                                     from.n_columns, count);
  hits.emit(CopyEntries<ordinal_t<Matrix>, value_t<Matrix>>{result.entries(), from.entries});
  return result;
}

/// Whether a marker shows the columns to the input's guard.
enum class ColumnsInMarking { unread, guarded };

template <class Exec, class Matrix, class Marker>
sparse::result_t<Matrix> keep_marked(const Input<Exec, Matrix>& input, const Marker& marker,
                                     ColumnsInMarking columns) {
  const Exec& exec = input.exec();
  const MatrixHits<Exec> hits(exec, marker);
  input.require_valid();
  const index_t count = hits.count();
  // A GPU checks the input while the host allocates. A CPU only checks the smaller result, unless
  // the input's columns have yet to pass the guard.
  std::optional<RowOrderCheck<Exec>> input_order;
  if (!input.is_known_sorted()) {
    if (columns == ColumnsInMarking::unread) {
      input_order.emplace(exec, input.arrays(), input.guard());
    } else if (!runs_at_once<Exec>) {
      input_order.emplace(exec, input.arrays());
    }
  }
  const auto result = copy_hits(input, hits, count);
  input.require_valid();
  if (!input.is_known_sorted() && !(input_order && input_order->are_sorted())) {
    ensure_sorted_rows(exec, result.arrays(), result.entries());
  }
  return result.matrix();
}

template <class Exec, class Matrix, class Items, class Test>
sparse::result_t<Matrix> lump_unmarked(const Input<Exec, Matrix>& input, const Items& items,
                                       const Test& test) {
  const Exec& exec = input.exec();
  const arrays_t<Matrix>& from = input.arrays();
  const Scratch<std::uint32_t, Exec> kept(exec, word_count(items.size()));
  with_outcomes<Test::may_be_costly>(exec, items, test,
                                     [&](const auto& tested, const auto& passes) {
                                       write_mask(exec, tested, passes, kept.data());
                                     });
  input.require_valid();
  if (from.rows.count > from.n_columns) {
    input.call().refuse("lumping needs a diagonal in every row, but the matrix has " +
                        std::to_string(from.rows.count) + " rows and " +
                        std::to_string(from.n_columns) + " columns");
  }
  const Lumps<ordinal_t<Matrix>, value_t<Matrix>, Exec> lumps(exec, test.map, from.entries,
                                                              kept.data());
  const MatrixHits<Exec> hits(exec, StoredWords{kept.data(), items.size()});
  const auto result = copy_hits(input, hits, hits.count());
  lumps.store(hits.before(), result.entries());
  ensure_sorted_rows(exec, result.arrays(), result.entries());
  return result.matrix();
}

/// Returns the entries that pass `rule`, in sorted rows. Waits for `exec`.
template <Diagonal OnDiagonal, class Exec, class Matrix, class Rule>
sparse::result_t<Matrix> keep_entries(const Input<Exec, Matrix>& input, const Rule& rule) {
  using Ordinal = ordinal_t<Matrix>;
  using Value = value_t<Matrix>;
  const arrays_t<Matrix>& from = input.arrays();
  if constexpr (OnDiagonal == Diagonal::like_others && !is_by_position<Rule>) {
    const FlatSource<Value> values{from.entries.values, from.rows.items};
    return keep_marked(input, TestedItems<FlatSource<Value>, Rule>{values, rule},
                       ColumnsInMarking::unread);
  } else {
    using Items = GridSource<Entry<Ordinal, Value>, 1, ConstEntries<Ordinal, Value>, false>;
    using Test = TestInRow<offset_t<Matrix>, Rule, OnDiagonal>;
    const SegmentTable<offset_t<Matrix>, Exec> table(input.exec(), from.rows);
    const Items items{{{from.rows.items}}, from.entries};
    const Test test{table.map(), input.guard(), rule};
    if constexpr (OnDiagonal == Diagonal::lumped) {
      return lump_unmarked(input, items, test);
    } else {
      sparse::result_t<Matrix> result;
      with_outcomes<Test::may_be_costly>(
          input.exec(), items, test,
          [&]<class Tested, class Passes>(const Tested& tested, const Passes& passes) {
            result = keep_marked(input, TestedItems<Tested, Passes>{tested, passes},
                                 ColumnsInMarking::guarded);
          });
      return result;
    }
  }
}

}  // namespace winnow::detail::crs
