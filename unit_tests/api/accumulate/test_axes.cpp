// Each pair of an item type and an axis would instantiate a whole accumulation engine, so most
// tests here run the binners in a kernel of their own.
#include "exact_real.hpp"
#include "histogram_support.hpp"

#include <catch2/matchers/catch_matchers_string.hpp>

namespace test::axes {
namespace {

using std::int64_t;
using std::uint64_t;
using winnow::detail::Outliers;

/// Holds every item and every edge. Only the host's reference uses it.
using Real = ExactReal;
using Reals = std::vector<Real>;

constexpr int64_t big = int64_t{1} << 60;
constexpr int64_t least_signed = std::numeric_limits<int64_t>::min();
constexpr int64_t most_signed = std::numeric_limits<int64_t>::max();
constexpr uint64_t most_unsigned = std::numeric_limits<uint64_t>::max();

template <class T, class Binner>
struct WriteBins {
  Binner binner;
  const T* items;
  int* bins;

  KOKKOS_FUNCTION void operator()(Index i) const { bins[i] = binner(items[i]); }
};

template <class T, class Axis>
std::vector<int> bins_of(const std::vector<T>& items, const Axis& axis) {
  const Device exec;
  const auto view = to_view<Device>(items);
  const Vector<int, Device> bins("bins", items.size());
  winnow::detail::with_binner<T>(winnow::detail::Call<Device>("test"), exec, axis, true,
                                 [&]<class Binner>(const Binner& binner) {
                                   Kokkos::parallel_for(
                                       Range<Device>(exec, 0, std::ssize(items)),
                                       WriteBins<T, Binner>{binner, view.data(), bins.data()});
                                 });
  return to_vector(bins);
}

/// The ends of T, and its values at, beside and between the edges.
template <class T>
std::vector<T> items_around(const Reals& edges) {
  std::vector<T> items{std::numeric_limits<T>::lowest(), 0, std::numeric_limits<T>::max()};
  if constexpr (std::floating_point<T>) items.insert(items.end(), {-inf, inf, nan});
  Real before = edges.front();
  for (const Real edge : edges) {
    for (const Real near :
         {edge - 200, edge - 1, edge, edge + 1, edge + 200, edge / 2 + before / 2}) {
      if (!in_range_of<T>(near)) continue;
      const auto item = static_cast<T>(near);
      items.push_back(item);
      if constexpr (std::floating_point<T>)
        items.insert(items.end(), {std::nextafter(item, T{inf}), std::nextafter(item, T{-inf})});
    }
    before = edge;
  }
  return items;
}

int serial_bin(Real item, const Reals& edges) {
  if (std::isnan(item)) return Outliers::nan;
  if (item < edges.front()) return Outliers::below;
  if (item > edges.back()) return Outliers::above;
  return static_cast<int>(std::upper_bound(edges.begin(), edges.end() - 1, item) - edges.begin()) -
         1;
}

template <class T, class Axis>
void check_bins(const Axis& axis, const Reals& edges) {
  const auto items = items_around<T>(edges);
  const auto bins = bins_of(items, axis);
  std::size_t i = 0;
  while (i + 1 < items.size() && bins[i] == serial_bin(items[i], edges)) ++i;
  CAPTURE(items[i], sizeof(T), std::is_signed_v<T>, std::is_integral_v<T>);
  CHECK(bins[i] == serial_bin(items[i], edges));
}

template <class Rounded>
Reals numpy_edges(Index n, double low, double high) {
  Reals edges(n + 1, static_cast<Rounded>(high));
  for (Index i = 0; i < n; ++i) {
    const volatile double product =
        static_cast<double>(i) * ((high - low) / static_cast<double>(n));
    edges[i] = static_cast<Rounded>(product + low);
  }
  return edges;
}

/// The least integer of each bin, and then the upper bound.
Reals exact_edges(Index n, Real low, Real high) {
  const auto first = static_cast<__int128_t>(low);
  const __int128_t range = static_cast<__int128_t>(high) - first;
  Reals edges;
  for (Index i = 0; i <= n; ++i) {
    const __int128_t least = first + (range * i + n - 1) / n;
    edges.push_back(static_cast<Real>(least));
  }
  return edges;
}

bool repeats(const Reals& edges) {
  return std::adjacent_find(edges.begin(), edges.end(), std::greater_equal<>()) != edges.end();
}

/// Checks the bins of a uniform axis, or its refusal, by the rules in the manual.
template <class T, class Low, class High>
void check_uniform(Index n, Low low, High high) {
  CAPTURE(n, low, high);
  const Real reach = std::max<Real>(-static_cast<Real>(low), high);
  if (std::integral<T> && std::integral<Low> && std::integral<High> && reach > 0x1p53L)
    return check_bins<T>(winnow::uniform_bins(n, low, high), exact_edges(n, low, high));
  const bool as_floats = std::same_as<T, float> && in_range_of<float>(reach);
  Reals edges = (as_floats ? numpy_edges<float> : numpy_edges<double>)(n, low, high);
  if (repeats(edges)) {
    CHECK_THROWS_AS(bins_of(std::vector<T>(1), winnow::uniform_bins(n, low, high)),
                    std::invalid_argument);
    return;
  }
  if (!as_floats) {
    edges.front() = low;
    edges.back() = high;
  }
  check_bins<T>(winnow::uniform_bins(n, low, high), edges);
}

template <class... T>
struct ItemTypes {
  template <class Low, class High>
  static void check_uniform_bins(Index n, Low low, High high) {
    (check_uniform<T>(n, low, high), ...);
  }

  template <class Low, class High>
  static void check_log_bins(Index n, Low low, High high) {
    CAPTURE(n, low, high);
    const auto axis = winnow::log_bins(n, low, high);
    Reals edges(axis.edges().begin(), axis.edges().end());
    edges.front() = low;
    edges.back() = high;
    (check_bins<T>(axis, edges), ...);
  }

  /// Takes those of the `numbers` that are in the range of Edge.
  template <class Edge>
  static void check_bin_edges(const Reals& numbers) {
    std::vector<Edge> edges;
    for (const Real number : numbers) {
      if (in_range_of<Edge>(number) || (std::floating_point<Edge> && std::isinf(number)))
        edges.push_back(static_cast<Edge>(number));
    }
    if (edges.size() < 2) return;
    CAPTURE(edges);
    const auto axis = winnow::bin_edges(to_view<Device>(edges));
    (check_bins<T>(axis, Reals(edges.begin(), edges.end())), ...);
  }
};

using Items = ItemTypes<std::uint8_t, int, int64_t, uint64_t, float, double>;

/// Whole numbers at all distances from the places where a type ends or starts to round.
Reals draw_ascending(std::mt19937_64& generator, std::size_t count) {
  const Reals centres{-0x1p63L, -0x1p60L, -0x1p53L, 0, 0x1p53L, 0x1p60L, 0x1p63L, 0x1p64L};
  Real centre = centres[generator() % centres.size()];
  Reals numbers;
  while (numbers.size() < count) {
    if (generator() % 3 == 0) centre = centres[generator() % centres.size()];
    const auto bits = generator() % 2 == 0 ? generator() % 13 : generator() % 63;
    const auto distance = static_cast<Real>(generator() >> (63 - bits));
    const Real number = generator() % 2 == 0 ? centre + distance : centre - distance;
    if (in_range_of<int64_t>(number) || in_range_of<uint64_t>(number)) numbers.push_back(number);
  }
  std::sort(numbers.begin(), numbers.end());
  return numbers;
}

template <class Low, class High>
void check_drawn_bounds(Index n, Real low, Real high) {
  if (!in_range_of<Low>(low) || !in_range_of<High>(high)) return;
  const auto given_low = static_cast<Low>(low);
  const auto given_high = static_cast<High>(high);
  if (static_cast<Real>(given_low) >= static_cast<Real>(given_high)) return;
  Items::check_uniform_bins(n, given_low, given_high);
  if (low > 0 && high / low > 1.001L) Items::check_log_bins(n, given_low, given_high);
}

template <class T, class Axis>
Indices counts_of(const std::vector<T>& items, const Axis& axis) {
  return flattened(winnow::histogram(Device(), to_view<Device>(items), axis));
}

template <class T>
std::vector<T> from_big(Index count) {
  std::vector<T> items(count);
  for (Index i = 0; i < count; ++i) items[i] = big + i;
  return items;
}

}  // namespace

TEST_CASE("infinite floats lie outside bounds that are beyond the range of float") {
  CHECK(counts_of<float>({-inf, -1, 1, inf}, winnow::uniform_bins(2, -1e39, 1e39)) ==
        Indices{1, 1, 1, 1, 0});
  const double most = std::numeric_limits<float>::max();
  const double ranges[][2] = {{-1e39, 1e39},  {0.7, 1e39},   {-1e300, -0.7}, {1e39, 2e39},
                              {-2e39, -1e39}, {-most, most}, {most, 1e39},   {-8e307, 8e307}};
  for (const auto& [low, high] : ranges) {
    for (const Index n : {1, 2, 7, 1000}) {
      Items::check_uniform_bins(n, low, high);
      if (low > 0) Items::check_log_bins(n, low, high);
    }
  }
}

TEST_CASE("histograms of integers beyond 2^53 are exact") {
  CHECK(counts_of(from_big<int64_t>(1024), winnow::uniform_bins(4, big, big + 1024)) ==
        Indices{256, 256, 256, 256, 0, 0, 0});
  const auto edges = to_view<Device, int64_t>({big, big + 1, big + 3, big + 7});
  CHECK(counts_of(from_big<uint64_t>(8), winnow::bin_edges(edges)) == Indices{1, 2, 5, 0, 0, 0});
}

TEST_CASE("bins that have no width are refused") {
  using Catch::Matchers::ContainsSubstring;
  constexpr double above_one = 1 + std::numeric_limits<double>::epsilon();
  CHECK_THROWS_AS(winnow::uniform_bins(10, 1, above_one), std::invalid_argument);
  CHECK_THROWS_WITH(winnow::log_bins(10, 1, above_one),
                    ContainsSubstring("from 1 to 1.0000000000000002 is too narrow for 10 bins"));
  const auto narrow = winnow::uniform_bins(100, 388113.678, 388113.756);
  CHECK_THROWS_AS(counts_of<float>({388113.7F}, narrow), std::invalid_argument);
  CHECK(bins_of<double>({388113.7}, narrow) == std::vector{28});
  CHECK(bins_of<float>({1, 0x1p24F}, winnow::uniform_bins(1 << 24, 0, 1 << 24)) ==
        std::vector{1, (1 << 24) - 1});
}

TEST_CASE("an axis is refused just if two of its edges are equal") {
  std::mt19937_64 generator(9);
  std::uniform_real_distribution<double> share(0, 1);
  for (int round = 0; round < 1000; ++round) {
    // The bins are about as wide as the gaps between the numbers, which double at a power of two.
    const double gap = round % 2 == 0 ? 0x1p-23 : 0x1p-52;
    const auto n = static_cast<Index>(1 + generator() % 40);
    const double gaps = round % 3 == 0 ? 1 : 0.3 + 1.2 * share(generator);
    const double range = static_cast<double>(n) * gap * gaps;
    const double low = (round % 5 < 2 ? -1 : 1) - range * (2 * share(generator) - 0.5);
    if (low < low + range) ItemTypes<float, double>::check_uniform_bins(n, low, low + range);
  }
}

TEST_CASE("uniform and log axes at the ends of the 64-bit types") {
  for (const Index n : {1, 2, 3, 1000}) {
    Items::check_uniform_bins(n, least_signed, most_signed);
    Items::check_uniform_bins(n, least_signed, most_unsigned);
    Items::check_uniform_bins(n, most_unsigned - 5, most_unsigned);
    Items::check_uniform_bins(n, -big, big + 2);
    Items::check_uniform_bins(n, int64_t{0}, int64_t{1} << 53);
    Items::check_uniform_bins(n, 0x1p63, 0x1p64);
    Items::check_uniform_bins(n, 0x1p64, 0x1p65);
    Items::check_uniform_bins(n, 0.5, big + 1);
    Items::check_log_bins(n, int64_t{1}, big + 1);
    Items::check_log_bins(n, 0x1p63, 0x1p65);
  }
}

TEST_CASE("exact edges stay exact up to the last of 2^30 bins") {
  std::mt19937_64 generator(30);
  for (int round = 0; round < 200; ++round) {
    const Index n = winnow::most_axis_bins - round;
    // With one integer more than a multiple of n, or one fewer, edges come closest to integers.
    const uint64_t high = ((generator() >> 31U) + big / n) * n + round % 3 - 1;
    for (const int bin : {1, static_cast<int>(n / 3), static_cast<int>(n - 1)}) {
      const auto least = static_cast<uint64_t>((__int128_t{high} * bin + n - 1) / n);
      CHECK(bins_of<uint64_t>({least - 1, least}, winnow::uniform_bins(n, 0, high)) ==
            std::vector{bin - 1, bin});
    }
  }
}

TEST_CASE("explicit edges that the items' type does not hold") {
  const Reals numbers{-inf, -1e30L,      -0x1p63L,    -2.5L,   -1,          -0.5L,   0.25L, 0.5L,
                      3,    0x1p53L + 1, 0x1p63L - 1, 0x1p63L, 0x1p64L - 1, 0x1p64L, 1e30L, inf};
  for (auto first = numbers.begin(); first != numbers.end(); ++first) {
    for (auto last = first + 1; last != numbers.end(); ++last) {
      const Reals edges(first, last + 1);
      Items::check_bin_edges<double>(edges);
      Items::check_bin_edges<int64_t>(edges);
      Items::check_bin_edges<uint64_t>(edges);
      ItemTypes<int64_t>::check_bin_edges<float>(edges);
    }
  }
}

TEST_CASE("drawn 64-bit axes put items where exact arithmetic does") {
  std::mt19937_64 generator(8);
  for (int round = 0; round < 400; ++round) {
    const auto n = static_cast<Index>(1 + generator() % (round % 2 == 0 ? 8 : 200));
    const Reals bounds = draw_ascending(generator, 2);
    check_drawn_bounds<int64_t, int64_t>(n, bounds[0], bounds[1]);
    check_drawn_bounds<int64_t, uint64_t>(n, bounds[0], bounds[1]);
    check_drawn_bounds<uint64_t, uint64_t>(n, bounds[0], bounds[1]);
    check_drawn_bounds<double, int64_t>(n, bounds[0], bounds[1]);
    check_drawn_bounds<double, double>(n, bounds[0], bounds[1]);
    const Reals edges = draw_ascending(generator, 2 + round % 20);
    Items::check_bin_edges<int64_t>(edges);
    Items::check_bin_edges<uint64_t>(edges);
    Items::check_bin_edges<double>(edges);
  }
}

TEST_CASE("a bound may be anything that converts to double") {
  enum { ten = 10 };
  CHECK(winnow::uniform_bins(5, false, ten).width() == 2);
  CHECK(winnow::uniform_bins(5, 0.0F, std::integral_constant<int, 10>()).width() == 2);
  CHECK(winnow::uniform_bins(4, big, big + 2).width() == 0.5);
}

}  // namespace test::axes
