#include "exact_support.hpp"

#include <winnow/accumulate.hpp>

#include <catch2/matchers/catch_matchers_string.hpp>

namespace test {

template <class Exec>
struct AddEach {
  Vector<int, Exec> bins;
  Vector<double, Exec> values;

  template <class To>
  KOKKOS_FUNCTION void operator()(Index i, To& to) const {
    to.add(bins(i), values(i));
  }
};

template <class Exec, class Accumulator>
struct AddEachThrough {
  AddEach<Exec> add;
  Accumulator accumulator;

  KOKKOS_FUNCTION void operator()(Index i) const { add(i, accumulator); }
};

struct Outcome {
  std::vector<double> totals;
  Index rejected;
};

/// Checks that scatter_add, scatter and an Accumulator agree, and returns what they gave.
template <class Exec, class Op>
Outcome in_each_way(Op op, const std::vector<int>& bins, const std::vector<double>& values,
                    const std::vector<double>& old) {
  const AddEach<Exec> add{to_view<Exec>(bins), to_view<Exec>(values)};
  const auto rejected = scalar<Exec>(Index{-1});
  const auto outcome_of = [&](const auto& run) {
    const auto totals = to_view<Exec>(old);
    run(totals);
    return Outcome{to_vector(totals), value_of(rejected)};
  };
  Outcome of_arrays = outcome_of([&](const auto& totals) {
    winnow::scatter_add(Exec(), add.bins, add.values, totals, rejected, op);
  });
  const Outcome of_sink = outcome_of(
      [&](const auto& totals) { winnow::scatter(Exec(), bins.size(), totals, op, add, rejected); });
  const Outcome of_accumulator = outcome_of([&](const auto& totals) {
    const winnow::Accumulator sums(Exec(), totals, op);
    Kokkos::parallel_for(Range<Exec>(0, bins.size()),
                         AddEachThrough<Exec, decltype(sums)>{add, sums});
    sums.finish(Exec(), rejected);
  });
  for (const Outcome& outcome : {of_sink, of_accumulator}) {
    CHECK(identical(outcome.totals, of_arrays.totals));
    CHECK(outcome.rejected == of_arrays.rejected);
  }
  return of_arrays;
}

SPACE_TEST("each value is rounded to the resolution, ties to even, and the sum is added once") {
  const Outcome outcome = in_each_way<TestType>(
      winnow::fixed_point(0.5), {0, 1, 2, 2, 3, 3, 4, 4, 5, 9},
      {0.25, 0.75, -1.3, 0.2, 1, 1, 3, -3, -0.25, 1}, {0, 0, 0, 0x1p53, -0.0, 0.1});
  CHECK(identical(outcome.totals, {0, 1, -1.5, 0x1p53 + 2, -0.0, 0.1}));
  CHECK(outcome.rejected == 1);
}

SPACE_TEST("only the final sum must fit, whatever the sums on the way") {
  for (const Index n_bins : {2, 100'000}) {
    // In units, these are just below and far above the size that threads combine among themselves.
    std::vector<double> values;
    for (const double size : {0x1.fp54, 0x1p62}) {
      values.insert(values.end(), 30'000, size);
      values.insert(values.end(), 30'000, -size);
    }
    values.push_back(5);
    const Outcome outcome =
        in_each_way<TestType>(winnow::fixed_point(1), std::vector<int>(values.size(), 1), values,
                              std::vector<double>(n_bins));
    CHECK(outcome.totals[1] == 5);
    CHECK(outcome.rejected == 0);
  }
}

SPACE_TEST("values and sums that do not fit are counted, and all others arrive") {
  const Outcome outcome = in_each_way<TestType>(
      winnow::fixed_point(0x1p-3), {0, 0, 0, 0, 1, 1, 2, 2, 7},
      {nan, -inf, 0x1p60, 2, 0x1p59, 0x1p59, -0x1p59, -0x1p59, nan}, {0, 0, 0});
  CHECK(outcome.totals == std::vector{2.0, 0x1p60, -0x1p60});
  CHECK(outcome.rejected == 5);  // three values, the sum of bin 1, and a bad bin

  const AddEach<TestType> add{to_view<TestType, int>({0}), to_view<TestType, double>({1e300})};
  const Vector<double, TestType> totals("totals", 1);
  const auto op = winnow::fixed_point(0x1p-20);
  CHECK_THROWS_AS(winnow::scatter(TestType(), 1, totals, op, add), std::overflow_error);
  CHECK_THROWS_WITH(winnow::scatter_add(TestType(), add.bins, add.values, totals, op),
                    Catch::Matchers::ContainsSubstring("resolution of 2^-20"));
  winnow::Accumulator sums(TestType(), totals, op);
  CHECK_THROWS_AS(sums.rebind(TestType(), totals, winnow::FixedPoint{}), std::invalid_argument);
  CHECK_NOTHROW(sums.finish(TestType()));
  CHECK_THROWS_AS(winnow::scatter(TestType(), 1, totals, winnow::FixedPoint{}, add),
                  std::invalid_argument);
  CHECK_THROWS_AS(
      winnow::scatter_add(TestType(), add.bins, add.values, totals, winnow::FixedPoint{3}),
      std::invalid_argument);
}

TEST_CASE("a resolution must be a power of two") {
  for (const double resolution : {0.0, -0.5, 1e-6, 0x1p-961, 0x1p961, double{inf}, double{nan}})
    CHECK_THROWS_AS(winnow::fixed_point(resolution), std::invalid_argument);
}

SPACE_TEST("exact sums in a kernel, over all binades and with values that are not finite") {
  for (const Index n_bins : {3, 5000}) {
    const auto bins = random_items<int>(60'000, 0, n_bins - 1);
    for (const int binades : {3, 1000}) {
      const auto values = spread_values<double>(60'000, -binades - 74, binades);
      const std::vector<double> old(n_bins, 0.1);
      CHECK(identical(in_each_way<TestType>(winnow::exact, bins, values, old).totals,
                      serial_exact(bins, values, old)));
    }
  }
  const auto special =
      in_each_way<TestType>(winnow::exact, {0, 0, 1, 1, 2}, {inf, 1, inf, -inf, -0.0}, {0, 0, -0.0})
          .totals;
  CHECK(special[0] == inf);
  CHECK(std::isnan(special[1]));
  CHECK(std::signbit(special[2]));
}

TEST_CASE("an exact sum in a kernel that runs out of room leaves its target unchanged") {
  constexpr Index n_bins = 1 << 17;
  const AddEach<Device> add{to_view<Device>(random_items<int>(4 * n_bins, 0, n_bins - 1)),
                            to_view<Device>(spread_values<double>(4 * n_bins, -1000, 1000))};
  const Vector<double, Device> totals("totals", n_bins);
  CHECK_THROWS_AS(winnow::scatter(Device(), 4 * n_bins, totals, winnow::exact, add),
                  std::length_error);
  CHECK(identical(to_vector(totals), std::vector<double>(n_bins)));
  winnow::scatter(Device(), 1, totals, winnow::exact, add);
  CHECK(std::ranges::count(to_vector(totals), 0.0) == n_bins - 1);
}

SPACE_TEST("a histogram of fixed-point weights") {
  const auto items = to_view<TestType, double>({0.5, 0.5, 1.5, 7});
  const auto axis = winnow::uniform_bins(2, 0, 2);
  const auto found =
      winnow::histogram(TestType(), items, axis, to_view<TestType, double>({0.3, 0.3, 2.9, 1.1}),
                        winnow::fixed_point(0.25));
  CHECK(to_vector(found.counts) == std::vector{0.5, 3.0});
  CHECK(found.above == 1);

  const auto too_large = to_view<TestType, double>({1e30, 1, 1, 1});
  CHECK_THROWS_AS(winnow::histogram(TestType(), items, axis, too_large, winnow::fixed_point(1)),
                  std::overflow_error);
  const Vector<double, TestType> outliers("outliers", 3);
  winnow::histogram(TestType(), items, axis, too_large, found.counts, outliers,
                    winnow::fixed_point(1));
  CHECK(to_vector(found.counts) == std::vector{1.5, 4.0});
  CHECK(to_vector(outliers) == std::vector<double>{0, 1, 1});
}

}  // namespace test
