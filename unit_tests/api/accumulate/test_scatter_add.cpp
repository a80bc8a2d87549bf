#include "sums_support.hpp"

#include <winnow/accumulate.hpp>

#include <catch2/matchers/catch_matchers_string.hpp>

namespace test {

/// The values are small whole numbers, so every order of addition gives the same sums.
template <class Exec, class T>
void check_add(const std::vector<int>& bins, Index n_bins, Index skipped = 0) {
  const auto n = static_cast<Index>(bins.size());
  const auto values = random_items<T>(n, -9, 9, 2);
  auto expected = random_items<T>(n_bins, 1, 9, 3);
  const auto totals = to_view<Exec>(expected);
  for (Index i = 0; i < n; ++i) expected[bins[i]] = static_cast<T>(expected[bins[i]] + values[i]);
  winnow::scatter_add(Exec(), to_view<Exec>(bins), to_subview<Exec>(values, skipped), totals);
  CAPTURE(n, n_bins, skipped);
  CHECK(identical(to_vector(totals), expected));
}

SPACE_TEST("scatter_add for every number of bins") {
  for (const Index n_bins : {1, 3, 16, 1000, 4096, 30'000, 70'000, 4'000'000}) {
    for (const Index n : {0, 1, 1025, 1'500'001}) {
      check_add<TestType, double>(random_items<int>(n, 0, n_bins - 1), n_bins);
    }
    auto bins = random_items<int>(100'000, 0, n_bins - 1);
    for (std::size_t i = 0; i < bins.size(); i += 2) bins[i] = bins[i % 14];
    check_add<TestType, double>(bins, n_bins);
    std::sort(bins.begin(), bins.end());
    check_add<TestType, double>(bins, n_bins);
    check_add<TestType, double>(std::vector<int>(100'000, bins.back()), n_bins);
    bins = random_items<int>(100'000, 0, 63);
    for (int i = 0; i < std::ssize(bins); ++i)
      bins[i] = static_cast<int>((bins[i] + i / 8) % n_bins);
    check_add<TestType, double>(bins, n_bins);
  }
}

SPACE_TEST("scatter_add for each kind of total") {
  for (const Index n_bins : {7, 200'000}) {
    const auto bins = random_items<int>(100'003, 0, n_bins - 1);
    check_add<TestType, float>(bins, n_bins);
    check_add<TestType, std::int64_t>(bins, n_bins);
    check_add<TestType, std::uint8_t>(bins, n_bins);
  }
}

SPACE_TEST("a GPU's widest windows, its spool, and more bins than fit in scratch") {
  if constexpr (!winnow::detail::is_cpu<TestType>) {
    for (const Index n_bins : {20'000, 70'001, 200'000, 9'000'000}) {
      auto bins = random_items<int>(n_bins == 200'000 ? 40'000'000 : 12'000'000, 0, n_bins - 1);
      for (std::size_t i = 0; i < bins.size(); i += 5) bins[i] = bins[i % 35 + i / 3'000'000];
      check_add<TestType, double>(bins, n_bins);
    }
    // Items that stay near each other bypass the spool.
    auto near = random_items<int>(12'000'000, 0, 999);
    for (int i = 0; i < std::ssize(near); ++i) near[i] += i / 4 * 3;
    check_add<TestType, double>(near, 9'001'000);
    // Teams pair up for the scattered half alone.
    auto bins = random_items<int>(35'000'011, 0, 65'535);
    std::sort(bins.begin() + 17'000'000, bins.end());
    check_add<TestType, double>(bins, 65'536);
  }
  // The wide totals of so many bins take several sections.
  check_add<TestType, float>(random_items<int>(1'000'000, 0, 9'999'999), 10'000'000);
}

SPACE_TEST("values of one byte, in a subview that starts at any byte") {
  for (Index skipped = 1; skipped < 16; ++skipped)
    check_add<TestType, std::uint8_t>(random_items<int>(5000, 0, 99), 100, skipped);
}

SPACE_TEST("a float sum does not stall") {
  for (const Index n_bins : {1, 100'000}) {
    const Vector<float, TestType> totals("totals", n_bins);
    winnow::scatter_add(TestType(), winnow::computed(stalling, Constant<int>{0}),
                        winnow::computed(stalling, Constant<float>{1}), totals);
    CHECK(to_vector(totals)[0] == 33554432.0F);
  }
}

SPACE_TEST("double values reach a float target unrounded") {
  const auto total = to_view<TestType, float>({-1e8F});
  winnow::scatter_add(TestType(), to_view<TestType, int>({0}), to_view<TestType, double>({1e8 + 1}),
                      total);
  CHECK(to_vector(total)[0] == 1);
}

SPACE_TEST("each bin is accurate at its own scale") {
  const TwoScales<double> scales;
  const Vector<double, TestType> totals("totals", 2);
  winnow::scatter_add(TestType(), to_view<TestType>(scales.bins), to_view<TestType>(scales.values),
                      totals);
  CHECK(scales.sum_to(to_vector(totals)));
}

SPACE_TEST("bins out of range are reported, and all other items arrive") {
  for (const int n_bins : {0, 5, 100'000}) {
    auto bins = random_items<int>(50'000, 0, std::max(n_bins - 1, 0));
    bins[0] = -1;
    bins[30'000] = n_bins;
    std::vector<double> expected(2 * n_bins + 2);
    Index strays = 0;
    for (const int bin : bins) {
      if (bin >= 0 && bin < n_bins) expected[2 * bin + 1] += 2;
      if (bin < 0 || bin >= n_bins) ++strays;
    }
    // The target is a column of a wider matrix, whose other entries must stay zero.
    const Kokkos::View<double**, Kokkos::LayoutRight, typename TestType::memory_space> matrix(
        "matrix", n_bins + 1, 2);
    const auto totals = Kokkos::subview(matrix, std::pair(0, n_bins), 1);
    const auto ones = to_view<TestType>(std::vector<double>(bins.size(), 1));
    const auto rejected = scalar<TestType>(77);
    CHECK_THROWS_AS(winnow::scatter_add(TestType(), to_view<TestType>(bins), ones, totals),
                    std::out_of_range);
    winnow::scatter_add(TestType(), to_view<TestType>(bins), ones, totals, rejected);
    CHECK(value_of(rejected) == strays);
    CHECK(identical(to_vector(matrix), expected));
  }
  CHECK_THROWS_WITH(
      winnow::scatter_add(TestType(), to_view<TestType, int>({9, 0, 9}),
                          to_view<TestType, double>({1, 2, 3}),
                          Vector<double, TestType>("totals", 4)),
      "winnow::scatter_add: 2 items have a bin, such as 9, outside [0, 4) of View \"totals\"; "
      "all other items arrived");
}

}  // namespace test
