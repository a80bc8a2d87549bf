#include "sums_support.hpp"

#include <winnow/accumulate.hpp>

#include <cmath>

namespace test {

/// Point i makes i % 4 contributions.
template <class T, class Op>
struct Spread {
  Index n_bins;

  KOKKOS_FUNCTION void operator()(Index i, winnow::Sink<T, Op>& sink) const {
    for (Index j = 0; j < i % 4; ++j)
      sink.add((i * 31 + j) % n_bins, static_cast<T>((i * 7 + j) % 61));
  }
};

template <class Exec, class T, class Op, class Combine>
void check_scatter(Op op, const Combine& combine) {
  for (const Index n_bins : {1, 37, 4000, 500'000}) {
    CAPTURE(n_bins);
    auto expected = random_items<T>(n_bins, 16, 32);
    const auto totals = to_view<Exec>(expected);
    for (Index i = 11; i < 200'000; ++i) {
      for (Index j = 0; j < i % 4; ++j) {
        T& total = expected[(i * 31 + j) % n_bins];
        total = combine(total, static_cast<T>((i * 7 + j) % 61));
      }
    }
    winnow::scatter(Exec(), Range<Exec>(11, 200'000), totals, op, Spread<T, Op>{n_bins});
    CHECK(identical(to_vector(totals), expected));
  }
}

SPACE_TEST("scatter under each operator") {
  check_scatter<TestType, double>(winnow::Sum{}, std::plus<>{});
  check_scatter<TestType, float>(winnow::Min{}, [](float a, float b) { return std::min(a, b); });
  check_scatter<TestType, short>(winnow::Max{}, [](short a, short b) { return std::max(a, b); });
  check_scatter<TestType, std::uint64_t>(winnow::Or{}, std::bit_or<>{});
}

SPACE_TEST("scatter into ten million bins needs at most 64 MiB of scratch") {
  constexpr Index n = 1'000'000;
  const Vector<double, TestType> totals("totals", 10 * n);
  std::vector<double> expected(10 * n);
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j < i % 4; ++j)
      expected[(i * 31 + j) % (10 * n)] += static_cast<double>((i * 7 + j) % 61);
  }
  winnow::release_scratch();
  winnow::scatter(TestType(), Range<TestType>(0, n), totals, winnow::Sum{},
                  Spread<double, winnow::Sum>{10 * n});
  CHECK(winnow::scratch_bytes() <= 64 << 20);
  CHECK(identical(to_vector(totals), expected));
}

/// The totals after each value has gone to its bin `times` times.
template <class Exec, class Op>
std::vector<float> scattered(const std::vector<int>& bins, const std::vector<float>& values,
                             const std::vector<float>& old, Index times = 1) {
  const auto bin_view = to_view<Exec>(bins);
  const auto value_view = to_view<Exec>(values);
  const auto totals = to_view<Exec>(old);
  const Index n = std::ssize(bins);
  winnow::scatter(
      Exec(), Range<Exec>(0, n * times), totals, Op{},
      KOKKOS_LAMBDA(Index i, winnow::Sink<float, Op> & sink) {
        sink.add(bin_view(i % n), value_view(i % n));
      });
  return to_vector(totals);
}

template <class Exec>
float least_of(float old_value, const std::vector<float>& items) {
  return scattered<Exec, winnow::Min>(std::vector<int>(items.size()), items, {old_value})[0];
}

SPACE_TEST("a sink's float sum does not stall, and each bin is accurate at its own scale") {
  CHECK(scattered<TestType, winnow::Sum>({0}, {1}, {0}, stalling)[0] == 33554432.0F);
  const TwoScales<float> scales;
  CHECK(scales.sum_to(scattered<TestType, winnow::Sum>(scales.bins, scales.values, {0, 0})));
}

SPACE_TEST("under Max a NaN loses, and +0.0 wins over -0.0") {
  CHECK(
      identical(scattered<TestType, winnow::Max>(
                    {0, 0, 1, 2, 2, 3}, {nan, 1, nan, 0.0F, -0.0F, -inf}, {nan, -inf, -0.0F, nan}),
                {1, -inf, 0.0F, -inf}));
}

SPACE_TEST("under Min a NaN loses, and -0.0 wins over +0.0") {
  CHECK(least_of<TestType>(nan, {nan, 1}) == 1);
  CHECK(least_of<TestType>(inf, {nan}) == inf);
  CHECK(std::isnan(least_of<TestType>(nan, {nan})));
  CHECK(std::signbit(least_of<TestType>(0.0F, {-0.0F, 0.0F})));
}

template <class Exec, Kokkos::Iterate Direction>
void check_box() {
  const Kokkos::MDRangePolicy<Exec, Kokkos::Rank<3, Direction, Direction>> box({1, 2, 3},
                                                                               {31, 22, 13});
  const Vector<int, Exec> visits("visits", 30 * 20 * 10);
  const auto rejected = scalar<Exec, std::int8_t>(7);
  winnow::scatter(
      Exec(), box, visits, winnow::Sum{},
      KOKKOS_LAMBDA(int i, int j, int k, winnow::Sink<int>& sink) {
        sink.add(((i - 1) * 20 + j - 2) * 10 + k - 3, 1);
        sink.add(-1, 1);
      },
      rejected);
  CHECK(identical(to_vector(visits), std::vector<int>(visits.size(), 1)));
  CHECK(value_of(rejected) == 127);
}

SPACE_TEST("a body runs once per point of an MDRangePolicy") {
  check_box<TestType, Kokkos::Iterate::Left>();
  check_box<TestType, Kokkos::Iterate::Right>();
}

}  // namespace test
