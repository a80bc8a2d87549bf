// Selection per row from other layouts and types, in the other direction and the other form.
#include "rows_support.hpp"

#include <functional>

namespace test {

template <class Exec, class T, class ToSource>
void check_rows(const std::vector<T>& items, Index columns, Index k, const ToSource& to_source) {
  const Index rows = std::ssize(items) / columns;
  CAPTURE(rows, columns, k);
  const auto matrix = to_matrix<Exec, Kokkos::LayoutLeft>(items, rows, columns);
  const Matrix<T, Exec, Kokkos::LayoutLeft> values("values", rows, k);
  const Matrix<int, Exec> indices("indices", rows, k);
  winnow::largest_k_per_row(Exec(), to_source(matrix), values, indices);
  check_winners(items, columns, values, indices, true);
}

template <class Exec, class T, class ToSource>
void check_largest(Index low, Index high, const ToSource& to_source) {
  for (const auto& [rows, columns, k] : row_shapes)
    check_rows<Exec>(random_items<T>(rows * columns, low, high), columns, k, to_source);
}

SPACE_TEST("ties, NaN, signed zeros and the worst number among the largest of a row") {
  for (const auto& items : close_calls<double>())
    check_rows<TestType>(items, std::ssize(items), 3, std::identity{});
  for (const Index columns : {20, 300, 9001}) {
    for (const Kind kind : {Kind::two_values, Kind::zeros_and_nans}) {
      const auto items = items_of(kind, 5 * columns);
      for (const Index k : {Index{3}, columns - 2})
        check_rows<TestType>(std::vector<double>(items.begin(), items.end()), columns, k,
                             std::identity{});
    }
  }
}

SPACE_TEST("column-major rows") {
  const std::identity itself;
  check_largest<TestType, double>(-3000, 3000, itself);
  // The worst number of an integer type has the key that stands for no item.
  constexpr Index least = std::numeric_limits<int>::min();
  check_largest<TestType, int>(least, least + 2, itself);
  check_largest<TestType, int>(least, -least - 1, itself);
}

SPACE_TEST("column-major rows with a large k, which are copied a few at a time") {
  const Index shapes[][2] = {{8, 1100}, {13, 4097}, {77, 3001}, {35, 70'001}};
  for (const auto& [rows, columns] : shapes) {
    check_rows<TestType>(random_items<double>(rows * columns, -9999, 9999), columns, 1050,
                         std::identity{});
  }
}

SPACE_TEST("computed rows") {
  check_largest<TestType, std::uint8_t>(0, 255, [](const auto& matrix) {
    return winnow::computed(matrix.extent(0), matrix.extent(1), matrix);
  });
}

}  // namespace test
