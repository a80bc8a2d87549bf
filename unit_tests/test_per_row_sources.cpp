// Selection per row from other layouts and types, in the other direction and the other form.
#include "rows_support.hpp"

namespace test {

template <class Exec, class T, class ToSource>
void check_largest(Index low, Index high, const ToSource& to_source) {
  for (const auto& [rows, columns, k] : row_shapes) {
    CAPTURE(rows, columns, k);
    const auto items = random_items<T>(rows * columns, low, high);
    const auto matrix = to_matrix<Exec, Kokkos::LayoutLeft>(items, rows, columns);
    const Matrix<T, Exec, Kokkos::LayoutLeft> values("values", rows, k);
    const Matrix<int, Exec> indices("indices", rows, k);
    winnow::largest_k_per_row(Exec(), to_source(matrix), values, indices);
    check_winners(items, columns, values, indices, true);
  }
}

SPACE_TEST("column-major rows") {
  const auto itself = [](const auto& matrix) { return matrix; };
  check_largest<TestType, double>(-3000, 3000, itself);
  // The worst number of an integer type has the key that stands for no item.
  constexpr Index least = std::numeric_limits<int>::min();
  check_largest<TestType, int>(least, least + 2, itself);
  check_largest<TestType, int>(least, -least - 1, itself);
}

SPACE_TEST("computed rows") {
  check_largest<TestType, std::uint8_t>(0, 255, [](const auto& matrix) {
    return winnow::computed(matrix.extent(0), matrix.extent(1), matrix);
  });
}

}  // namespace test
