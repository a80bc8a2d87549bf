// Whole rows, complex values, the other operators, counts and the best item per bin.
#include "lists_support.hpp"
#include "sums_support.hpp"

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

SPACE_TEST("exact rows lose nothing to cancellation") {
  using Left = Kokkos::LayoutLeft;
  const auto values = cancelling_values();
  const Index rows = std::ssize(values) / 2;
  const Matrix<double, TestType, Left> totals("totals", 1, 2);
  winnow::scatter_add(TestType(), Vector<int, TestType>("bins", rows),
                      to_matrix<TestType, Left>(values, rows, 2), totals, scalar<TestType>(9),
                      winnow::exact);
  CHECK(to_vector(totals) == std::vector<double>{50'000, 50'000});
}

SPACE_TEST("neither part of a complex float sum stalls") {
  using Complex = Kokkos::complex<float>;
  std::vector<Complex> values(100'001, {1, -1});
  values[0] = Complex(0x1p24F, -0x1p24F);
  const Vector<Complex, TestType> total("total", 1);
  winnow::scatter_add(TestType(), Vector<int, TestType>("bins", values.size()),
                      to_view<TestType>(values), total);
  CHECK(to_vector(total)[0] == Complex(0x1p24F + 100'000, -0x1p24F - 100'000));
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
  for (const Index n_bins : {1, 300, 70'000, 3'000'000, 10'000'000}) {
    CAPTURE(n_bins);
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
    const auto bin_view = to_subview<TestType>(bins, 1);
    const auto value_view = to_subview<TestType>(values, 2);
    const std::size_t most_scratch = 8 * bins.size() + (64 << 20);
    winnow::release_scratch();
    winnow::scatter_min(exec, bin_view, value_view, least_view);
    CHECK(winnow::scratch_bytes() <= most_scratch);
    winnow::release_scratch();
    winnow::scatter_max(exec, bin_view, value_view, most_view, scalar<TestType>(0));
    CHECK(winnow::scratch_bytes() <= most_scratch);
    winnow::release_scratch();
    winnow::scatter_or(exec, bin_view, value_view, bits_view);
    CHECK(winnow::scratch_bytes() <= most_scratch);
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

SPACE_TEST("in scatter_min and scatter_max a NaN loses to any number, and -0.0 is below +0.0") {
  const auto bins = to_view<TestType, int>({0, 0, 1, 2, 2, 3, 4});
  const auto values = to_view<TestType, float>({nan, 1, -nan, 0.0F, -0.0F, inf, -inf});
  for (const Index n_bins : {6, 300'000}) {
    std::vector<float> totals(n_bins, nan);
    totals[1] = 7;
    const auto least = to_view<TestType>(totals);
    const auto most = to_view<TestType>(totals);
    winnow::scatter_min(TestType(), bins, values, least);
    winnow::scatter_max(TestType(), bins, values, most);
    const float expected[] = {1, 7, -0.0F, inf, -inf};
    std::copy(std::begin(expected), std::end(expected), totals.begin());
    CHECK(identical(to_vector(least), totals));
    totals[2] = 0.0F;
    CHECK(identical(to_vector(most), totals));
  }
}

SPACE_TEST("bins and flags of one byte, up to 255, in subviews that start at any byte") {
  const auto bins = random_items<std::uint8_t>(1500, 0, 255);
  std::vector<std::uint8_t> flags(bins.size());
  std::vector<std::uint8_t> bits(256);
  Indices counts(256);
  for (std::size_t i = 0; i < bins.size(); ++i) {
    flags[i] = static_cast<std::uint8_t>(bins[i] % 5 == 0 ? 255 : 1U << i % 8);
    bits[bins[i]] |= flags[i];
    ++counts[bins[i]];
  }
  for (Index skipped = 1; skipped < 16; ++skipped) {
    CAPTURE(skipped);
    const auto bin_view = to_subview<TestType>(bins, skipped);
    CHECK(to_vector(winnow::bincount(TestType(), bin_view, 256)) == counts);
    const auto target = to_subview<TestType>(std::vector<std::uint8_t>(256), skipped);
    winnow::scatter_or(TestType(), bin_view, to_subview<TestType>(flags, 16 - skipped), target);
    CHECK(identical(to_vector(target), bits));
  }
}

template <class Exec>
void check_bests(const std::vector<float>& values, Index n_bins, bool largest) {
  CAPTURE(values.size(), n_bins, largest);
  const auto bins = random_items<int>(std::ssize(values), 0, n_bins - 1);
  Indices indices(n_bins, winnow::no_index);
  std::vector<float> bests(n_bins, largest ? -inf : inf);
  for (const Index i : serial_best(values, std::ssize(values), largest)) {
    if (indices[bins[i]] != winnow::no_index) continue;
    indices[bins[i]] = i;
    bests[bins[i]] = values[i];
  }
  const auto bin_view = to_view<Exec>(bins);
  const auto best = largest
                        ? winnow::scatter_argmax(Exec(), bin_view, to_view<Exec>(values), n_bins)
                        : winnow::scatter_argmin(Exec(), bin_view, to_view<Exec>(values), n_bins);
  CHECK(identical(to_vector(best.indices), indices));
  CHECK(identical(to_vector(best.values), bests));
}

SPACE_TEST("ties, NaN, signed zeros and the worst number in a bin, in both directions") {
  for (const auto& values : close_calls()) {
    for (const bool largest : {false, true}) check_bests<TestType>(values, 1, largest);
  }
}

SPACE_TEST("scatter_argmin needs at most the size of its input as scratch, and 64 MiB") {
  constexpr Index n = 1'000'000;
  winnow::release_scratch();
  check_bests<TestType>(items_of(Kind::ascending, n), 10 * n, false);
  CHECK(winnow::scratch_bytes() <= 8 * n + (64 << 20));
}

SPACE_TEST("scatter_argmin and scatter_argmax agree with a stable sort") {
  for (const Index n_bins : {1, 300, 70'000}) {
    for (const Kind kind : {Kind::random, Kind::two_values, Kind::zeros_and_nans}) {
      for (const bool largest : {false, true})
        check_bests<TestType>(items_of(kind, 100'001), n_bins, largest);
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
