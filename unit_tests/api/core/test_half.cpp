// Items, values and targets of 16 bits. The references work on the floats of the same values.
#include "half_support.hpp"
#include "histogram_support.hpp"
#include "lists_support.hpp"

#include <winnow/winnow.hpp>

namespace test {

TEMPLATE_TEST_CASE("every half widens to its value, and every number rounds once", "", Half,
                   BHalf) {
  using winnow::detail::convert;
  std::vector<double> numbers{1e300, 1e-300, 5e-324, inf};
  for (int bits = 0; bits < half_infinity<TestType>; ++bits) {
    const double value = half_magnitude<TestType>(bits);
    const double halfway = (value + half_magnitude<TestType>(bits + 1)) / 2;
    numbers.insert(numbers.end(), {value, halfway, -halfway, std::nextafter(halfway, 0.0),
                                   std::nextafter(halfway, 1e300)});
  }
  std::vector<TestType> rounded(numbers.size());
  std::transform(numbers.begin(), numbers.end(), rounded.begin(),
                 [](double number) { return convert<TestType>(number); });
  CHECK(identical(rounded, halves_of<TestType>(numbers)));

  const auto halves = every_half<TestType>();
  CHECK(serial_find(halves, [](TestType half) {
          const float value = convert<float>(half);
          const bool is_right =
              std::isnan(half_value(half)) ? std::isnan(value) : value == half_value(half);
          return !is_right || !identical<TestType>({convert<TestType>(value)}, {half});
        }).empty());
}

template <class T, winnow::Direction Best>
void check_half_keys() {
  using Order = winnow::detail::Ordering<T, Best>;
  const auto halves = every_half<T>();
  const auto sorted =
      gather(halves, serial_best(half_values(halves), 1 << 16, Best == winnow::Direction::largest));
  Index wrong = 0;
  for (std::size_t at = 1; at < sorted.size(); ++at) {
    const T better = sorted[at - 1];
    const T worse = sorted[at];
    const bool tie = half_value(better) == half_value(worse) || std::isnan(half_value(better));
    const auto limit = Order::quick_limit(Order::key(better));
    wrong +=
        tie ? Order::key(better) != Order::key(worse) : Order::key(better) >= Order::key(worse);
    wrong += Order::quick_key(better) > limit || (Order::quick_key(worse) <= limit) != tie;
    wrong += Order::key(Order::value(Order::key(worse))) != Order::key(worse);
  }
  CHECK(wrong == 0);
}

TEMPLATE_TEST_CASE("the keys of all halves are in the order of their values", "", Half, BHalf) {
  check_half_keys<TestType, winnow::Direction::smallest>();
  check_half_keys<TestType, winnow::Direction::largest>();
}

template <class T, class Exec>
void check_half_thresholds() {
  const auto items = every_half<T>(70'001);
  const auto view = to_view<Exec>(items);
  for (const double low : {-1e300, -0.1, 0.0, 1e-7, 1e-39, 1.0, 65504.0, 1e300}) {
    CAPTURE(low);
    const auto expected =
        serial_find(half_values(items), [&](float item) { return item >= low && item <= 70'000; });
    CHECK(identical(to_vector(winnow::copy_if(Exec(), view, winnow::between(low, 70'000))),
                    gather(items, expected)));
  }
}

SPACE_TEST("thresholds compare halves by value") {
  check_half_thresholds<Half, TestType>();
  check_half_thresholds<BHalf, TestType>();

  const auto all = every_half<Half>(70'001);
  const Vector<Half, TestType> unaligned =
      Kokkos::subview(to_view<TestType>(all), std::pair<Index, Index>(1, all.size()));
  const auto values = half_values(to_vector(unaligned));
  CHECK(identical(to_vector(winnow::find_indices(TestType(), unaligned)),
                  serial_find(values, [](float item) { return item != 0; })));
  CHECK(winnow::count_if(TestType(), unaligned, winnow::less_than(half_nearest<Half>(0.5))) ==
        std::ssize(serial_find(values, [](float item) { return item < 0.5F; })));
}

SPACE_TEST("selection orders halves as floats, and returns their own bits") {
  constexpr Index n = 140'000;
  const auto items = every_half<Half>(n);
  const auto view = to_view<TestType>(items);
  const Indices order = serial_best(half_values(items), n);
  for (const Index k : {Index{1}, Index{10}, Index{300}, Index{20'000}, n}) {
    CAPTURE(k);
    const Indices expected(order.begin(), order.begin() + k);
    const auto best = winnow::smallest_k(TestType(), view, k);
    CHECK(identical(to_vector(best.indices), expected));
    CHECK(identical(to_vector(best.values), gather(items, expected)));
    CHECK(identical<Half>({winnow::kth_smallest(TestType(), view, k - 1)}, {items[order[k - 1]]}));
  }
  CHECK(winnow::argmin(TestType(), view).index == order[0]);
  const auto values = half_values(items);
  const auto numbers =
      std::ranges::count_if(values, [](float value) { return !std::isnan(value); });
  const double middle = (double{values[order[(numbers - 1) / 2]]} + values[order[numbers / 2]]) / 2;
  CHECK(winnow::quantiles(TestType(), view, {0.5}) == std::vector{middle});
  const Indices offsets{0, 9, n};
  CHECK(
      to_vector(winnow::argmin_per_segment(TestType(), to_view<TestType>(offsets), view).indices) ==
      serial_winners(values, offsets, [](Index) { return 1; }));

  winnow::BestK<Half, 3> kept;
  for (Index i = 0; i < n; ++i) kept.push(items[i], i);
  CHECK(Indices{kept.index(0), kept.index(1), kept.index(2)} ==
        Indices(order.begin(), order.begin() + 3));
}

SPACE_TEST("each row of a column-major matrix of halves has its own winners") {
  constexpr Index n = 140'000;
  const auto items = every_half<Half>(n);
  const auto values = half_values(items);
  const Index shapes[][2] = {{7, 7}, {70, 1}, {500, 20}, {35'000, 2000}};
  for (const auto& [length, k] : shapes) {
    CAPTURE(length, k);
    Indices columns;
    std::vector<Half> winners;
    for (Index first = 0; first < n; first += length) {
      const std::vector<float> row(values.begin() + first, values.begin() + first + length);
      for (const Index column : serial_best(row, k)) {
        columns.push_back(column);
        winners.push_back(items[first + column]);
      }
    }
    const auto best = winnow::smallest_k_per_row(
        TestType(), to_matrix<TestType, Kokkos::LayoutLeft>(items, n / length, length), k);
    CHECK(identical(to_vector(best.indices), columns));
    CHECK(identical(to_vector(best.values), winners));
  }
}

SPACE_TEST("a histogram bins halves as floats") {
  const auto items = every_half<Half>();
  const auto histogram =
      winnow::histogram(TestType(), to_view<TestType>(items), winnow::uniform_bins(4, -1, 1));
  CHECK(flattened(histogram) ==
        serial_histogram(half_values(items), std::vector<float>{-1, -0.5, 0, 0.5, 1}));
}

struct AddOneAndSomeMore {
  Half one;
  KOKKOS_FUNCTION void operator()(Index i, winnow::Sink<Half>& sink) const {
    sink.add(0, one);
    if (i == 0) sink.add(1, 1 + 0x1p-11 + 0x1p-40);
  }
};

SPACE_TEST("a sum into halves does not stall, and is rounded once") {
  const TestType exec;
  constexpr Index n = 30'001;
  const auto values = random_items<double>(n, 0, 8);
  for (const Index n_bins : {3, 1'000'000}) {
    const auto bins = random_items<int>(n, 0, n_bins - 1, 2);
    std::vector<double> sums(n_bins, 0.5);
    const Vector<Half, TestType> totals("totals", n_bins);
    fill(totals, half_nearest<Half>(0.5));
    for (Index i = 0; i < n; ++i) sums[bins[i]] += values[i];
    winnow::scatter_add(exec, to_view<TestType>(bins), to_view<TestType>(halves_of<Half>(values)),
                        totals);
    CHECK(identical(half_values(gather(to_vector(totals), Indices(bins.begin(), bins.end()))),
                    half_values(halves_of<Half>(gather(sums, Indices(bins.begin(), bins.end()))))));
  }

  // By way of a float, the second sum would be a tie, and round down to 1.
  const auto totals = to_view<TestType>(halves_of<Half>({0, 0}));
  winnow::scatter(exec, n, totals, winnow::Sum{}, AddOneAndSomeMore{half_nearest<Half>(1)});
  CHECK(half_values(to_vector(totals)) == std::vector<float>{30'000, 1 + 0x1p-10F});
}

SPACE_TEST("an exact sum of halves is rounded once") {
  const TestType exec;
  // By way of a double, the first sum would be a tie, and round down to 1.
  const auto values =
      halves_of<BHalf>({0x1p-8, 0x1p100, 0x1p-100, -0x1p100, 0x1p-133, 0x1p-133, 0x1p127});
  const auto bins = to_view<TestType>(std::vector<int>{0, 0, 0, 0, 1, 1, 2});
  const auto totals = to_view<TestType>(halves_of<BHalf>({1, 0, 0x1p127}));
  winnow::scatter_add(exec, bins, to_view<TestType>(values), totals, winnow::exact);
  CHECK(half_values(to_vector(totals)) == std::vector<float>{1 + 0x1p-7F, 0x1p-132F, inf});

  const auto all = every_half<Half>();
  auto finite =
      gather(all, serial_find(half_values(all), [](float item) { return std::isfinite(item); }));
  finite.push_back(half_nearest<Half>(0x1p-24));
  CHECK(half_value(winnow::exact_sum(exec, to_view<TestType>(finite))) == 0x1p-24F);
}

SPACE_TEST("the best half of a bin is that of floats") {
  const TestType exec;
  auto items = halves_of<Half>({0, 2, 0.0, -0.0, 0, -0x1p-24, -65504});
  items[0] = items[4] = half_with_bits<Half>(0xFE01);
  const auto values = to_view<TestType>(items);
  const auto bins = to_view<TestType>(std::vector<int>{0, 0, 1, 1, 2, 3, 3});
  const auto best = winnow::scatter_argmin(exec, bins, values, 5);
  CHECK(to_vector(best.indices) == Indices{1, 2, 4, 6, winnow::no_index});
  CHECK(identical(to_vector(best.values),
                  {items[1], items[2], items[4], items[6], half_nearest<Half>(inf)}));

  const auto least = to_view<TestType>(halves_of<Half>({3, 1, 7, 0, -1}));
  winnow::scatter_min(exec, bins, values, least);
  CHECK(identical(to_vector(least), halves_of<Half>({2, -0.0, 7, -65504, -1})));
}

}  // namespace test
