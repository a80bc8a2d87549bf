#include "exact_support.hpp"
#include "sums_support.hpp"

#include <winnow/accumulate.hpp>

#include <numeric>

namespace test {

template <class Exec, class T, class Value>
void check_exact(std::vector<int> bins, std::vector<Value> values, const std::vector<T>& old) {
  const auto expected = serial_exact(bins, values, old);
  for (const unsigned seed : {0, 1}) {
    if (seed != 0) {
      const Indices order =
          serial_best(random_items<int>(std::ssize(bins), 0, 1 << 30), std::ssize(bins));
      bins = gather(bins, order);
      values = gather(values, order);
    }
    const auto totals = to_view<Exec>(old);
    winnow::scatter_add(Exec(), to_view<Exec>(bins), to_view<Exec>(values), totals, winnow::exact);
    CHECK(identical(to_vector(totals), expected));
  }
}

SPACE_TEST("exact sums for every number of bins and range of values") {
  const int ranges[][2] = {{-5, 0},        {32, 33},     {-100, 100},
                           {-1074, -1010}, {1015, 1023}, {-1074, 1023}};
  for (const Index n_bins : {1, 50, 5000, 20'000, 600'000}) {
    for (const auto& [low, high] : ranges) {
      const Index n = n_bins <= 50 ? 150'001 : high - low > 1000 ? 5001 : 30'001;
      CAPTURE(n_bins, low, high);
      auto bins = random_items<int>(n, 0, n_bins - 1);
      std::sort(bins.begin(), bins.begin() + n / 2);
      check_exact<TestType>(bins, spread_values<double>(n, low, high),
                            spread_values<double>(n_bins, low, high));
    }
  }
}

/// Each bin gets 1e200, its own number and -1e200 in turn.
struct CancellingTurns {
  Index n_bins;
  KOKKOS_FUNCTION double operator()(Index i) const {
    const Index turn = i / n_bins % 3;
    return turn == 1 ? static_cast<double>(i % n_bins) : static_cast<double>(1 - turn) * 1e200;
  }
};

struct BinsInTurn {
  Index n_bins;
  KOKKOS_FUNCTION Index operator()(Index i) const { return i % n_bins; }
};

SPACE_TEST("exact sums of so many items that a GPU gives many bins all blocks") {
  constexpr Index n_bins = 20'000;
  constexpr Index turns = 250;
  constexpr Index n = 3 * turns * n_bins;
  const Vector<double, TestType> totals("totals", n_bins);
  winnow::scatter_add(TestType(), winnow::computed(n, BinsInTurn{n_bins}),
                      winnow::computed(n, CancellingTurns{n_bins}), totals, winnow::exact);
  std::vector<double> expected(n_bins);
  for (Index bin = 0; bin < n_bins; ++bin) expected[bin] = static_cast<double>(turns * bin);
  CHECK(identical(to_vector(totals), expected));
}

SPACE_TEST("exact sums that outgrow every partial") {
  const double largest_of_block = std::nextafter(0x1p33, 0);
  for (const Index n_bins : {2, 3000}) {
    const auto bins =
        random_items<int>(6'000'000 / (winnow::detail::is_cpu<TestType> ? 20 : 1), 0, 1);
    std::vector<double> values(bins.size());
    for (std::size_t i = 0; i < bins.size(); ++i)
      values[i] = bins[i] == 0 ? largest_of_block : -largest_of_block;
    check_exact<TestType>(bins, values, std::vector<double>(n_bins, 0.1));
  }
}

SPACE_TEST("exact sums are rounded once to float") {
  const auto bins = random_items<int>(20'000, 0, 99);
  for (const int low : {-149, -20, 120}) {
    check_exact<TestType>(bins, spread_values<float>(20'000, low, low + 7),
                          spread_values<float>(100, low, low));
    check_exact<TestType>(bins, spread_values<double>(20'000, low - 9, low + 7),
                          std::vector<float>(100));
  }
  // By way of a double, the last value would be lost and the tie would round down.
  check_exact<TestType, float, double>({0, 0, 0}, {1, 0x1p-24, 0x1p-90}, {0});
}

SPACE_TEST("exact_sum, with cancellation, ties, infinities and NaN") {
  const auto sum = [](const std::vector<double>& items) {
    return winnow::exact_sum(TestType(), to_view<TestType>(items));
  };
  CHECK(sum(cancelling_values()) == 100'000);
  CHECK(sum({}) == 0);
  CHECK(!std::signbit(sum({-1, 1})));
  CHECK(sum({1, 0x1p-53}) == 1);
  CHECK(sum({1, 0x1p-53, 0x1p-1074}) == 1 + 0x1p-52);
  CHECK(sum({-1 - 0x1p-52, -0x1p-53}) == -1 - 0x1p-51);
  constexpr double most = std::numeric_limits<double>::max();
  CHECK(sum({most, most, -most}) == most);
  CHECK(sum({most, 0x1p969}) == most);
  CHECK(sum({-most, -0x1p970}) == -inf);
  CHECK(sum({inf, -most, inf}) == inf);
  CHECK(sum({1, -inf}) == -inf);
  CHECK(std::isnan(sum({inf, 1, -inf})));
  CHECK(std::isnan(sum({1, nan})));
}

SPACE_TEST("an exact bin loses nothing to cancellation") {
  const auto values = cancelling_values();
  for (const Index n_bins : {1, 600'000}) {
    const Vector<double, TestType> totals("totals", n_bins);
    winnow::scatter_add(TestType(), Vector<int, TestType>("bins", values.size()),
                        to_view<TestType>(values), totals, winnow::exact);
    CHECK(to_vector(totals)[0] == 100'000);
  }
}

SPACE_TEST("exact_sum of bytes, in a subview that starts at any byte") {
  const auto bytes = random_items<std::uint8_t>(5000, 0, 255);
  const double expected = std::accumulate(bytes.begin(), bytes.end(), 0.0);
  for (Index skipped = 1; skipped < 16; ++skipped)
    CHECK(winnow::exact_sum(TestType(), to_subview<TestType>(bytes, skipped)) == expected);
}

SPACE_TEST("exact_sum of integers and complex numbers") {
  constexpr Index most = std::numeric_limits<Index>::max();
  CHECK(winnow::exact_sum(TestType(),
                          to_view<TestType, Index>({most, most, -most - 1, 5, -most})) == 4);
  using Complex = Kokkos::complex<double>;
  const auto out = scalar<TestType>(Complex(7, 7));
  winnow::exact_sum(TestType(), to_view<TestType, Complex>({{1e16, 1}, {1, 1e30}, {-1e16, -1e30}}),
                    out);
  CHECK(value_of(out) == Complex(1, 1));
}

SPACE_TEST("a bin's old value takes part, and one without a sum keeps its bits") {
  const auto totals = to_view<TestType, double>({-0.0, -0.0, inf, inf, -1e16});
  const auto rejected = scalar<TestType>(77);
  winnow::scatter_add(TestType(), to_view<TestType, int>({1, 1, 2, 3, 4, 4, 5}),
                      to_view<TestType, double>({-2, 2, 1, -inf, 1e16, 0.5, 9}), totals, rejected,
                      winnow::exact);
  const auto found = to_vector(totals);
  CHECK(identical<double>({found[0], found[1], found[2], found[4]}, {-0.0, -0.0, inf, 0.5}));
  CHECK(std::isnan(found[3]));
  CHECK(value_of(rejected) == 1);
}

}  // namespace test
