// Filters a matrix as algebraic multigrid does: weak links move onto the diagonal, which keeps the
// row sums. Usage: lump_weak_links [file.mtx]. Without a file it assembles a network of springs.
#include "../example.hpp"
#include "../matrix_market.hpp"

#include <winnow/sparse.hpp>

#include <cmath>
#include <map>

using Matrix = KokkosSparse::CrsMatrix<double, int, Exec, void, int>;

/// Each node of a periodic grid has a stiff spring to the east and a weak one to the north.
Matrix spring_network(int side) {
  const Index nodes = Index{side} * side;
  const Index triplets = 8 * nodes;
  const auto end_of = KOKKOS_LAMBDA(Index spring, Index end) {
    return (spring / 2 + end * (spring % 2 == 0 ? 1 : side)) % nodes;
  };
  // A spring adds a block of 2 x 2 triplets, which are computed and never stored.
  const auto row = KOKKOS_LAMBDA(Index i) { return end_of(i / 4, i / 2 % 2); };
  const auto column = KOKKOS_LAMBDA(Index i) { return end_of(i / 4, i % 2); };
  const auto value = KOKKOS_LAMBDA(Index i) {
    const double stiffness = (1 + noise(i / 4)) * (i / 4 % 2 == 0 ? 1 : 1e-3);
    return i / 2 % 2 == i % 2 ? stiffness : -stiffness;
  };
  return winnow::sparse::assemble<Matrix>(Exec(), nodes, nodes, winnow::computed(triplets, row),
                                          winnow::computed(triplets, column),
                                          winnow::computed(triplets, value));
}

/// A link is strong if its square is at least `threshold` squared times its two diagonal entries.
template <class Diagonal>
struct IsStrong {
  static constexpr double threshold = 0.05;
  Diagonal diagonal;

  KOKKOS_FUNCTION bool operator()(int row, int column, double value) const {
    return value * value >= threshold * threshold * fabs(diagonal(row) * diagonal(column));
  }
};

Kokkos::View<double*> diagonal_of(const Matrix& matrix) {
  Kokkos::View<double*> diagonal("diagonal", matrix.numCols());
  Kokkos::parallel_for(
      Range(0, std::min(matrix.numRows(), matrix.numCols())), KOKKOS_LAMBDA(Index row) {
        for (int i = matrix.graph.row_map(row); i < matrix.graph.row_map(row + 1); ++i) {
          if (matrix.graph.entries(i) == row) diagonal(row) += matrix.values(i);
        }
      });
  return diagonal;
}

using Rows = std::vector<std::map<int, double>>;

Rows rows_of(const Matrix& matrix) {
  const auto row_map = on_host(matrix.graph.row_map);
  const auto columns = on_host(matrix.graph.entries);
  const auto values = on_host(matrix.values);
  Rows rows(matrix.numRows());
  for (int row = 0; row < matrix.numRows(); ++row) {
    for (int i = row_map(row); i < row_map(row + 1); ++i) rows[row][columns(i)] += values(i);
  }
  return rows;
}

template <class Strong>
bool matches_plain_loop(const Rows& original, Rows filtered, const Strong& is_strong) {
  for (int row = 0; row < std::ssize(original); ++row) {
    std::map<int, double> strong;
    double lump = 0;
    double scale = 0;
    for (const auto& [column, value] : original[row]) {
      if (column != row && is_strong(row, column, value)) {
        strong[column] = value;
      } else {
        lump += value;
        scale += std::abs(value);
      }
    }
    if (std::abs(filtered[row][row] - lump) > 1e-12 * scale) return false;
    filtered[row].erase(row);
    if (filtered[row] != strong) return false;
  }
  return true;
}

int lump_weak_links(const Arguments& arguments) {
  if (arguments.size() > 1) throw std::runtime_error("usage: lump_weak_links [file.mtx]");
  const Matrix matrix =
      arguments.empty() ? spring_network(300) : read_matrix_market<Matrix>(arguments[0]);
  if (matrix.numRows() > matrix.numCols()) {
    throw std::runtime_error("the matrix has more rows than columns");
  }

  const auto diagonal = diagonal_of(matrix);
  const Matrix filtered =
      winnow::sparse::filter(Exec(), matrix, IsStrong<Kokkos::View<double*>>{diagonal},
                             winnow::sparse::lump_onto_diagonal);

  std::printf("%d rows on %s: %d entries, and %d after lumping the weak links\n", matrix.numRows(),
              Exec::name(), matrix.nnz(), filtered.nnz());
  const IsStrong<decltype(on_host(diagonal))> on_cpu{on_host(diagonal)};
  return report(matches_plain_loop(rows_of(matrix), rows_of(filtered), on_cpu));
}

int main(int argc, char** argv) { return run_example(argc, argv, lump_weak_links); }
