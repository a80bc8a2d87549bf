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

// A CPU never chooses rounds, and a GPU chooses large buffers only for very long rows.
SPACE_TEST("winners that outgrow a team's memory, in rounds and in large buffers") {
  namespace detail = winnow::detail;
  using Order = detail::Ordering<float, detail::Direction::smallest>;
  const detail::TeamRows rows{{2, 50'001, 40'000}};
  for (const Kind kind : kinds) {
    const auto items = items_of(kind, rows.rows * rows.length);
    const auto source = to_view<TestType>(items);
    for (const Index reread_per_winner : {0, 100}) {
      CAPTURE(kind, reread_per_winner);
      const Matrix<float, TestType> values("values", rows.rows, rows.k);
      const Matrix<Index, TestType> indices("indices", rows.rows, rows.k);
      detail::run_in_teams<Order, detail::large_task_team_t<TestType, detail::FlatSource<float>>>(
          TestType(), detail::FlatSource<float>{source.data(), std::ssize(items)}, rows,
          rows.load(), detail::lines_of(values, indices), {}, reread_per_winner);
      check_winners(items, rows.length, values, indices);
    }
  }
}

// A failure to spread only costs time, so no result would show it.
TEST_CASE("keys of the usual distributions are spread, and a crowd of ties is not") {
  namespace detail = winnow::detail;
  using Order = detail::Ordering<double, detail::Direction::smallest>;
  using Entry = detail::Entry<Order::Key>;
  constexpr int size = 3000;
  const auto spreads = [](auto distribution) {
    std::mt19937 generator(7);
    std::vector<Entry> entries(detail::buffer_entries(size));
    for (std::uint32_t at = 0; at < size; ++at)
      entries[at] = {at, Order::key(distribution(generator))};
    const std::vector<Entry> before(entries.begin(), entries.begin() + size);
    const bool spread = detail::sort_by_spreading(detail::HostTeam(0, 1), entries.data(), size,
                                                  static_cast<int>(entries.size()));
    CHECK(std::is_sorted(entries.begin(), entries.begin() + size, std::mem_fn(&Entry::beats)) ==
          spread);
    CHECK(std::all_of(entries.begin(), entries.begin() + size,
                      [&](const Entry& entry) { return before[entry.index].key == entry.key; }));
    return spread;
  };
  CHECK(spreads(std::uniform_real_distribution<>(0, 1)));
  CHECK(spreads(std::normal_distribution<>(0, 1)));
  CHECK(spreads(std::normal_distribution<>(1000, 1)));
  CHECK(spreads(std::lognormal_distribution<>(0, 20)));
  CHECK_FALSE(spreads(std::poisson_distribution<>(3)));
}

// CPUs never choose this strategy, so this is where CI sees its logic.
TEST_CASE("a lane's insertion, on the host") {
  namespace detail = winnow::detail;
  using Order = detail::Ordering<float, detail::Direction::smallest>;
  constexpr Index rows = 50;
  constexpr Index columns = 37;
  for (const Kind kind : kinds) {
    for (const Index k : {1, 2, 7, 16}) {
      const auto items = items_of(kind, rows * columns);
      const Matrix<float, Host> values("values", rows, k);
      const Matrix<Index, Host> indices("indices", rows, k);
      detail::run_in_lanes<Order>(Host(), detail::FlatSource<float>{items.data(), rows * columns},
                                  detail::WarpRows{{rows, columns, k}}, rows, columns,
                                  detail::lines_of(values, indices));
      check_winners(items, columns, values, indices);
    }
  }
}

}  // namespace test
