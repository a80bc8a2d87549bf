// Compiled and linked with -ffast-math, under which finite input must give the same answers.
#include "sums_support.hpp"
#include "tuning_support.hpp"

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
    CHECK(winnow::count_if(exec, view, predicate) == std::ssize(expected));
    CHECK(identical(to_vector<int>(winnow::copy_if(exec, view, predicate)),
                    gather(numbers, expected)));
  };
  check(winnow::greater_than(0), 1, 2);
  check(winnow::less_than(0.0), -2, -1);
  check(winnow::between(0, 0.999999999999), 0, 0);
  check(winnow::between(-1e300, 1e300), -2, 2);
}

struct Product {
  const double* left;
  const double* right;

  KOKKOS_FUNCTION double operator()(Index i) const { return left[i] * right[i]; }
};

struct ExceedsByAnything {
  double limit;
  double least;

  KOKKOS_FUNCTION bool operator()(double item) const { return item - limit > least; }
};

SPACE_TEST("a predicate sees a computed item after its rounding, whether that is stored or not") {
  // Each product rounds to 1, but a fused one would be above it.
  const auto left = to_view<TestType>(std::vector<double>(5000, 1 + 0x1p-52));
  const auto right = to_view<TestType>(std::vector<double>(5000, 1 - 0x1p-53));
  const auto products = winnow::computed(5000, Product{left.data(), right.data()});
  auto tuning = default_tuning<TestType>();
  for (const bool stores : {true, false}) {
    if (!stores) tuning.costs = never_storing;
    const winnow::detail::ScopedTuning forced(tuning);
    CHECK(winnow::count_if(TestType(), products, ExceedsByAnything{1, 0}) == 0);
    CHECK(winnow::copy_if(TestType(), products, ExceedsByAnything{1, 0}).size() == 0);
  }
}

/// Positive floats have the order of their bits.
std::vector<float> floats_with(const std::vector<int>& bits) {
  std::vector<float> items;
  items.reserve(bits.size());
  for (const int word : bits) items.push_back(std::bit_cast<float>(word));
  return items;
}

SPACE_TEST("selection tells subnormal numbers apart, under fast math") {
  const auto bits = random_items<int>(100'001, 0, 50'000);
  const auto items = floats_with(bits);
  const auto view = to_view<TestType>(items);
  CHECK(winnow::argmin(TestType(), view).index == serial_best(bits, 1)[0]);
  const auto offsets = to_view<TestType, Index>({0, 9, std::ssize(items)});
  CHECK(to_vector(winnow::argmin_per_segment(TestType(), offsets, view).indices) ==
        Indices{std::min_element(bits.begin(), bits.begin() + 9) - bits.begin(),
                std::min_element(bits.begin() + 9, bits.end()) - bits.begin()});
  for (const Index k : {10, 500, 3000}) {
    const auto best = winnow::smallest_k(TestType(), to_view<TestType>(items), k);
    CHECK(identical(to_vector(best.indices), serial_best(bits, k)));
    CHECK(identical(to_vector(best.values), gather(items, serial_best(bits, k))));
    const auto whole = to_view<TestType, Index>({0, std::ssize(items)});
    const auto in_segment =
        winnow::smallest_k_per_segment(TestType(), whole, to_view<TestType>(items), k);
    CHECK(identical(to_vector(in_segment.indices), serial_best(bits, k)));
    const Matrix<float, TestType, Kokkos::LayoutRight> row(view.data(), 1, view.size());
    CHECK(identical(to_vector(winnow::smallest_k_per_row(TestType(), row, k).indices),
                    serial_best(bits, k)));
    CHECK(std::bit_cast<int>(winnow::kth_smallest(TestType(), view, k - 1)) ==
          bits[serial_best(bits, k).back()]);
  }
}

SPACE_TEST("quantiles round as NumPy's do, under fast math") {
  const auto items = to_view<TestType, double>({0.7, 0.1});
  CHECK(identical(winnow::quantiles(TestType(), items, {0.3, 0.7}), {0.28, 0.5199999999999999}));
}

// A CPU never chooses rounds by itself.
SPACE_TEST("rounds of a selection tell zeros and subnormal numbers apart, under fast math") {
  constexpr Index columns = 50'000;
  constexpr Index k = 40'000;
  auto tuning = default_tuning<TestType>();
  tuning.lists.winners_worth_launches = columns;
  tuning.lists.reread_by_large_team = tuning.lists.reread_by_small_team = columns;
  const winnow::detail::ScopedTuning in_rounds(tuning);
  for (const int most : {0, 1, 30'000}) {
    const auto bits = random_items<int>(columns, 0, most);
    const auto row = to_matrix<TestType, Kokkos::LayoutRight>(floats_with(bits), 1, columns);
    CHECK(identical(to_vector(winnow::smallest_k_per_row(TestType(), row, k).indices),
                    serial_best(bits, k)));
  }
}

TEST_CASE("a BestK tells subnormal numbers apart, under fast math") {
  winnow::BestK<float, 2> best;
  Index index = 0;
  for (const float item : floats_with({5, 9, 3, 4})) best.push(item, index++);
  CHECK(Indices{best.index(0), best.index(1)} == Indices{2, 3});
}

SPACE_TEST("the least of a bin, among subnormal numbers under fast math") {
  const auto bins = to_view<TestType, int>({0, 1, 0, 1, 0});
  const auto values = to_view<TestType>(floats_with({5, 9, 3, 8, 4}));
  CHECK(to_vector(winnow::scatter_argmin(TestType(), bins, values, 2).indices) == Indices{2, 3});
  const auto least = to_view<TestType>(floats_with({7, 7}));
  winnow::scatter_min(TestType(), bins, values, least);
  CHECK(identical(to_vector(least), floats_with({3, 7})));
}

struct AddBin {
  const int* bins;
  template <class To>
  KOKKOS_FUNCTION void operator()(Index i, To& to) const {
    to.add(bins[i], bins[i]);
  }
};

template <class Exec>
void add_by_accumulator(const Vector<int, Exec>& bins, const Vector<float, Exec>& totals) {
  const winnow::Accumulator accumulator(Exec(), totals);
  const AddBin add{bins.data()};
  Kokkos::parallel_for(
      Range<Exec>(0, std::ssize(bins)), KOKKOS_LAMBDA(Index i) { add(i, accumulator); });
  accumulator.finish(Exec());
}

SPACE_TEST("sums under fast math") {
  const auto bins = random_items<int>(100'001, 0, 9);
  std::vector<float> expected(10);
  for (const int bin : bins) expected[bin] += static_cast<float>(3 * bin);
  const Vector<float, TestType> totals("totals", 10);
  const auto view = to_view<TestType>(bins);
  winnow::scatter_add(TestType(), view, view, totals);
  winnow::scatter(TestType(), Range<TestType>(0, std::ssize(bins)), totals, winnow::Sum{},
                  AddBin{view.data()});
  add_by_accumulator<TestType>(view, totals);
  CHECK(to_vector(totals) == expected);
}

SPACE_TEST("exact sums and bin edges under fast math") {
  const auto tiny =
      to_view<TestType, float>({std::bit_cast<float>(3), 1e20F, std::bit_cast<float>(4), -1e20F});
  CHECK(std::bit_cast<int>(winnow::exact_sum(TestType(), tiny)) == 7);
  const auto items = to_view<TestType, double>({0.3, 0.6, 0.7, 1.0});
  const auto found = winnow::histogram(TestType(), items, winnow::uniform_bins(10, 0, 1));
  CHECK(to_vector(found.counts) == Indices{0, 0, 1, 0, 0, 1, 1, 0, 0, 1});
  const auto pairs = winnow::histogram2d(TestType(), items, items, winnow::uniform_bins(10, 0, 1),
                                         winnow::log_bins(2, 0.25, 1));
  CHECK(serial_find(to_vector(pairs.counts), [](Index count) { return count == 1; }) ==
        Indices{4, 11, 13, 19});
}

SPACE_TEST("exact bins lose nothing to cancellation, under fast math") {
  const auto values = to_view<TestType>(cancelling_values());
  const Vector<int, TestType> zeros("zeros", values.size());
  const Vector<double, TestType> total("total", 1);
  winnow::scatter_add(TestType(), zeros, values, total, winnow::exact);
  CHECK(to_vector(total)[0] == 100'000);
  const auto found =
      winnow::histogram(TestType(), zeros, winnow::uniform_bins(1, 0, 1), values, winnow::exact);
  CHECK(to_vector(found.counts)[0] == 100'000);
}

}  // namespace test
