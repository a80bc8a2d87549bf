// Finite matrices give the same results under -ffast-math.
#include "support.hpp"

#include <winnow/sparse.hpp>

namespace test {

SPACE_TEST("exact assembly and dropping under fast math") {
  const TestType exec;
  const auto matrix = winnow::sparse::assemble(
      exec, 1, 2, to_view<TestType, int>({0, 0, 0, 0}), to_view<TestType, int>({1, 1, 0, 1}),
      to_view<TestType, double>({1e16, 1, -0.5, -1e16}), winnow::exact);
  CHECK(to_vector(matrix.values) == std::vector{-0.5, 1.0});
  CHECK(to_vector(winnow::sparse::drop_below(exec, matrix, 1.0).values) == std::vector{1.0});
}

}  // namespace test
