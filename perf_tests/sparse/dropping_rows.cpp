// The rows of filter, drop_below, keep_largest and keep_largest_per_row. Every time includes
// allocating the result and freeing the one before.
#include "matrices.hpp"

#include <winnow/sparse/filter.hpp>
#include <winnow/sparse/keep_largest.hpp>

#include <Kokkos_Sort.hpp>

#if defined(PERF_HAS_RECENT_KERNELS)
#include <KokkosSparse_Utils.hpp>
#endif

namespace perf {

namespace sparse = winnow::sparse;

/// Half of all entries are below this.
constexpr double tolerance = 0.5;

struct Above {
  double limit;
  KOKKOS_FUNCTION bool operator()(Index /*row*/, int /*column*/, double value) const {
    return fabs(value) > limit;
  }
};

struct LargeOrLower {
  KOKKOS_FUNCTION bool operator()(Index row, int column, double value) const {
    return column <= row || fabs(value) > tolerance;
  }
};

template <class Keep>
struct ListKept {
  Matrix matrix;
  Keep keep;

  template <class Use>
  KOKKOS_FUNCTION void operator()(Index row, const Use& use) const {
    for (int i = matrix.graph.row_map(row); i < matrix.graph.row_map(row + 1); ++i) {
      const int column = matrix.graph.entries(i);
      if (keep(row, column, matrix.values(i))) use(column, matrix.values(i));
    }
  }
};

/// Every row must store its diagonal.
struct ListLumped {
  Matrix matrix;

  template <class Use>
  KOKKOS_FUNCTION void operator()(Index row, const Use& use) const {
    const ListKept<Above> all{matrix, {-1}};
    double lump = 0;
    all(row, [&](int column, double value) {
      if (column == row || fabs(value) < tolerance) lump += value;
    });
    all(row, [&](int column, double value) {
      if (column == row || fabs(value) >= tolerance) use(column, column == row ? lump : value);
    });
  }
};

/// Keeps a sorted list of the largest magnitudes, and then lists the entries that reach its last.
struct ListLargest {
  static constexpr int k = 8;
  Matrix matrix;

  template <class Use>
  KOKKOS_FUNCTION void operator()(Index row, const Use& use) const {
    double largest[k + 1]{};
    for (int i = matrix.graph.row_map(row); i < matrix.graph.row_map(row + 1); ++i) {
      double magnitude = fabs(matrix.values(i));
      if (magnitude <= largest[k]) continue;
      for (double& held : largest) {
        const double lesser = fmin(held, magnitude);
        held = fmax(held, magnitude);
        magnitude = lesser;
      }
    }
    ListKept<Above>{matrix, {largest[k]}}(row, use);
  }
};

template <class List>
Matrix by_rows(const List& list) {
  return matrix_by_rows(list.matrix.numRows(), list.matrix.numCols(), list);
}

/// Times contenders that must all give one matrix.
class MatrixContest {
 public:
  using Make = std::function<Matrix()>;

  /// Times the first peer, whose result the others must match.
  MatrixContest(Contest& contest, const std::string& name, const Make& peer, double accuracy = 0)
      : contest_(contest), expected_(peer()), accuracy_(accuracy) {
    time(name, peer);
  }

  void time(const std::string& name, const Make& make) {
    Matrix result;
    contest_.time(
        name, [&] { result = make(); }, [&] { return same_matrix(result, expected_, accuracy_); });
  }

  /// Times the allocating of a result's columns and values, and the freeing of those before.
  void time_allocation() {
    std::pair<Vector<int>, Vector<double>> arrays;
    const auto allocate = [&] {
      arrays = {uninitialised<int>("columns", expected_.nnz()),
                uninitialised<double>("values", expected_.nnz())};
    };
    contest_.time("allocation alone", allocate, [] { return true; });
  }

 private:
  Contest& contest_;
  Matrix expected_;
  double accuracy_;
};

void drop_row(Contest& contest, const Matrix& matrix) {
  MatrixContest matrices(contest, "thread per row", [&] {
    return by_rows(ListKept<Above>{matrix, {tolerance}});
  });
  matrices.time("winnow", [&] { return sparse::drop_below(Exec(), matrix, tolerance); });
  matrices.time_allocation();
#if defined(PERF_HAS_RECENT_KERNELS)
  matrices.time("removeCrsMatrixZeros",
                [&] { return KokkosSparse::removeCrsMatrixZeros(matrix, tolerance); });
#endif
}

void filter_row(Contest& contest, const Matrix& matrix) {
  MatrixContest matrices(contest, "thread per row", [&] {
    return by_rows(ListKept<LargeOrLower>{matrix, {}});
  });
  matrices.time("winnow", [&] { return sparse::filter(Exec(), matrix, LargeOrLower{}); });
}

void lump_row(Contest& contest, const Matrix& matrix) {
  // The peer rounds at every addition, and some lumps nearly cancel.
  constexpr double accuracy = 1e-6;
  MatrixContest matrices(
      contest, "thread per row", [&] { return by_rows(ListLumped{matrix}); }, accuracy);
  matrices.time("winnow", [&] {
    return sparse::drop_below(Exec(), matrix, tolerance, sparse::lump_onto_diagonal);
  });
}

/// Sorts all magnitudes to find the threshold, and drops what is not above it.
Matrix keep_by_sort(const Matrix& matrix, Index entries, const Vector<double>& magnitudes) {
  const auto values = matrix.values;
  Kokkos::parallel_for(
      Range(0, matrix.nnz()), KOKKOS_LAMBDA(Index i) { magnitudes(i) = fabs(values(i)); });
  Kokkos::sort(magnitudes);
  double threshold = 0;
  Kokkos::deep_copy(threshold, Kokkos::subview(magnitudes, matrix.nnz() - entries - 1));
#if defined(PERF_HAS_RECENT_KERNELS)
  return KokkosSparse::removeCrsMatrixZeros(matrix, threshold);
#else
  return by_rows(ListKept<Above>{matrix, {threshold}});
#endif
}

void largest_row(Contest& contest, const Matrix& matrix) {
  const Index entries = matrix.nnz() / 3;
  const auto magnitudes = uninitialised<double>("magnitudes", matrix.nnz());
  MatrixContest matrices(contest, "sort + drop",
                         [&] { return keep_by_sort(matrix, entries, magnitudes); });
  matrices.time("winnow", [&] { return sparse::keep_largest(Exec(), matrix, entries); });
}

void per_row_row(Contest& contest, const Matrix& matrix) {
  MatrixContest matrices(contest, "thread per row", [&] { return by_rows(ListLargest{matrix}); });
  matrices.time("winnow",
                [&] { return sparse::keep_largest_per_row(Exec(), matrix, ListLargest::k); });
}

void add_dropping_rows() {
  using Row = void (*)(Contest&, const Matrix&);
  const auto add = [](const std::string& id, Row row, Shape shape, Index entries) {
    add_row("sparse-" + id, [=](Contest& c) { row(c, make_matrix(shape, entries)); });
  };
  for (const Shape shape : {Shape::stencil, Shape::power_law}) {
    const std::string name = shape == Shape::stencil ? "stencil" : "power";
    add("drop-" + name, drop_row, shape, usual_size);
    if (on_gpu) add("drop-" + name + "-1e8", drop_row, shape, 10 * usual_size);
    add("filter-" + name, filter_row, shape, usual_size);
    add("largest-" + name, largest_row, shape, usual_size);
    if (on_gpu) add("largest-" + name + "-1e8", largest_row, shape, 10 * usual_size);
    add("per-row-" + name, per_row_row, shape, usual_size);
  }
  add("lump-stencil", lump_row, Shape::stencil, usual_size);
}

}  // namespace perf
