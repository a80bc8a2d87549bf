#include "matrices.hpp"

#include <cmath>

namespace perf {

Triplets allocate_triplets(int n_rows, int n_columns, Index count) {
  const auto values = uninitialised<double>("values", count);
  Kokkos::parallel_for(
      Range(0, count), KOKKOS_LAMBDA(Index i) { values(i) = 1 - uniform(i); });
  return {n_rows, n_columns, uninitialised<int>("rows", count),
          uninitialised<int>("columns", count), values};
}

KOKKOS_INLINE_FUNCTION int node_at(Index cube, Index corner, int side) {
  const Index x = (cube + corner % 2) % side;
  const Index y = (cube / side + corner / 2 % 2) % side;
  const Index z = (cube / side / side + corner / 4) % side;
  return static_cast<int>((z * side + y) * side + x);
}

Triplets stencil_triplets(int side, Index count) {
  constexpr int corners = 8;
  Triplets triplets = allocate_triplets(side * side * side, side * side * side, count);
  Kokkos::parallel_for(
      Range(0, count), KOKKOS_LAMBDA(Index i) {
        const Index cube = i / corners / corners;
        triplets.rows(i) = node_at(cube, i / corners % corners, side);
        triplets.columns(i) = node_at(cube, i % corners, side);
      });
  return triplets;
}

Triplets power_law_triplets(int n_rows, int n_columns, Index count) {
  constexpr Index spreading_prime = 1'000'003;
  Triplets triplets = allocate_triplets(n_rows, n_columns, count);
  Kokkos::parallel_for(
      Range(0, count), KOKKOS_LAMBDA(Index i) {
        const double x = uniform(i, 2);
        const auto rank = static_cast<Index>(x * x * x * n_rows);
        triplets.rows(i) = static_cast<int>(rank * spreading_prime % n_rows);
        triplets.columns(i) = static_cast<int>(uniform(i, 3) * n_columns);
      });
  return triplets;
}

Triplets make_triplets(Shape shape, Index count) {
  constexpr Index per_cube = 64;
  constexpr Index per_row = 16;
  if (shape == Shape::power_law) {
    const auto n = static_cast<int>(count / per_row);
    return power_law_triplets(n, n, count);
  }
  const auto side = static_cast<int>(std::ceil(std::cbrt(count / per_cube)));
  return stencil_triplets(side, per_cube * side * side * side);
}

bool same_matrix(const Matrix& actual, const Matrix& expected, double tolerance) {
  return actual.numRows() == expected.numRows() && actual.nnz() == expected.nnz() &&
         agree(actual.graph.row_map, expected.graph.row_map, expected.numRows() + 1) &&
         agree(actual.graph.entries, expected.graph.entries, expected.nnz()) &&
         agree(actual.values, expected.values, expected.nnz(), tolerance);
}

int counts_to_offsets(const Vector<int>& counts) {
  int total = 0;
  Kokkos::parallel_scan(
      Range(0, std::ssize(counts)),
      KOKKOS_LAMBDA(Index i, int& sum, bool final) {
        const int count = counts(i);
        if (final) counts(i) = sum;
        sum += count;
      },
      total);
  return total;
}

void add_rows() {
  add_dropping_rows();
  add_making_rows();
}

}  // namespace perf
