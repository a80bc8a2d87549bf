// Compiled and linked with -ffast-math, under which finite input must give the same answers.
#include "support.hpp"

#include <winnow/winnow.hpp>

#include <bit>

namespace test {

SPACE_TEST("thresholds at zero and between types, under fast math") {
  const TestType exec;
  const auto numbers = random_items<int>(100'001, -2, 2);
  const auto view = to_view<TestType>(std::vector<float>(numbers.begin(), numbers.end()));
  const auto check = [&](const auto& predicate, int low, int high) {
    const Indices expected = serial_find(numbers, [&](int x) { return x >= low && x <= high; });
    CHECK(identical(to_vector(winnow::find_indices(exec, view, predicate)), expected));
  };
  check(winnow::greater_than(0), 1, 2);
  check(winnow::less_than(0.0), -2, -1);
  check(winnow::between(0, 0.999999999999), 0, 0);
  check(winnow::between(-1e300, 1e300), -2, 2);
}

SPACE_TEST("selection tells subnormal numbers apart, under fast math") {
  // Positive floats have the order of their bits.
  const auto bits = random_items<int>(100'001, 0, 50'000);
  std::vector<float> items;
  items.reserve(bits.size());
  for (const int word : bits) items.push_back(std::bit_cast<float>(word));
  for (const Index k : {10, 500, 3000}) {
    const auto best = winnow::smallest_k(TestType(), to_view<TestType>(items), k);
    CHECK(identical(to_vector(best.indices), serial_best(bits, k)));
    CHECK(identical(to_vector(best.values), gather(items, serial_best(bits, k))));
    const auto whole = to_view<TestType, Index>({0, std::ssize(items)});
    const auto in_segment =
        winnow::smallest_k_per_segment(TestType(), whole, to_view<TestType>(items), k);
    CHECK(identical(to_vector(in_segment.indices), serial_best(bits, k)));
  }
}

SPACE_TEST("sums under fast math") {
  const auto bins = random_items<int>(100'001, 0, 9);
  std::vector<float> expected(10);
  for (const int bin : bins) expected[bin] += static_cast<float>(bin);
  const Vector<float, TestType> totals("totals", 10);
  winnow::scatter_add(TestType(), to_view<TestType>(bins), to_view<TestType>(bins), totals);
  CHECK(to_vector(totals) == expected);
}

SPACE_TEST("exact sums and bin edges under fast math") {
  const auto tiny =
      to_view<TestType, float>({std::bit_cast<float>(3), 1e20F, std::bit_cast<float>(4), -1e20F});
  CHECK(std::bit_cast<int>(winnow::exact_sum(TestType(), tiny)) == 7);
  const auto items = to_view<TestType, double>({0.3, 0.6, 0.7, 1.0});
  const auto found = winnow::histogram(TestType(), items, winnow::uniform_bins(10, 0, 1));
  CHECK(to_vector(found.counts) == Indices{0, 0, 1, 0, 0, 1, 1, 0, 0, 1});
}

}  // namespace test
