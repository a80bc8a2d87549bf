// The check that a matrix's columns exist. Kernels that read the columns anyway only raise a flag,
// and the entry at fault is looked for afterwards.
#pragma once

#include <winnow/detail/arguments/call.hpp>
#include <winnow/detail/backend/launch.hpp>
#include <winnow/detail/primitives/search.hpp>
#include <winnow/detail/sparse/arrays.hpp>

#include <stdexcept>

namespace winnow::detail::crs {

struct Position {
  index_t row;
  index_t column;
};

/// An entry or a triplet outside the matrix.
struct Stray {
  index_t number;
  Position position;
};

/// The start of the message about a stray. Its row and column come in the caller's own types, so
/// that an unsigned one is not shown as negative.
template <class Row, class Column>
std::string describe_stray(const char* call, const char* noun, index_t number, Row row,
                           Column column, Position shape) {
  return std::string(call) + ": " + noun + " " + std::to_string(number) + " has row " +
         std::to_string(row) + " and column " + std::to_string(column) + ", but the matrix is " +
         std::to_string(shape.row) + " x " + std::to_string(shape.column);
}

struct ColumnGuard {
  index_t n_columns;
  bool* any_stray;

  KOKKOS_FORCEINLINE_FUNCTION bool admits(index_t column) const {
    if (is_below(column, n_columns)) return true;
    store_relaxed(any_stray, true);
    return false;
  }
};

template <class Ordinal>
struct FindStrayEntry {
  const Ordinal* columns;
  index_t n_columns;
  index_t* first_stray;

  KOKKOS_FUNCTION void operator()(index_t entry) const {
    if (is_below(columns[entry], n_columns)) return;
    if (entry < load_relaxed(first_stray)) Kokkos::atomic_fetch_min(first_stray, entry);
  }
};

template <class Offset, class Ordinal>
struct LocateStrayEntry {
  Spans<Offset> rows;
  const Ordinal* columns;
  const index_t* first_stray;
  Stray* stray;

  KOKKOS_FUNCTION void operator()(index_t /*i*/) const {
    const index_t entry = *first_stray;
    *stray = {entry, {first_above(rows.offsets, {1, rows.count}, entry) - 1, columns[entry]}};
  }
};

/// Throws `std::out_of_range` for the first entry outside `matrix`, which must have one, and valid
/// offsets. `source` describes the View of its columns. Waits for `exec`.
template <class Exec, class Offset, class Ordinal, class Value>
[[noreturn]] void refuse_columns(const Call<Exec>& call, const Exec& exec,
                                 const Arrays<Offset, Ordinal, Value>& matrix,
                                 const std::string& source) {
  const Ordinal* columns = matrix.entries.columns;
  const Scratch<index_t, Exec> first(exec, 1);
  const Readback<Stray, Exec> stray(exec);
  launch_range(exec, "winnow::sparse::clear_stray", 1,
               Fill<index_t>{first.data(), matrix.rows.items - 1});
  launch_range(exec, "winnow::sparse::find_stray", matrix.rows.items,
               FindStrayEntry<Ordinal>{columns, matrix.n_columns, first.data()});
  launch_range(exec, "winnow::sparse::locate_stray", 1,
               LocateStrayEntry<Offset, Ordinal>{matrix.rows, columns, first.data(), stray.data()});
  const auto [number, position] = stray.wait();
  throw std::out_of_range(describe_stray(call.name(), "entry", number, position.row,
                                         position.column, {matrix.rows.count, matrix.n_columns}) +
                          "; the columns are in " + source);
}

}  // namespace winnow::detail::crs
