// The check that a matrix's columns exist. Kernels that read the columns anyway only raise a flag,
// and the entry at fault is looked for afterwards.
#pragma once

#include <winnow/detail/arguments/call.hpp>
#include <winnow/detail/primitives/search.hpp>
#include <winnow/detail/sparse/arrays.hpp>

#include <stdexcept>

namespace winnow::detail::crs {

struct Position {
  index_t row;
  index_t column;
};

/// An entry or a triplet outside the matrix.
struct Outsider {
  index_t number;
  Position position;
};

/// The start of the message about an outsider. Its row and column come in the caller's own types,
/// so that an unsigned one is not shown as negative.
template <class Row, class Column>
std::string describe_outsider(const char* call, const char* noun, index_t number, Row row,
                              Column column, Position shape) {
  return std::string(call) + ": " + noun + " " + std::to_string(number) + " has row " +
         std::to_string(row) + " and column " + std::to_string(column) + ", but the matrix is " +
         std::to_string(shape.row) + " x " + std::to_string(shape.column);
}

struct ColumnGuard {
  index_t n_columns;
  bool* any_outside;

  KOKKOS_FORCEINLINE_FUNCTION bool admits(index_t column) const {
    if (is_below(column, n_columns)) return true;
    store_relaxed(any_outside, true);
    return false;
  }
};

template <class Ordinal>
struct FindOutsider {
  const Ordinal* columns;
  index_t n_columns;
  index_t* first_outside;

  KOKKOS_FUNCTION void operator()(index_t entry) const {
    if (is_below(columns[entry], n_columns)) return;
    if (entry < load_relaxed(first_outside)) Kokkos::atomic_fetch_min(first_outside, entry);
  }
};

template <class Offset, class Ordinal>
struct LocateOutsider {
  Spans<Offset> rows;
  const Ordinal* columns;
  const index_t* first_outside;
  Outsider* outsider;

  KOKKOS_FUNCTION void operator()(index_t /*i*/) const {
    const index_t entry = *first_outside;
    *outsider = {entry, {first_above(rows.offsets, {1, rows.count}, entry) - 1, columns[entry]}};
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
  const Readback<Outsider, Exec> outsider(exec);
  launch_range(exec, "winnow::sparse::clear_outsider", 1,
               Fill<index_t>{first.data(), matrix.rows.items - 1});
  launch_range(exec, "winnow::sparse::find_outsider", matrix.rows.items,
               FindOutsider<Ordinal>{columns, matrix.n_columns, first.data()});
  launch_range(
      exec, "winnow::sparse::locate_outsider", 1,
      LocateOutsider<Offset, Ordinal>{matrix.rows, columns, first.data(), outsider.data()});
  const auto [number, position] = outsider.wait();
  throw std::out_of_range(describe_outsider(call.name(), "entry", number, position.row,
                                            position.column,
                                            {matrix.rows.count, matrix.n_columns}) +
                          "; the columns are in " + source);
}

}  // namespace winnow::detail::crs
