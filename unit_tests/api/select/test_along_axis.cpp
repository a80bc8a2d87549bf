#include "axis_support.hpp"
#include "lists_support.hpp"
#include "tuning_support.hpp"

#include <winnow/select.hpp>

namespace test {

template <class Data, class Layout, class Exec>
using Mesh = Kokkos::View<Data, Layout, typename Exec::memory_space>;

/// Fills a View that has no gaps, and returns its items in row-major order.
template <class View>
std::vector<float> fill_mesh(const View& mesh, Kind kind) {
  const auto memory = items_of(kind, static_cast<Index>(mesh.size()));
  copy_bytes(mesh.data(), is_on_host<View>, memory.data(), true, memory.size() * sizeof(float));
  return gather(memory, memory_order(mesh));
}

template <class Exec, class S>
void check_axes(const S& source, const std::vector<float>& items, const Indices& shape,
                const Indices& ks) {
  for (int axis = 0; axis < std::ssize(shape); ++axis) {
    Indices expected_shape = shape;
    for (const Index k : ks) {
      const auto best = winnow::smallest_k_along(Exec(), source, axis, k);
      expected_shape[axis] = std::min(k, shape[axis]);
      CHECK(shape_of_view(best.values) == expected_shape);
      check_along(items, shape, axis, expected_shape[axis], best.values, best.indices);
    }
    const auto least = winnow::argmin_along(Exec(), source, axis - static_cast<int>(shape.size()));
    expected_shape.erase(expected_shape.begin() + axis);
    CHECK(shape_of_view(least.indices) == expected_shape);
    check_along(items, shape, axis, 1, least.values, least.indices);
  }
}

template <class Exec, class Layout>
void check_mesh(Kind kind, const Indices& shape, const Indices& ks) {
  const Mesh<float***, Layout, Exec> mesh("mesh", shape[0], shape[1], shape[2]);
  check_axes<Exec>(mesh, fill_mesh(mesh, kind), shape, ks);
}

SPACE_TEST("ties and NaN along each axis, in both layouts") {
  for (const Kind kind : kinds) {
    check_mesh<TestType, Kokkos::LayoutRight>(kind, {5, 70, 9}, {0, 2, 20});
    check_mesh<TestType, Kokkos::LayoutLeft>(kind, {70, 3, 9}, {1, 100});
  }
}

SPACE_TEST("axes that are long, many, of one item or empty") {
  check_mesh<TestType, Kokkos::LayoutRight>(Kind::random, {4, 9001, 5}, {700, 3000});
  check_mesh<TestType, Kokkos::LayoutRight>(Kind::random, {2, 100'001, 2}, {10});
  check_mesh<TestType, Kokkos::LayoutRight>(Kind::random, {200, 67, 200}, {});
  for (const Kind kind : kinds) check_mesh<TestType, Kokkos::LayoutRight>(kind, {20, 21, 70}, {16});
  for (const Indices& shape : std::vector<Indices>{{1, 1, 1}, {1, 7, 1}, {3, 0, 4}, {0, 2, 0}})
    check_mesh<TestType, Kokkos::LayoutLeft>(Kind::random, shape, {2});
}

struct BlockAt {
  const float* items;
  int extents[3];
  KOKKOS_FUNCTION float operator()(int b, int i, int j, int k) const {
    return items[((b * extents[0] + i) * extents[1] + j) * extents[2] + k];
  }
};

SPACE_TEST("the inner cells of blocks of rank 4, as a subview and computed") {
  const Mesh<float****, Kokkos::LayoutRight, TestType> blocks("blocks", 3, 6, 7, 80);
  fill_mesh(blocks, Kind::random);
  const auto inner =
      Kokkos::subview(blocks, Kokkos::ALL, std::pair(1, 5), std::pair(1, 6), std::pair(1, 79));
  const auto items = row_major_items<float>(inner);
  check_axes<TestType>(inner, items, {3, 4, 5, 78}, {3});
  const Kokkos::MDRangePolicy<Host, Kokkos::Rank<4, Kokkos::Iterate::Left, Kokkos::Iterate::Left>>
      policy({0, 1, 1, 1}, {3, 5, 6, 79});
  check_axes<TestType>(winnow::computed(policy, BlockAt{blocks.data(), {6, 7, 80}}), items,
                       {3, 4, 5, 78}, {3});
}

SPACE_TEST("many computed rows with a small k, in bundles and by lanes") {
  auto tuning = default_tuning<TestType>();
  tuning.costs = never_storing;
  tuning.lists.least_bundled_per_winner = 0;
  const Mesh<float***, Kokkos::LayoutRight, TestType> mesh("mesh", 95, 95, 300);
  const Kokkos::MDRangePolicy<Host, Kokkos::Rank<4, Kokkos::Iterate::Right, Kokkos::Iterate::Right>>
      policy({0, 0, 0, 0}, {1, 95, 95, 300});
  const std::pair<Kind, int> cases[] = {{Kind::random, 0},
                                        {Kind::zeros_and_nans, 0},
                                        {Kind::zeros_and_nans, 99},
                                        {Kind::descending, 99}};
  for (const auto& [kind, threads_per_row] : cases) {
    tuning.lists.threads_per_computed_row = threads_per_row;
    const winnow::detail::ScopedTuning forced(tuning);
    const auto items = fill_mesh(mesh, kind);
    const auto source = winnow::computed(policy, BlockAt{mesh.data(), {95, 95, 300}});
    const auto best = winnow::smallest_k_along(TestType(), source, 3, 8);
    check_along(items, {1, 95, 95, 300}, 3, 8, best.values, best.indices);
  }
}

SPACE_TEST("output forms along an axis, with places to spare") {
  const TestType exec;
  const Mesh<float***, Kokkos::LayoutRight, TestType> mesh("mesh", 4, 3, 5);
  const auto items = fill_mesh(mesh, Kind::random);
  const Mesh<float***, Kokkos::LayoutLeft, TestType> values("values", 4, 6, 5);
  const Mesh<short***, Kokkos::LayoutRight, TestType> indices("indices", 4, 6, 5);
  winnow::smallest_k_along(exec, mesh, 1, values, indices);
  check_along(items, {4, 3, 5}, 1, 6, values, indices);
  const Matrix<float, TestType> least("least", 4, 5);
  const Matrix<int, TestType> where("where", 4, 5);
  winnow::argmin_along(exec, mesh, 1, least, where);
  check_along(items, {4, 3, 5}, 1, 1, least, where);

  using std::invalid_argument;
  CHECK_THROWS_AS(winnow::argmin_along(exec, mesh, 3), invalid_argument);
  CHECK_THROWS_AS(winnow::argmin_along(exec, mesh, -4), invalid_argument);
  CHECK_THROWS_AS(winnow::smallest_k_along(exec, mesh, 0, -1), invalid_argument);
  CHECK_THROWS_AS(winnow::argmin_along(exec, mesh, 0, least, where), invalid_argument);
  CHECK_THROWS_AS(winnow::smallest_k_along(exec, mesh, 2, values, indices), invalid_argument);
  CHECK_THROWS_AS(winnow::smallest_k_along(exec, values, 1, values, indices), invalid_argument);
}

}  // namespace test
