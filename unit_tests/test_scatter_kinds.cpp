// Whole rows, complex values, the other operators, counts and the best item per bin.
#include "lists_support.hpp"

#include <winnow/accumulate.hpp>

#include <cmath>

namespace test {

template <class Exec, class ValueLayout, class TargetLayout, class... Mode>
void check_rows(Index n_bins, Index columns, Mode... mode) {
  constexpr Index n = 20'001;
  CAPTURE(n_bins, columns);
  auto bins = random_items<int>(n, 0, n_bins - 1);
  bins[77] = static_cast<int>(n_bins);
  const auto values = random_items<double>(n * columns, -9, 9);
  std::vector<double> expected(n_bins * columns);
  for (Index i = 0; i < n * columns; ++i) {
    if (i / columns != 77) expected[bins[i / columns] * columns + i % columns] += values[i];
  }
  const Matrix<double, Exec, TargetLayout> totals("totals", n_bins, columns);
  const auto rejected = scalar<Exec>(9);
  winnow::scatter_add(Exec(), to_view<Exec>(bins), to_matrix<Exec, ValueLayout>(values, n, columns),
                      totals, rejected, mode...);
  CHECK(identical(to_vector(totals), expected));
  CHECK(value_of(rejected) == 1);
}

SPACE_TEST("whole rows, in either layout") {
  using Left = Kokkos::LayoutLeft;
  for (const Index n_bins : {1, 100, 30'000}) {
    check_rows<TestType, Left, Kokkos::LayoutRight>(n_bins, 3);
    check_rows<TestType, Left, Left>(n_bins, 33);
    check_rows<TestType, Left, Left>(n_bins, 3, winnow::exact);
  }
  const Matrix<double, TestType, Left> three("three", 4, 3);
  const Vector<int, TestType> bins("bins", 4);
  CHECK_THROWS_AS(
      winnow::scatter_add(TestType(), bins, three, Matrix<double, TestType, Left>("two", 9, 2)),
      std::invalid_argument);
}

SPACE_TEST("complex values") {
  using Complex = Kokkos::complex<float>;
  for (const Index n_bins : {1, 70'000}) {
    const auto bins = random_items<int>(100'001, 0, n_bins - 1);
    std::vector<Complex> values;
    values.reserve(bins.size());
    std::vector<Complex> expected(n_bins, {1, 2});
    const auto totals = to_view<TestType>(expected);
    for (const int bin : bins) expected[bin] += values.emplace_back(values.size() % 7, -(bin % 3));
    winnow::scatter_add(TestType(), to_view<TestType>(bins), to_view<TestType>(values), totals);
    CHECK(identical(to_vector(totals), expected));
  }
}

SPACE_TEST("scatter_min, scatter_max, scatter_or and bincount") {
  const TestType exec;
  for (const Index n_bins : {1, 300, 70'000, 3'000'000}) {
    const auto bins = random_items<int>(400'001, 0, n_bins - 1);
    const auto values = random_items<int>(400'001, -30'000, 30'000, 2);
    std::vector<float> least(n_bins, nan);
    std::vector<std::int16_t> most(n_bins, 100);
    Indices bits(n_bins);
    Indices counts(n_bins);
    const auto least_view = to_view<TestType>(least);
    const auto most_view = to_view<TestType>(most);
    const auto bits_view = to_view<TestType>(bits);
    for (std::size_t i = 0; i < bins.size(); ++i) {
      least[bins[i]] = std::fmin(least[bins[i]], static_cast<float>(values[i]));
      most[bins[i]] = std::max(most[bins[i]], static_cast<std::int16_t>(values[i]));
      bits[bins[i]] |= values[i];
      ++counts[bins[i]];
    }
    const auto bin_view = to_view<TestType>(bins);
    winnow::scatter_min(exec, bin_view, to_view<TestType>(values), least_view);
    winnow::scatter_max(exec, bin_view, to_view<TestType>(values), most_view, scalar<TestType>(0));
    winnow::scatter_or(exec, bin_view, to_view<TestType>(values), bits_view);
    CHECK(identical(to_vector(least_view), least));
    CHECK(identical(to_vector(most_view), most));
    CHECK(identical(to_vector(bits_view), bits));
    CHECK(identical(to_vector(winnow::bincount(exec, bin_view, n_bins)), counts));
  }
  const auto narrow = to_view<TestType, std::int16_t>({100, 100});
  winnow::scatter_max(exec, to_view<TestType, int>({0, 0, 1}),
                      to_view<TestType, int>({-40'000, 500, 70'000}), narrow);
  CHECK(to_vector<Index>(narrow) == Indices{500, 32'767});
  const auto counts = to_view<TestType, Index>({5, 5});
  CHECK_THROWS_AS(winnow::bincount(exec, to_view<TestType, int>({1, 2, 1}), counts),
                  std::out_of_range);
  CHECK(to_vector(counts) == Indices{5, 7});
  CHECK(winnow::bincount(exec, Vector<int, TestType>(), 0).size() == 0);
}

SPACE_TEST("scatter_argmin and scatter_argmax agree with a stable sort") {
  for (const Index n_bins : {1, 300, 70'000}) {
    const auto bins = random_items<int>(100'001, 0, n_bins - 1);
    for (const Kind kind : {Kind::random, Kind::two_values, Kind::zeros_and_nans}) {
      const auto values = items_of(kind, std::ssize(bins));
      const bool largest = kind != Kind::random;
      Indices indices(n_bins, winnow::no_index);
      std::vector<float> bests(n_bins, largest ? -inf : inf);
      for (const Index i : serial_best(values, std::ssize(values), largest)) {
        if (indices[bins[i]] != winnow::no_index) continue;
        indices[bins[i]] = i;
        bests[bins[i]] = values[i];
      }
      const auto bin_view = to_view<TestType>(bins);
      const auto best =
          largest ? winnow::scatter_argmax(TestType(), bin_view, to_view<TestType>(values), n_bins)
                  : winnow::scatter_argmin(TestType(), bin_view, to_view<TestType>(values), n_bins);
      CHECK(identical(to_vector(best.indices), indices));
      CHECK(identical(to_vector(best.values), bests));
    }
  }
  const Vector<float, TestType> bests("bests", 2);
  const Vector<std::int8_t, TestType> indices("indices", 2);
  const auto rejected = scalar<TestType>(9);
  winnow::scatter_argmin(TestType(), to_view<TestType, int>({-1, 1, 1}),
                         to_view<TestType, float>({0, inf, inf}), bests, indices, rejected);
  CHECK(to_vector<Index>(indices) == Indices{winnow::no_index, 1});
  CHECK(value_of(rejected) == 1);
}

}  // namespace test
