#include "sums_support.hpp"

#include <winnow/accumulate.hpp>

#include <thread>

namespace test {

/// Threads add different numbers of values, so the lanes of a warp part ways.
template <class Exec, class Accumulator>
void add_all(const Accumulator& accumulator, const Vector<int, Exec>& bins, const Exec& exec = {}) {
  Kokkos::parallel_for(
      Range<Exec>(exec, 0, static_cast<Index>(bins.size())), KOKKOS_LAMBDA(Index i) {
        for (int j = 0; j <= i % 3; ++j) accumulator.add(bins(i), j + i % 5);
      });
}

template <class Exec, class T, class Op>
void check_accumulator(Index n_bins, Op op) {
  CAPTURE(n_bins);
  std::vector<T> expected(n_bins, 1);
  const auto totals = to_view<Exec>(expected);
  const winnow::Accumulator accumulator(Exec(), totals, op);
  for (const bool sorted : {false, true}) {
    auto bins = random_items<int>(100'001, 0, std::min<Index>(n_bins - 1, sorted ? 99 : n_bins));
    if (sorted) std::sort(bins.begin(), bins.end());
    for (Index i = 0; i < std::ssize(bins); ++i) {
      for (int j = 0; j <= i % 3; ++j) {
        const auto value = static_cast<T>(j + i % 5);
        T& total = expected[bins[i]];
        total = std::is_same_v<Op, winnow::Sum> ? total + value : std::max(total, value);
      }
    }
    add_all<Exec>(accumulator, to_view<Exec>(bins));
    accumulator.finish(Exec());
    CHECK(identical(to_vector(totals), expected));
  }
}

SPACE_TEST("an Accumulator, twice over, for every number of bins") {
  for (const Index n_bins : {1, 16, 5000, 7'000'000}) {
    check_accumulator<TestType, double>(n_bins, winnow::Sum{});
    check_accumulator<TestType, float>(n_bins, winnow::Sum{});
    check_accumulator<TestType, int>(n_bins, winnow::Max{});
  }
}

/// The totals after each value has gone to its bin `times` times.
template <class Exec, class Op>
std::vector<float> accumulated(const std::vector<int>& bins, const std::vector<float>& values,
                               const std::vector<float>& old, Index times = 1) {
  const auto totals = to_view<Exec>(old);
  const winnow::Accumulator accumulator(Exec(), totals, Op{});
  const auto bin_view = to_view<Exec>(bins);
  const auto value_view = to_view<Exec>(values);
  const Index n = std::ssize(bins);
  Kokkos::parallel_for(
      Range<Exec>(0, n * times),
      KOKKOS_LAMBDA(Index i) { accumulator.add(bin_view(i % n), value_view(i % n)); });
  accumulator.finish(Exec());
  return to_vector(totals);
}

SPACE_TEST("an Accumulator's float sum does not stall, and each bin is accurate at its own scale") {
  for (const Index n_bins : {1, 7'000'000}) {
    const std::vector<float> zeros(n_bins);
    CHECK(accumulated<TestType, winnow::Sum>({0}, {1}, zeros, stalling)[0] == 33554432.0F);
  }
  const TwoScales<float> scales;
  CHECK(scales.sum_to(accumulated<TestType, winnow::Sum>(scales.bins, scales.values, {0, 0})));
}

SPACE_TEST("in an Accumulator a NaN loses to any number, and -0.0 is below +0.0") {
  const std::vector<int> bins{0, 0, 1, 2, 2, 3, 4};
  const std::vector<float> values{nan, 1, nan, 0.0F, -0.0F, inf, -inf};
  const std::vector<float> old{nan, 7, nan, nan, nan, nan};
  CHECK(identical(accumulated<TestType, winnow::Min>(bins, values, old),
                  {1, 7, -0.0F, inf, -inf, nan}));
  CHECK(identical(accumulated<TestType, winnow::Max>(bins, values, old),
                  {1, 7, 0.0F, inf, -inf, nan}));
}

template <class Exec, class Accumulator>
void add_in_turns(const Accumulator& even, const Accumulator& odd) {
  Kokkos::parallel_for(
      Range<Exec>(0, 64), KOKKOS_LAMBDA(Index i) { (i % 2 == 0 ? even : odd).add(0, 1); });
}

SPACE_TEST("neighbouring threads add to different accumulators") {
  const Vector<double, TestType> totals[] = {Vector<double, TestType>("even", 1),
                                             Vector<double, TestType>("odd", 1)};
  const winnow::Accumulator even(TestType(), totals[0]);
  const winnow::Accumulator odd(TestType(), totals[1]);
  add_in_turns<TestType>(even, odd);
  even.finish(TestType());
  odd.finish(TestType());
  for (const auto& total : totals) CHECK(to_vector(total)[0] == 32);
}

#if defined(KOKKOS_ENABLE_OPENMP)
TEST_CASE("an Accumulator inside a parallel region of more threads than Kokkos has") {
  using Exec = Kokkos::OpenMP;
  const int threads = Exec().concurrency() + 2;
  const auto bins = to_view<Exec, int>({0, 1});
  const Vector<double, Exec> totals("totals", 2);
  const winnow::Accumulator accumulator(Exec(), totals);
#if KOKKOS_VERSION >= 50000  // Kokkos 5 itself aborts, with a message, unless OpenMP may nest
  omp_set_max_active_levels(2);
#endif
#pragma omp parallel for num_threads(threads)
  for (int turn = 0; turn < threads; ++turn) {
#pragma omp critical
    add_all<Exec>(accumulator, bins);
  }
  accumulator.finish(Exec());
  CHECK(to_vector(totals) == std::vector<double>{0, 3.0 * threads});
}
#endif

/// Runs `add(accumulator, bins)` twice, which must add what `add_all` does `times` times.
template <class Add>
void check_adders(int times, const Add& add) {
  // The most bins leave no room for a copy per thread.
  for (const Index n_bins : {2, 1 << 24}) {
    CAPTURE(n_bins);
    auto bins = random_items<int>(300'000, 0, 1);
    for (std::size_t i = 0; i < bins.size(); i += 2) bins[i] = static_cast<int>(i * 55 % n_bins);
    std::vector<double> expected(n_bins);
    for (Index i = 0; i < std::ssize(bins); ++i) {
      for (int j = 0; j <= i % 3; ++j) expected[bins[i]] += 2.0 * times * (j + i % 5);
    }
    const Vector<double, Host> totals("totals", n_bins);
    const winnow::Accumulator accumulator(Host(), totals);
    for (int round = 0; round < 2; ++round) {
      add(accumulator, to_view<Host>(bins));
      accumulator.finish(Host());
    }
    CHECK(identical(to_vector(totals), expected));
  }
}

/// Calls `run(t)` in `count` threads at once.
template <class Run>
void in_threads(int count, const Run& run) {
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int t = 0; t < count; ++t) threads.emplace_back(run, t);
  for (auto& thread : threads) thread.join();
}

TEST_CASE("more threads than an Accumulator has planned for add at once") {
  const int threads = Host().concurrency() + 3;
  check_adders(threads, [&](const auto& accumulator, const Vector<int, Host>& bins) {
    in_threads(threads, [&](int /*t*/) {
      for (Index i = 0; i < std::ssize(bins); ++i) {
        for (int j = 0; j <= i % 3; ++j) accumulator.add(bins(i), j + i % 5);
      }
    });
  });
}

#if defined(KOKKOS_ENABLE_OPENMP) && KOKKOS_VERSION >= 40000
TEST_CASE("an Accumulator on an instance of more threads than the default one") {
  const Host larger(Host().concurrency() + 2);
  check_adders(1, [&](const auto& accumulator, const Vector<int, Host>& bins) {
    add_all<Host>(accumulator, bins, larger);
  });
}

TEST_CASE("two instances add through one Accumulator at once") {
  // partition_space gives such instances too, but in Kokkos 5 only if OpenMP may nest.
  const std::vector<Host> halves{Host(1), Host(1)};
  constexpr int kernels = 20;  // of each instance, so that some overlap however busy the cores are
  check_adders(2 * kernels, [&](const auto& accumulator, const Vector<int, Host>& bins) {
    in_threads(2, [&](int t) {
      for (int done = 0; done < kernels; ++done) add_all<Host>(accumulator, bins, halves[t]);
    });
  });
}
#endif

SPACE_TEST("an Accumulator refuses to finish into a target that no one else holds") {
  Vector<double, TestType> totals("totals", 2);
  const Kokkos::View<double*, typename TestType::memory_space,
                     Kokkos::MemoryTraits<Kokkos::Unmanaged>>
      alias = totals;
  CHECK_NOTHROW(winnow::Accumulator(TestType(), alias).finish(TestType()));
  const winnow::Accumulator accumulator(TestType(), totals);
  const std::vector copies(2, accumulator);
  CHECK_NOTHROW(accumulator.finish(TestType()));
  const winnow::Accumulator unmanaged(TestType(), Vector<double, TestType>(totals.data(), 2));
  CHECK_NOTHROW(unmanaged.finish(TestType()));

  totals = Vector<double, TestType>("totals", 4);  // as Kokkos::resize does
  add_all<TestType>(accumulator, to_view<TestType, int>({0, 1}));
  CHECK_THROWS_AS(accumulator.finish(TestType()), std::invalid_argument);
  CHECK_THROWS_AS(copies[0].finish(TestType(), scalar<TestType>(0)), std::invalid_argument);
}

using Complex = Kokkos::complex<double>;

template <class Exec, class Target>
void add_entries(const winnow::Accumulator<Target, winnow::Sum, Exec>& accumulator,
                 const Target& target) {
  Kokkos::parallel_for(
      Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>>({0, 0}, {3, 4}),
      KOKKOS_LAMBDA(int row, int column) { accumulator.add(row, column, Complex(row, column)); });
  const auto rejected = scalar<Exec>(0);
  accumulator.finish(Exec(), rejected);
  CHECK(value_of(rejected) == 6);
  winnow::scatter(
      Exec(), Range<Exec>(0, 3), target, winnow::Sum{},
      KOKKOS_LAMBDA(Index i, winnow::Sink<Complex> & sink) { sink.add(1, i + 1, 10); }, rejected);
  CHECK(value_of(rejected) == 1);
}

SPACE_TEST("targets of rank 2, and entries that do not exist") {
  // The target is a corner of a taller matrix, whose other entries must stay zero.
  const Matrix<Complex, TestType, Kokkos::LayoutLeft> matrix("matrix", 100, 3);
  const auto target = Kokkos::subview(matrix, std::pair(0, 2), Kokkos::ALL);
  add_entries(winnow::Accumulator(TestType(), target), target);
  std::vector<Complex> expected{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {11, 1}, {11, 2}};
  expected.resize(matrix.size());
  CHECK(to_vector(matrix) == expected);

  const Vector<double, TestType> totals("totals", 2);
  const winnow::Accumulator accumulator(TestType(), totals);
  add_all<TestType>(accumulator, to_view<TestType, int>({-1, 1}));
  CHECK_THROWS_AS(accumulator.finish(TestType()), std::out_of_range);
  CHECK_NOTHROW(accumulator.finish(TestType()));
  CHECK(to_vector(totals) == std::vector<double>{0, 3});
}

}  // namespace test
