#include "rows_support.hpp"

namespace test {

SPACE_TEST("every shape of rows, on data that defeats a bound") {
  for (const auto& [rows, columns, k] : row_shapes) {
    for (const Kind kind : kinds) {
      CAPTURE(rows, columns, k, kind);
      const auto items = items_of(kind, rows * columns);
      const auto best = winnow::smallest_k_per_row(
          TestType(), to_matrix<TestType, Kokkos::LayoutRight>(items, rows, columns), k);
      REQUIRE(static_cast<Index>(best.values.extent(1)) == k);
      check_winners(items, columns, best.values, best.indices);
    }
  }
}

SPACE_TEST("rows of drawn shapes") {
  std::mt19937 generator(5);
  const auto up_to = [&](int bits) { return Index(generator() % (2U << generator() % bits)) + 1; };
  for (int round = 0; round < 150; ++round) {
    const Index rows = up_to(3);
    const Index columns = up_to(14);
    const Index k = up_to(11);
    CAPTURE(rows, columns, k);
    const auto items = random_items<float>(rows * columns, 0, up_to(20));
    const auto best = winnow::smallest_k_per_row(
        TestType(), to_matrix<TestType, Kokkos::LayoutRight>(items, rows, columns), k);
    REQUIRE(static_cast<Index>(best.values.extent(1)) == std::min(k, columns));
    check_winners(items, columns, best.values, best.indices);
  }
}

SPACE_TEST("a matrix may start at any item of an allocation") {
  for (const Index columns : {8, 128, 4096}) {
    const auto items = items_of(Kind::random, 9 * columns);
    for (Index skipped = 1; skipped < 4; ++skipped) {
      CAPTURE(columns, skipped);
      const auto memory = to_subview<TestType>(items, skipped);
      const Matrix<float, TestType> matrix(memory.data(), 9, columns);
      const auto best = winnow::smallest_k_per_row(TestType(), matrix, columns / 8);
      check_winners(items, columns, best.values, best.indices);
    }
  }
}

SPACE_TEST("no rows, no columns, and more places than columns") {
  const TestType exec;
  using Floats = Matrix<float, TestType>;
  const auto matrix = to_matrix<TestType, Kokkos::LayoutRight, float>({3, 1, 2, 2}, 2, 2);
  CHECK(winnow::smallest_k_per_row(exec, matrix, 0).indices.extent(0) == 2);
  CHECK(winnow::smallest_k_per_row(exec, Floats("none", 0, 5), 3).indices.extent(1) == 3);
  CHECK(winnow::smallest_k_per_row(exec, Floats("none", 5, 0), 3).indices.extent(0) == 5);

  const Floats values("values", 2, 3);
  const Matrix<std::int8_t, TestType, Kokkos::LayoutLeft> indices("indices", 2, 3);
  winnow::smallest_k_per_row(exec, matrix, values, indices);
  CHECK(to_vector<Index>(indices) == Indices{1, 0, -1, 0, 1, -1});
  CHECK(to_vector(values) == std::vector<float>{1, 3, inf, 2, 2, inf});
  winnow::smallest_k_per_row(exec, Floats("none", 2, 0), values, indices);
  CHECK(to_vector<Index>(indices) == Indices(6, winnow::no_index));

  using std::invalid_argument;
  CHECK_THROWS_AS(winnow::smallest_k_per_row(exec, matrix, -1), invalid_argument);
  CHECK_THROWS_AS(winnow::smallest_k_per_row(exec, Floats("tall", 3, 9), values, indices),
                  invalid_argument);
  CHECK_THROWS_AS(winnow::smallest_k_per_row(exec, Floats("wide", 2, 129), values, indices),
                  invalid_argument);
  CHECK_THROWS_AS(winnow::smallest_k_per_row(exec, values, values, indices), invalid_argument);
}

}  // namespace test
