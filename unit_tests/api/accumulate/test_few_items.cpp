// Far fewer items than bins, which must cost no time or memory in proportion to the bins.
#include "exact_support.hpp"

#include <winnow/accumulate.hpp>

namespace test {

constexpr int many_bins = 1 << 22;

/// Bins from all over the target, of which `distinct` occur, partly in runs.
std::vector<int> few_of_many(Index n, int distinct) {
  const auto chosen = random_items<int>(distinct, 0, many_bins - 1, 3);
  auto bins = random_items<int>(n, 0, distinct - 1, 4);
  std::sort(bins.begin(), bins.begin() + n / 2);
  for (int& bin : bins) bin = chosen[bin];
  return bins;
}

SPACE_TEST("few items into many float bins are summed in double") {
  winnow::release_scratch();
  for (const int distinct : {1, 50, 30'000}) {
    CAPTURE(distinct);
    auto bins = few_of_many(20'001, distinct);
    const auto values = random_items<float>(20'001, -(1 << 23), 1 << 23);
    bins[5] = many_bins;
    bins[6] = -1;
    std::vector<double> sums(many_bins, 3);
    for (std::size_t i = 0; i < bins.size(); ++i) {
      if (i != 5 && i != 6) sums[bins[i]] += values[i];
    }
    const auto totals = to_view<TestType>(std::vector<float>(many_bins, 3));
    const auto rejected = scalar<TestType>(Index{-1});
    winnow::scatter_add(TestType(), to_view<TestType>(bins), to_view<TestType>(values), totals,
                        rejected);
    CHECK(identical(to_vector(totals), std::vector<float>(sums.begin(), sums.end())));
    CHECK(value_of(rejected) == 2);
  }
  CHECK(winnow::scratch_bytes() < many_bins);
}

SPACE_TEST("few items into many bins are summed exactly, whatever their binades") {
  winnow::release_scratch();
  for (const int distinct : {1, 50, 5000}) {
    for (const int binades : {10, 1000}) {
      CAPTURE(distinct, binades);
      const auto bins = few_of_many(3001, distinct);
      const auto values = spread_values<double>(3001, -binades, binades);
      const std::vector<double> old(many_bins, 0.1);
      const auto totals = to_view<TestType>(old);
      winnow::scatter_add(TestType(), to_view<TestType>(bins), to_view<TestType>(values), totals,
                          winnow::exact);
      CHECK(identical(to_vector(totals), serial_exact(bins, values, old)));
    }
  }
  CHECK(winnow::scratch_bytes() < many_bins);
}

/// Adds an item's value to a whole row, and to the first entry of the next.
template <class Op>
struct RowAndNext {
  const int* bins;
  const double* values;

  KOKKOS_FUNCTION void operator()(Index i, winnow::Sink<double, Op>& sink) const {
    sink.add_row(bins[i] / 4, Kokkos::Array<double, 3>{values[i], values[i], values[i]});
    sink.add(bins[i] / 4 + 1, 0, values[i]);
  }
};

template <class Exec, class Op>
void check_few_adds(Op op, const std::vector<double>& values) {
  constexpr int rows = many_bins / 4 + 1;
  const Matrix<double, Exec, Kokkos::LayoutRight> totals("totals", rows, 3);
  std::vector<double> expected(totals.size());
  // The second call would show what the first had left in the scratch.
  for (const int distinct : {5000, 50}) {
    const auto bins = few_of_many(std::ssize(values), distinct);
    std::vector<int> entries;
    std::vector<double> added;
    for (std::size_t i = 0; i < bins.size(); ++i) {
      for (int j = 0; j < 4; ++j) entries.push_back(bins[i] / 4 * 3 + j);
      added.insert(added.end(), 4, values[i]);
    }
    expected = serial_exact(entries, added, expected);
    const auto bin_view = to_view<Exec>(bins);
    const auto value_view = to_view<Exec>(values);
    winnow::scatter(Exec(), std::ssize(bins), totals, op,
                    RowAndNext<Op>{bin_view.data(), value_view.data()});
    CHECK(identical(to_vector(totals), expected));
  }
}

SPACE_TEST("a body with few items reaches each entry that it adds to") {
  check_few_adds<TestType>(winnow::exact, spread_values<double>(2001, -80, 80));
  check_few_adds<TestType>(winnow::fixed_point(1), random_items<double>(2001, -1000, 1000));
  winnow::release_scratch();
}

SPACE_TEST("an exact sum reaches the last of more bins than one table can number") {
  constexpr int count = 130'000'000;
  const Vector<std::int8_t, TestType> totals("totals", count);
  const std::vector<int> bins{0, count - 1, count, count - 1};
  const auto rejected = scalar<TestType>(Index{-1});
  winnow::scatter_add(TestType(), to_view<TestType>(bins),
                      to_view<TestType>(std::vector<int>{5, 1000, 1, -993}), totals, rejected,
                      winnow::exact);
  CHECK(to_vector(Kokkos::subview(totals, std::pair(0, 2))) == std::vector<std::int8_t>{5, 0});
  CHECK(to_vector(Kokkos::subview(totals, std::pair(count - 2, count))) ==
        std::vector<std::int8_t>{0, 7});
  CHECK(value_of(rejected) == 1);
}

}  // namespace test
