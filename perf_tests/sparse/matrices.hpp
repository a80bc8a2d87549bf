// The inputs of the sparse rows, and the comparison of their results.
#pragma once

#include "../data.hpp"

#include <KokkosSparse_CrsMatrix.hpp>

// Older releases have neither removeCrsMatrixZeros nor coo2crs.
#if defined(KOKKOSKERNELS_VERSION) && KOKKOSKERNELS_VERSION >= 40200
#define PERF_HAS_RECENT_KERNELS
#endif

namespace perf {

using Matrix = KokkosSparse::CrsMatrix<double, int, Exec, void, int>;

/// The entries or triplets of most rows.
inline constexpr Index usual_size = on_gpu ? 10'500'000 : 2'000'000;

/// Values are in (0, 1].
struct Triplets {
  int n_rows;
  int n_columns;
  Vector<int> rows;
  Vector<int> columns;
  Vector<double> values;
};

/// 64 triplets from each cube of a periodic grid, cube by cube, which sum to a 27-point stencil.
/// After side^3 cubes they repeat.
Triplets stencil_triplets(int side, Index count);

/// Triplets in random order with uniform columns. The r-th longest row has about r^(-2/3) times the
/// entries of the longest.
Triplets power_law_triplets(int n_rows, int n_columns, Index count);

enum class Shape { stencil, power_law };

/// About `count` triplets of a square matrix.
Triplets make_triplets(Shape shape, Index count);

/// A matrix with sorted rows, at least about `entries` entries, and distinct values in [-1, 1).
Matrix make_matrix(Shape shape, Index entries);

/// Values may differ by `tolerance` times their size.
bool same_matrix(const Matrix& actual, const Matrix& expected, double tolerance = 0);

template <class T>
Vector<T> uninitialised(const std::string& label, Index count) {
  return Vector<T>(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), count);
}

/// Replaces counts by the sums of those before them, and returns the sum of all.
int counts_to_offsets(const Vector<int>& counts);

/// The usual way to make a matrix: count, scan and fill, with one thread per row.
/// `list(row, use)` calls `use(column, value)` for each entry of a row.
template <class List>
Matrix matrix_by_rows(int n_rows, int n_columns, const List& list) {
  const auto offsets = uninitialised<int>("offsets", n_rows + 1);
  Kokkos::parallel_for(
      Range(0, n_rows + 1), KOKKOS_LAMBDA(Index row) {
        int count = 0;
        if (row < n_rows) list(row, [&](int /*column*/, double /*value*/) { ++count; });
        offsets(row) = count;
      });
  const int entries = counts_to_offsets(offsets);
  const auto columns = uninitialised<int>("columns", entries);
  const auto values = uninitialised<double>("values", entries);
  Kokkos::parallel_for(
      Range(0, n_rows), KOKKOS_LAMBDA(Index row) {
        int slot = offsets(row);
        list(row, [&](int column, double value) {
          columns(slot) = column;
          values(slot++) = value;
        });
      });
  return {"by rows", n_rows, n_columns, entries, values, offsets, columns};
}

void add_dropping_rows();
void add_making_rows();

}  // namespace perf
