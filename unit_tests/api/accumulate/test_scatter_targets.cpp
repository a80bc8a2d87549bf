#include "grid_support.hpp"

#include <catch2/matchers/catch_matchers_string.hpp>

namespace test {

using Catch::Matchers::ContainsSubstring;

template <class Exec>
using Block = Kokkos::View<int****, Kokkos::LayoutLeft, typename Exec::memory_space>;

/// Each entry gets its own number, through a sink and through an Accumulator.
template <class Exec, class Target>
void number_entries_twice(const Target& target) {
  const auto body = KOKKOS_LAMBDA(int at, winnow::Sink<int>& sink) {
    sink.add(at / 60, at / 20 % 3, std::size_t(at / 5 % 4), short(at % 5), at);
  };
  winnow::scatter(Exec(), 120, target, winnow::Sum{}, body);
  const winnow::Accumulator accumulator(Exec(), target);
  Kokkos::parallel_for(
      Range<Exec>(0, 24), KOKKOS_LAMBDA(Index row) {
        const auto at = static_cast<int>(5 * row);
        accumulator.add_row(row / 12, row / 4 % 3, row % 4,
                            Kokkos::Array<int, 5>{at, at + 1, at + 2, at + 3, at + 4});
      });
  accumulator.finish(Exec());
}

SPACE_TEST("subviews of rank 4, with few gaps and with many, are written only at their entries") {
  for (const int outer : {6, 40}) {
    const Block<TestType> whole("whole", 3, 4, outer, outer);
    const auto target =
        Kokkos::subview(whole, std::pair(1, 3), std::pair(0, 3), std::pair(1, 5), std::pair(1, 6));
    number_entries_twice<TestType>(target);
    std::vector<int> expected(120);
    for (int at = 0; at < 120; ++at) expected[at] = 2 * at;
    CHECK(entries_of(target) == expected);
    CHECK(std::ranges::count(entries_of(whole), 0) == std::ssize(whole) - 119);
  }
}

template <class Exec>
void add_once(const GhostGrid<double, Exec>& grid, int i, int j, Index k) {
  winnow::scatter(
      Exec(), 1, grid, winnow::Sum{},
      KOKKOS_LAMBDA(int, winnow::Sink<double>& sink) { sink.add(i, j, k, 1); });
}

SPACE_TEST("each index is checked against its own dimension, ghost cells included") {
  const auto grid = Box{{-1, -2, 3}, {4, 5, 6}}.grid<double, TestType>();
  add_once<TestType>(grid, -1, -2, 3);
  add_once<TestType>(grid, 2, 2, 8);
  // Each of these would land on another entry, were only the place in memory checked.
  CHECK_THROWS_AS(add_once<TestType>(grid, 0, 3, 3), std::out_of_range);
  CHECK_THROWS_WITH(
      add_once<TestType>(grid, 0, -3, 3),
      ContainsSubstring("such as -3 in dimension 1, outside [-1, 3) x [-2, 3) x [3, 9)"));
  CHECK_THROWS_WITH(add_once<TestType>(grid, 0, 0, 2),
                    ContainsSubstring("such as 2 in dimension 2"));
  CHECK_THROWS_WITH(add_once<TestType>(grid, 0, 0, 4 + (Index{1} << 32)),
                    ContainsSubstring("such as 4294967300"));
  std::vector<double> expected(120);
  expected.front() = expected.back() = 1;
  CHECK(entries_of(grid.view()) == expected);

  CHECK_THROWS_WITH(
      add_once<TestType>(Box{{-1, 0, 0}, {2, 0, 2}}.grid<double, TestType>(), 0, 0, 0),
      ContainsSubstring("1 add has an index"));
}

template <class Exec>
void add_in_wrong_shape(const GhostGrid<double, Exec>& grid, int way) {
  winnow::scatter(
      Exec(), 2, grid, winnow::Sum{}, KOKKOS_LAMBDA(int, winnow::Sink<double>& sink) {
        if (way == 0) sink.add(0, 0, 1);
        if (way == 1) sink.add_row(0, 0, Kokkos::Array<double, 3>{1, 1, 1});
        if (way == 2) sink.add_row(0, Kokkos::Array<double, 2>{1, 1});
        if (way == 3) sink.add(0, 0, 0, 1, 1);
      });
}

SPACE_TEST("adds of the wrong shape write nothing") {
  const auto grid = Box{{0, 0, 0}, {2, 2, 2}}.grid<double, TestType>();
  CHECK_THROWS_WITH(add_in_wrong_shape<TestType>(grid, 0),
                    ContainsSubstring("2 adds have no entry, such as one with 2 indices,"));
  CHECK_THROWS_WITH(add_in_wrong_shape<TestType>(grid, 1),
                    ContainsSubstring("2 indices and a row of 3"));
  CHECK_THROWS_WITH(add_in_wrong_shape<TestType>(grid, 2),
                    ContainsSubstring("1 index and a row of 2"));
  CHECK_THROWS_AS(add_in_wrong_shape<TestType>(grid, 3), std::out_of_range);
  CHECK(entries_of(grid.view()) == std::vector<double>(8));
}

/// Atom i pushes some of its next atoms, so the lanes of a warp part ways. The last have none.
template <class T>
struct Pushes {
  template <class Forces, class Hits>
  KOKKOS_FUNCTION void operator()(int i, Forces& forces, Hits& hits) const {
    for (int j = i + 1; j <= i + 5; ++j) {
      if (i * 7 % 11 < j % 9) continue;
      forces.add_row(j, Kokkos::Array<T, 3>{T(i % 7), T(j % 5), T(-1)});
      hits.add(j % 3, 1);
    }
  }
};

struct SerialPushes {
  double* forces;
  Index atoms;
  int hits[3]{};
  Index strays = 0;

  KOKKOS_FUNCTION void add(int bin, int count) { hits[bin] += count; }
  KOKKOS_FUNCTION void add_row(Index atom, const Kokkos::Array<double, 3>& row) {
    strays += atom < atoms ? 0 : 1;
    for (int d = 0; d < 3 && atom < atoms; ++d) forces[3 * atom + d] += row[d];
  }
};

template <class Exec, class T, class Layout>
void check_pushes(int n) {
  std::vector<double> expected(3 * Index{n});
  SerialPushes serial{expected.data(), n};
  for (int i = 0; i < n; ++i) Pushes<double>{}(i, serial, serial);
  const Matrix<T, Exec, Layout> forces("forces", n, 3);
  const Vector<int, Exec> hits("hits", 3);
  const auto rejected = scalar<Exec>(Index{-1});
  winnow::scatter(Exec(), n, winnow::targets(forces, hits), winnow::Sum{}, Pushes<T>{}, rejected);
  CHECK(identical(to_vector<double>(forces), expected));
  CHECK(to_vector(hits) == std::vector(serial.hits, serial.hits + 3));
  CHECK(value_of(rejected) == serial.strays);
}

SPACE_TEST("rows go to one target, and counts to another") {
  for (const int n : {0, 100, 100'003}) {
    check_pushes<TestType, float, Kokkos::LayoutRight>(n);
    check_pushes<TestType, double, Kokkos::LayoutLeft>(n);
  }
}

SPACE_TEST("targets that overlap are refused") {
  const Vector<int, TestType> hits("hits", 3);
  const Kokkos::View<float**, Kokkos::LayoutRight, typename TestType::memory_space> forces(
      reinterpret_cast<float*>(hits.data()), 1, 3);
  CHECK_THROWS_AS(
      winnow::scatter(TestType(), 1, winnow::targets(forces, hits), winnow::Sum{}, Pushes<float>{}),
      std::invalid_argument);
}

SPACE_TEST("scatter_add and bincount take a row of indices for each item") {
  Script script{{{-1, 0, 2}, {5, 6, 7}}};
  for (const Index corner : random_items<Index>(500, 0, 209))
    script.add_item(corner, {1, 2, 1}, [&] { return static_cast<double>(corner); });
  std::vector<int> indices;
  std::vector<double> values;
  for (const Add& add : script.adds) {
    indices.insert(indices.end(), add.at, add.at + 3);
    values.push_back(add.value);
  }
  const auto bins = to_matrix<TestType, Kokkos::LayoutLeft>(indices, 1000, 3);
  const auto rejected = scalar<TestType>(Index{-1});
  const auto sums = script.box.grid<float, TestType, Kokkos::LayoutLeft>();
  winnow::scatter_add(TestType(), bins, to_view<TestType>(values), sums, rejected);
  CHECK(identical(entries_of(sums.view()), script.sums<float>()));
  CHECK(value_of(rejected) == script.strays());

  const auto counts = script.box.grid<int, TestType>();
  CHECK_THROWS_WITH(winnow::bincount(TestType(), bins, counts),
                    ContainsSubstring("outside [-1, 4) x [0, 6) x [2, 9)"));
  const auto expected = script.sums<double>([](double /*value*/) { return 1; });
  CHECK(entries_of(counts.view()) == std::vector<int>(expected.begin(), expected.end()));

  const auto too_few = to_matrix<TestType, Kokkos::LayoutLeft>(indices, 1000, 2);
  CHECK_THROWS_AS(winnow::bincount(TestType(), too_few, counts), std::invalid_argument);
}

SPACE_TEST("scatter_max puts rows of values along the last dimension of a sparse subview") {
  const Block<TestType> whole("whole", 20, 2, 2, 3);
  const auto target = Kokkos::subview(whole, std::pair(0, 2), Kokkos::ALL, 1, Kokkos::ALL);
  const auto bins = to_matrix<TestType, Kokkos::LayoutRight, int>({1, 0, 0, 2, 1, 0}, 3, 2);
  const auto values =
      to_matrix<TestType, Kokkos::LayoutRight, int>({1, 5, 3, 9, 9, 9, 4, 2, -6}, 3, 3);
  CHECK_THROWS_WITH(winnow::scatter_max(TestType(), bins, values, target),
                    ContainsSubstring("1 item has a bin, such as that of item 1,"));
  CHECK(entries_of(target) == std::vector<int>{0, 0, 0, 0, 0, 0, 4, 5, 3, 0, 0, 0});
  CHECK(std::ranges::count(entries_of(whole), 0) == std::ssize(whole) - 3);
}

}  // namespace test
