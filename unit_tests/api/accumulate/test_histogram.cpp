#include "exact_support.hpp"
#include "histogram_support.hpp"
#include "sums_support.hpp"

#include <numeric>

namespace test {

/// Each edge, its neighbours, a point between it and the next, and what fits no bin.
template <class T, class Edge>
std::vector<T> around(const std::vector<Edge>& edges) {
  std::vector<T> items{nan, -nan, inf, -inf, 0.0F, -0.0F};
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const auto edge = static_cast<T>(edges[i]);
    items.insert(items.end(), {edge, std::nextafter(edge, T{inf}), std::nextafter(edge, T{-inf}),
                               edge / 2 + static_cast<T>(edges[i - (i > 0 ? 1 : 0)]) / 2});
  }
  return items;
}

template <class Exec, class T>
void check_uniform(Index bins, double low, double high) {
  CAPTURE(bins, low, high);
  std::vector<T> edges(bins + 1, static_cast<T>(high));
  for (Index i = 0; i < bins; ++i) {
    const volatile double product =
        static_cast<double>(i) * ((high - low) / static_cast<double>(bins));
    edges[i] = static_cast<T>(product + low);
  }
  if (std::adjacent_find(edges.begin(), edges.end()) != edges.end()) return;  // refused
  const auto items = around<T>(edges);
  const auto found =
      winnow::histogram(Exec(), to_view<Exec>(items), winnow::uniform_bins(bins, low, high));
  CHECK(identical(flattened(found), serial_histogram(items, edges)));
}

SPACE_TEST("items at and beside every uniform edge") {
  const double ranges[][2] = {{0, 1}, {-0.7, 3.3}, {1e6, 1e6 + 1}, {-1e37, 3e38}, {1e-44, 1e-40}};
  for (const Index bins : {1, 10, 777, 70'001}) {
    for (const auto& [low, high] : ranges) {
      check_uniform<TestType, float>(bins, low, high);
      check_uniform<TestType, double>(bins, low, high);
    }
  }
}

SPACE_TEST("the bins that NumPy gives") {
  const auto filled = [](const auto& items, const auto& axis) {
    const auto counts =
        to_vector(winnow::histogram(TestType(), to_view<TestType>(items), axis).counts);
    return serial_find(counts, [](Index count) { return count == 1; });
  };
  std::vector<double> whole(100);
  std::iota(whole.begin(), whole.end(), 0);
  CHECK(filled(whole, winnow::uniform_bins(100, 0, 100)).size() == 100);
  CHECK(filled(std::vector<std::int16_t>{-32768, 0, 32766},
               winnow::uniform_bins(100, -32768, 32767)) == Indices{0, 50, 99});
  CHECK(filled(std::vector{0.3, 0.6, 0.7, 1.0}, winnow::uniform_bins(10, 0, 1)) ==
        Indices{2, 5, 6, 9});
  CHECK(filled(std::vector{1e-3, 0.01, 99.9, 1000.0}, winnow::log_bins(6, 1e-3, 1e3)) ==
        Indices{0, 1, 4, 5});
}

SPACE_TEST("log and explicit edges") {
  for (const Index bins : {1, 9, 1000}) {
    const auto axis = winnow::log_bins(bins, 3e-200, 1e250);
    const auto items = around<double>(axis.edges());
    const auto expected = serial_histogram(items, axis.edges());
    const auto view = to_view<TestType>(items);
    CHECK(identical(flattened(winnow::histogram(TestType(), view, axis)), expected));
    CHECK(identical(flattened(winnow::histogram(
                        TestType(), view, winnow::bin_edges(to_view<TestType>(axis.edges())))),
                    expected));
  }
  constexpr Index big = Index{1} << 60;
  const auto edges = winnow::bin_edges(to_view<TestType, Index>({big, big + 1, big + 1, big + 2}));
  const auto items = to_view<TestType, Index>({big - 1, big, big + 1, big + 2, big + 3});
  CHECK(flattened(winnow::histogram(TestType(), items, edges)) == Indices{1, 0, 2, 1, 1, 0});
}

SPACE_TEST("explicit edges that crowd, repeat and are infinite") {
  for (const Index bins : {1, 2, 3, 40, 5000}) {
    for (const int binades : {1, 900}) {
      auto edges = spread_values<double>(bins + 1, -binades, binades);
      for (Index at = 3; at < bins; at += 7) edges[at] = edges[at - 1];
      if (bins > 2) edges.insert(edges.end(), {-inf, inf, inf});
      std::sort(edges.begin(), edges.end());
      const auto items = around<double>(edges);
      CAPTURE(bins, binades);
      CHECK(identical(flattened(winnow::histogram(TestType(), to_view<TestType>(items),
                                                  winnow::bin_edges(to_view<TestType>(edges)))),
                      serial_histogram(items, edges)));
    }
  }
}

SPACE_TEST("weights, also exact, and the output form adds") {
  const auto items = random_items<std::int16_t>(50'000, -1, 10);
  const auto weights = spread_values<double>(50'000, -40, 40);
  std::vector<int> bins;
  bins.reserve(items.size());
  for (const int item : items) bins.push_back(item < 0 ? 5 : item == 10 ? 6 : item / 2);
  const auto expected = serial_exact(bins, weights, std::vector<double>(8, 0.5));
  const auto all = to_view<TestType>(std::vector<double>(8, 0.5));
  const auto axis = winnow::uniform_bins(5, -0.5, 9.5);
  winnow::histogram(TestType(), to_view<TestType>(items), axis, to_view<TestType>(weights),
                    Kokkos::subview(all, std::pair(0, 5)), Kokkos::subview(all, std::pair(5, 8)),
                    winnow::exact);
  CHECK(identical(to_vector(all), expected));
  const auto rounded =
      winnow::histogram(TestType(), to_view<TestType>(items), axis, to_view<TestType>(weights));
  CHECK(std::abs((rounded.below + 0.5) / expected[5] - 1) < 1e-9);
}

SPACE_TEST("histogram2d") {
  const auto xs = to_view<TestType, float>({0.5, 1.5, 2, 1, -1, 3, 3, nan});
  const auto ys = to_view<TestType, int>({1, 10, 1000, 999, 5000, 0, 5, 0});
  const auto x_axis = winnow::uniform_bins(2, 0, 2);
  const auto y_axis = winnow::log_bins(3, 1, 1000);
  CHECK(flattened(winnow::histogram2d(TestType(), xs, ys, x_axis, y_axis)) ==
        Indices{1, 0, 0, 0, 1, 2, 2, 1, 1});
  const Matrix<Index, TestType, Kokkos::LayoutLeft> sums("sums", 2, 3);
  const auto outliers = to_view<TestType, Index>({1, 1, 1});
  winnow::histogram2d(TestType(), xs, ys, x_axis, y_axis, ys, sums, outliers);
  CHECK(to_vector(sums) == Indices{1, 0, 0, 0, 10, 1999});
  CHECK(to_vector(outliers) == Indices{5001, 6, 1});
}

/// The entries that pairs reach. Swapping the axes must swap the entries' subscripts.
template <class Exec>
Indices filled_2d(const std::vector<double>& xs, const winnow::UniformBins& x_axis,
                  const std::vector<std::int16_t>& ys, const winnow::UniformBins& y_axis) {
  const auto x = to_subview<Exec>(xs, 1);
  const auto y = to_subview<Exec>(ys, 3);
  const auto ones = to_view<Exec>(std::vector<double>(xs.size(), 1));
  const auto is_one = [](double count) { return count == 1; };
  Indices filled = serial_find(
      to_vector(winnow::histogram2d(Exec(), x, y, x_axis, y_axis, ones).counts), is_one);
  const auto swapped = winnow::histogram2d(Exec(), y, x, y_axis, x_axis, ones, winnow::exact);
  Indices unswapped = serial_find(to_vector(swapped.counts), is_one);
  for (Index& entry : unswapped)
    entry = entry % x_axis.size() * y_axis.size() + entry / x_axis.size();
  std::sort(unswapped.begin(), unswapped.end());
  CHECK(unswapped == filled);
  return filled;
}

SPACE_TEST("the bins that NumPy gives in two dimensions") {
  const auto one_bin = winnow::uniform_bins(1, 0, 1);
  const auto tenths = winnow::uniform_bins(10, 0, 1);
  std::vector<double> whole(100);
  std::iota(whole.begin(), whole.end(), 0);
  CHECK(filled_2d<TestType>(whole, winnow::uniform_bins(100, 0, 100),
                            std::vector<std::int16_t>(100), one_bin)
            .size() == 100);
  CHECK(filled_2d<TestType>({0.3, 0.6, 0.7, 1.0}, tenths, {0, 0, 0, 0}, one_bin) ==
        Indices{2, 5, 6, 9});
  CHECK(filled_2d<TestType>({-0.0, 0.0, 1.0}, one_bin, {-32768, 0, 32766},
                            winnow::uniform_bins(100, -32768, 32767)) == Indices{0, 50, 99});
  // The edges stay doubles, and 0.7F lies below the one near 0.7.
  const auto floats =
      winnow::histogram2d(TestType(), to_view<TestType, float>({0.3F, 0.6F, 0.7F, 1}),
                          to_view<TestType, int>({1, 1, 1, 1}), tenths, winnow::log_bins(1, 1, 2));
  CHECK(to_vector(floats.counts) == Indices{0, 0, 0, 1, 0, 0, 2, 0, 0, 1});
}

SPACE_TEST("items of one byte, in a subview that starts at any byte") {
  const auto items = random_items<std::uint8_t>(5000, 0, 255);
  const auto expected = serial_histogram(items, std::vector{55, 105, 155, 205, 255});
  for (Index skipped = 1; skipped < 16; ++skipped) {
    CHECK(flattened(winnow::histogram(TestType(), to_subview<TestType>(items, skipped),
                                      winnow::uniform_bins(4, 55, 255))) == expected);
  }
}

SPACE_TEST("exact weights lose nothing to cancellation, in a bin or outside") {
  const auto weights = to_view<TestType>(cancelling_values());
  const Vector<std::int16_t, TestType> xs("xs", weights.size());
  const Vector<double, TestType> ys("ys", weights.size());
  for (const int low : {0, 1}) {
    const auto axis = winnow::uniform_bins(1, low, 2);
    std::vector<double> expected(4);
    expected[low] = 100'000;
    CHECK(flattened(winnow::histogram(TestType(), xs, axis, weights, winnow::exact)) == expected);
    CHECK(flattened(winnow::histogram2d(TestType(), xs, ys, axis, axis, weights, winnow::exact)) ==
          expected);
  }
}

SPACE_TEST("each bin's weights are accurate at their own scale") {
  const TwoScales<double, std::int16_t> scales;
  const auto items = to_view<TestType>(scales.bins);
  const auto weights = to_view<TestType>(scales.values);
  const Vector<double, TestType> zeros("zeros", items.size());
  const auto axis = winnow::uniform_bins(2, 0, 2);
  CHECK(scales.sum_to(to_vector(winnow::histogram(TestType(), items, axis, weights).counts)));
  CHECK(scales.sum_to(
      to_vector(winnow::histogram2d(TestType(), zeros, items, axis, axis, weights).counts)));
}

SPACE_TEST("a float sum of weights does not stall, in a bin or outside") {
  const auto ones = winnow::computed(stalling, Constant<float>{1});
  const Vector<float, TestType> counts("counts", 1);
  const Matrix<float, TestType> pairs("pairs", 1, 1);
  const Vector<float, TestType> outliers("outliers", 3);
  const auto around_one = winnow::uniform_bins(1, 0, 2);
  winnow::histogram(TestType(), ones, around_one, ones, counts, outliers);
  winnow::histogram(TestType(), ones, winnow::uniform_bins(1, 2, 3), ones, counts, outliers);
  winnow::histogram2d(TestType(), ones, ones, around_one, around_one, ones, pairs, outliers);
  CHECK(to_vector(counts)[0] == 33554432.0F);
  CHECK(to_vector(pairs)[0] == 33554432.0F);
  CHECK(to_vector(outliers) == std::vector<float>{33554432.0F, 0, 0});
}

SPACE_TEST("ten million bins need at most the size of the input as scratch, and 64 MiB") {
  constexpr Index n = 1'000'000;
  constexpr Index n_bins = 10 * n;
  const auto items = random_items<double>(n, 0, n_bins - 1);
  const auto view = to_view<TestType>(items);
  Indices expected(n_bins);
  for (const double item : items) ++expected[static_cast<Index>(item)];
  const auto axis = winnow::uniform_bins(n_bins, 0, n_bins);
  winnow::release_scratch();
  CHECK(identical(to_vector(winnow::histogram(TestType(), view, axis).counts), expected));
  CHECK(winnow::scratch_bytes() <= 8 * n + (64 << 20));

  const Vector<std::int16_t, TestType> zeros("zeros", n);
  const auto ones = to_view<TestType>(std::vector<double>(n, 1));
  winnow::release_scratch();
  const auto pairs =
      winnow::histogram2d(TestType(), view, zeros, axis, winnow::uniform_bins(1, 0, 1), ones);
  CHECK(identical(to_vector<Index>(pairs.counts), expected));
  CHECK(winnow::scratch_bytes() <= 18 * n + (64 << 20));
}

SPACE_TEST("bad axes are refused") {
  using std::invalid_argument;
  CHECK_THROWS_AS(winnow::uniform_bins(0, 0, 1), invalid_argument);
  CHECK_THROWS_AS(winnow::uniform_bins(5, 1, 1), invalid_argument);
  CHECK_THROWS_AS(winnow::uniform_bins(5, 0, inf), invalid_argument);
  CHECK_THROWS_AS(winnow::uniform_bins(5, nan, 1), invalid_argument);
  CHECK_THROWS_AS(winnow::log_bins(5, 0, 1), invalid_argument);
  CHECK_THROWS_AS(winnow::bin_edges(Vector<double, TestType>("one", 1)), invalid_argument);
  const auto items = to_view<TestType, double>({1, 2});
  const auto descending = winnow::bin_edges(to_view<TestType, double>({0, 5, 3}));
  CHECK_THROWS_AS(winnow::histogram(TestType(), items, descending), invalid_argument);
  const Vector<Index, TestType> counts("counts", 2);
  const Vector<Index, TestType> outliers("outliers", 3);
  CHECK_THROWS_AS(
      winnow::histogram(TestType(), items, winnow::bin_edges(outliers), counts, outliers),
      invalid_argument);
  winnow::histogram(TestType(), items, descending, counts, outliers);
  CHECK(to_vector(outliers) == Indices{0, 0, 2});
  CHECK_THROWS_AS(
      winnow::histogram(TestType(), items, winnow::uniform_bins(3, 0, 1), counts, outliers),
      invalid_argument);
}

}  // namespace test
