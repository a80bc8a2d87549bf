// assemble and from_dense, and results in KokkosSparse::spmv.
#include "sparse_support.hpp"

#include <KokkosSparse_spmv.hpp>

namespace test {

/// The reference for `assemble`.
Listed<double> summed(const Listed<double>& listed, bool exactly) {
  constexpr std::size_t most_in_order = 256;
  std::map<std::pair<Index, Index>, std::vector<double>> runs;
  for (const auto& triplet : listed.triplets) runs[triplet.position()].push_back(triplet.value);
  Listed<double> result{listed.n_rows, listed.n_columns, {}};
  for (const auto& [position, terms] : runs) {
    double sum = std::accumulate(terms.begin() + 1, terms.end(), terms[0]);
    if (terms.size() > (exactly ? 1 : most_in_order)) {
      ReferenceSum exact;
      for (const double term : terms) exact.add(term);
      sum = exact.rounded<double>();
    }
    result.triplets.push_back({position.first, position.second, sum});
  }
  return result;
}

template <class Exec, class Matrix = void, class T, class... Exact>
auto assembled(const Listed<T>& listed, Exact... exact) {
  return sparse::assemble<Matrix>(
      Exec(), listed.n_rows, listed.n_columns,
      to_view<Exec>(listed.template field<int>(&Triplet<T>::row), "rows"),
      to_view<Exec>(listed.template field<Index>(&Triplet<T>::column), "columns"),
      to_view<Exec>(listed.template field<T>(&Triplet<T>::value), "values"), exact...);
}

/// Repeats most triplets a few times and the first ones very often, with new values, and shuffles.
Listed<double> with_duplicates(Listed<double> listed) {
  const Indices often{255, 256, 257, 30'000};
  for (Index i = 0, n = listed.size(); i < n; ++i) {
    const Triplet<double> triplet = listed.triplets[i];
    listed.triplets.insert(listed.triplets.end(), i < 4 ? often[i] - 1 : i % 3, triplet);
  }
  const auto values = spread_values<double>(listed.size(), -40, 40);
  for (Index i = 0; i < listed.size(); ++i) listed.triplets[i].value = values[i];
  std::shuffle(listed.triplets.begin(), listed.triplets.end(), std::mt19937_64(1));
  return listed;
}

SPACE_TEST("assemble sorts triplets and sums duplicates, in order or exactly") {
  for (const Listed<double>& listed : patterns()) {
    CAPTURE(listed.n_rows);
    CHECK(holds(assembled<TestType>(listed), sorted(listed)));
    const Listed<double> repeated = with_duplicates(listed);
    CHECK(holds(assembled<TestType>(repeated), summed(repeated, false)));
    CHECK(holds(assembled<TestType>(repeated, winnow::exact), summed(repeated, true)));
  }
}

SPACE_TEST("host threads assemble at once, on one instance") {
  const auto all = patterns();
  const auto results =
      made_at_once(all.size(), [&](std::size_t i) { return assembled<TestType>(all[i]); });
  for (std::size_t i = 0; i < all.size(); ++i) CHECK(holds(results[i], sorted(all[i])));
}

SPACE_TEST("assemble keeps zeros, and with exact loses nothing to cancellation") {
  const Listed<double> listed{
      3, 2, {{2, 1, 1e16}, {0, 1, -0.0}, {2, 1, 1}, {1, 1, 2}, {2, 1, -1e16}, {1, 1, -2}}};
  CHECK(holds(assembled<TestType>(listed),
              Listed<double>{3, 2, {{0, 1, -0.0}, {1, 1, 0}, {2, 1, 0}}}));
  CHECK(holds(assembled<TestType>(listed, winnow::exact),
              Listed<double>{3, 2, {{0, 1, -0.0}, {1, 1, 0}, {2, 1, 1}}}));
}

SPACE_TEST("assemble rounds each triplet to a fixed point, in short runs and in long ones") {
  for (const int repeats : {1, 3, 300}) {
    Listed<double> listed{1, 1, {}};
    listed.triplets.assign(repeats, {0, 0, 0.7});
    CHECK(holds(assembled<TestType>(listed, winnow::fixed_point(0.5)),
                Listed<double>{1, 1, {{0, 0, 0.5 * repeats}}}));
    listed.triplets[0].value = 1e30;
    CHECK_THROWS_AS(assembled<TestType>(listed, winnow::fixed_point(0.5)), std::overflow_error);
  }
}

SPACE_TEST("assemble lets integers wrap around, but throws for that with exact") {
  for (const int repeats : {2, 300}) {
    CAPTURE(repeats);
    Listed<int> listed{1, 1, {}};
    listed.triplets.assign(repeats - 1, {0, 0, 1});
    listed.triplets.push_back({0, 0, INT_MAX - repeats + 1});
    CHECK(holds(assembled<TestType>(listed, winnow::exact), Listed<int>{1, 1, {{0, 0, INT_MAX}}}));
    ++listed.triplets[0].value;
    CHECK(holds(assembled<TestType>(listed), Listed<int>{1, 1, {{0, 0, INT_MIN}}}));
    CHECK_THROWS_AS(assembled<TestType>(listed, winnow::exact), std::overflow_error);
  }
}

Listed<Complex> to_complex(const Listed<double>& listed) {
  Listed<Complex> result{listed.n_rows, listed.n_columns, {}};
  for (const auto& [row, column, value] : listed.triplets) {
    result.triplets.push_back({row, column, {value, -2 * value}});
  }
  return result;
}

SPACE_TEST("assemble takes complex values, and columns of 62 bits") {
  using Wide = Crs<Complex, TestType, Index, Index>;
  const auto listed = with_duplicates(
      random_matrix(50, Index{1} << 62, [](Index row) { return row % 10 == 7 ? 400 : row % 4; }));
  CHECK(holds(assembled<TestType, Wide>(to_complex(listed)), to_complex(summed(listed, false))));
  CHECK(holds(assembled<TestType, Wide>(to_complex(listed), winnow::exact),
              to_complex(summed(listed, true))));
}

SPACE_TEST("assemble names the first triplet out of range") {
  for (const Triplet<double>& stray : {Triplet<double>{3001, 0, 1}, Triplet<double>{-1, 5, 1},
                                       Triplet<double>{5, (Index{1} << 32) + 1, 1}}) {
    Listed<double> listed = random_matrix(3001, 4000, [](Index) { return 7; });
    std::fill(listed.triplets.begin() + 12'346, listed.triplets.end(), Triplet<double>{0, -7, 1});
    listed.triplets[12'345] = stray;
    CHECK_THROWS_AS(assembled<TestType>(listed), std::out_of_range);
    CHECK_THROWS_WITH(
        assembled<TestType>(listed),
        ContainsSubstring("triplet 12345 has row " + std::to_string(stray.row) + " and column " +
                          std::to_string(stray.column) + ", but the matrix is 3001 x 4000"));
  }
  CHECK_THROWS_AS(assembled<TestType>(Listed<double>{0, 0, {{0, 0, 1}}}), std::out_of_range);
}

SPACE_TEST("assemble refuses a bad shape and unequal lengths") {
  CHECK_THROWS_AS(assembled<TestType>(Listed<double>{-1, 1, {}}), std::invalid_argument);
  CHECK_THROWS_WITH(assembled<TestType>(Listed<double>{1, Index{1} << 31, {}}),
                    ContainsSubstring("the number of columns"));
  CHECK_THROWS_WITH(
      sparse::assemble(TestType(), 1, 1, Vector<int, TestType>("rows", 2),
                       Vector<Index, TestType>("columns", 2), Vector<double, TestType>("few", 1)),
      ContainsSubstring("\"few\" is 1, but must be 2"));
}

SPACE_TEST("from_dense gives the same matrix from either layout") {
  const TestType exec;
  for (const auto& [rows, columns] : std::vector<std::pair<Index, Index>>{
           {0, 0}, {0, 3}, {3, 0}, {1, 1}, {5000, 3}, {301, 257}}) {
    CAPTURE(rows, columns);
    const auto items = random_items<float>(rows * columns, -3, 3);
    Listed<float> nonzero{rows, columns, {}};
    Listed<float> large = nonzero;
    for (Index i = 0; i < rows * columns; ++i) {
      if (items[i] != 0) nonzero.triplets.push_back({i / columns, i % columns, items[i]});
      if (items[i] > 2) large.triplets.push_back({i / columns, i % columns, items[i]});
    }
    const auto right = to_matrix<TestType, Kokkos::LayoutRight>(items, rows, columns);
    const auto left = to_matrix<TestType, Kokkos::LayoutLeft>(items, rows, columns);
    CHECK(holds(sparse::from_dense(exec, right), nonzero));
    CHECK(holds(sparse::from_dense(exec, left, winnow::greater_than(2)), large));
  }
}

struct One {
  KOKKOS_FUNCTION int operator()(Index /*row*/, Index /*column*/) const { return 1; }
};

SPACE_TEST("from_dense refuses a result that does not fit its type") {
  using Narrow = Crs<int, TestType, std::int16_t, std::int16_t>;
  const auto ones = [](Index rows, Index columns) {
    return sparse::from_dense<Narrow>(TestType(), winnow::computed(rows, columns, One{}));
  };
  CHECK(to_vector(ones(1, 32'767).graph.row_map) == std::vector<std::int16_t>{0, 32'767});
  CHECK_THROWS_WITH(ones(2, 16'384), ContainsSubstring("the result has 32768 entries"));
  CHECK_THROWS_WITH(ones(32'768, 0), ContainsSubstring("the number of rows"));
}

template <class Exec>
bool multiplies_as(const Crs<double, Exec>& matrix, const Listed<double>& listed) {
  const auto x = random_items<double>(listed.n_columns, -9, 9);
  std::vector<double> expected(listed.n_rows);
  for (const auto& [row, column, value] : listed.triplets) expected[row] += value * x[column];
  const auto y = to_view<Exec>(std::vector<double>(listed.n_rows, 7));
  KokkosSparse::spmv("N", 1.0, matrix, to_view<Exec>(x), 0.0, y);
  return to_vector(y) == expected;
}

SPACE_TEST("results go straight into spmv") {
  for (Listed<double> listed : patterns()) {
    CAPTURE(listed.n_rows);
    for (Triplet<double>& triplet : listed.triplets) triplet.value = std::round(triplet.value);
    const auto matrix = assembled<TestType, Crs<double, TestType>>(listed);
    CHECK(multiplies_as<TestType>(matrix, listed));
    std::erase_if(listed.triplets, [](const auto& triplet) { return std::abs(triplet.value) < 2; });
    CHECK(multiplies_as<TestType>(sparse::drop_below(TestType(), matrix, 2), listed));
  }
}

}  // namespace test
