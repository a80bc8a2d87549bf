#include "support.hpp"

#include <winnow/accumulate.hpp>

#include <catch2/matchers/catch_matchers_string.hpp>

namespace test {

struct Once {};
struct Twice {};

/// The sum and the largest of the items, by an `init` and a `join` of the body's own.
struct Moments {
  Index sum;
  Index largest;
};

struct Tagged {
  KOKKOS_FUNCTION void operator()(Once /*tag*/, int i, winnow::Sink<int>& sink) const {
    sink.add(i % 2, 1);
  }
  KOKKOS_FUNCTION void operator()(Twice /*tag*/, int i, winnow::Sink<int>& sink,
                                  Moments& moments) const {
    sink.add(i % 2, 2);
    join(moments, {i, -i});
  }
  KOKKOS_FUNCTION static void init(Moments& moments) { moments = {0, -1'000'000}; }
  KOKKOS_FUNCTION static void join(Moments& into, const Moments& from) {
    into = {into.sum + from.sum, into.largest < from.largest ? from.largest : into.largest};
  }
};

SPACE_TEST("a work tag chooses the body, which may join its own results") {
  const Vector<int, TestType> totals("totals", 2);
  winnow::scatter(TestType(), Kokkos::RangePolicy<TestType, Once>(0, 5), totals, winnow::Sum{},
                  Tagged{});
  Moments moments{};
  winnow::scatter_and_reduce(TestType(), Kokkos::RangePolicy<TestType, Twice>(3, 1003), totals,
                             winnow::Sum{}, Tagged{}, moments);
  CHECK(to_vector(totals) == std::vector{1003, 1002});
  CHECK(moments.sum == 502'500);
  CHECK(moments.largest == -3);
}

struct SumOfItems {
  int bins;

  KOKKOS_FUNCTION void operator()(int i, winnow::Sink<int>& sink, Index& sum) const {
    sink.add(i % bins, 1);
    sum += i;
  }
};

struct LeastItem {
  KOKKOS_FUNCTION void operator()(int i, winnow::Sink<int>& sink, int& least) const {
    sink.add(0, 1);
    least = least < 7 + i % 1000 ? least : 7 + i % 1000;
  }
};

SPACE_TEST("the result is a variable, a View or a reducer") {
  // On a GPU few items go by atomics, and many through their teams' memory.
  for (const int n : {0, 10, 300'000}) {
    CAPTURE(n);
    const Vector<int, TestType> totals("totals", 10);
    Index sum = -1;
    winnow::scatter_and_reduce(TestType(), n, totals, winnow::Sum{}, SumOfItems{10}, sum);
    CHECK(sum == Index{n} * (n - 1) / 2);

    const auto in_view = scalar<TestType>(Index{-1});
    const auto rejected = scalar<TestType>(-1);
    winnow::scatter_and_reduce("mine", TestType(), n, totals, winnow::Sum{}, SumOfItems{20},
                               in_view, rejected);
    CHECK(value_of(in_view) == sum);
    CHECK(value_of(rejected) == (n == 10 ? 0 : n / 2));
    CHECK(to_vector(totals) == std::vector(10, n == 10 ? 2 : n / 10 + n / 20));

    int least = 0;
    winnow::scatter_and_reduce(TestType(), n, totals, winnow::Sum{}, LeastItem{},
                               Kokkos::Min<int>(least));
    CHECK(least == (n == 0 ? std::numeric_limits<int>::max() : 7));
  }
}

SPACE_TEST("a bad add still leaves the result of the reduction, and a negative count is refused") {
  const Vector<int, TestType> totals("totals", 2);
  Index sum = 0;
  CHECK_THROWS_AS(
      winnow::scatter_and_reduce(TestType(), 4, totals, winnow::Sum{}, SumOfItems{3}, sum),
      std::out_of_range);
  CHECK(sum == 6);
  CHECK_THROWS_AS(
      winnow::scatter_and_reduce(TestType(), -1, totals, winnow::Sum{}, SumOfItems{2}, sum),
      std::invalid_argument);
  const auto both = scalar<TestType>(Index{0});
  CHECK_THROWS_AS(
      winnow::scatter_and_reduce(TestType(), 1, totals, winnow::Sum{}, SumOfItems{2}, both, both),
      std::invalid_argument);
  CHECK(to_vector(totals) == std::vector{2, 1});
}

/// Each team writes 100 numbers to its scratch, and adds them in reverse through nested ranges.
template <class Exec>
struct ThroughScratch {
  using Member = typename Kokkos::TeamPolicy<Exec>::member_type;
  using Numbers = Kokkos::View<int*, typename Exec::scratch_memory_space, Kokkos::MemoryUnmanaged>;

  KOKKOS_FUNCTION void operator()(const Member& team, winnow::Sink<double>& sink,
                                  int& teams) const {
    const Numbers numbers(team.team_scratch(0), 100);
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, 100), [&](int at) { numbers(at) = at; });
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 10), [&](int row) {
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, 10), [&](int column) {
        sink.add(row, column, numbers(99 - 10 * row - column));
      });
    });
    Kokkos::single(Kokkos::PerTeam(team), [&] { ++teams; });
  }
};

SPACE_TEST("a body under a TeamPolicy has nested ranges and scratch") {
  using Body = ThroughScratch<TestType>;
  Kokkos::TeamPolicy<TestType> policy(321, Kokkos::AUTO, 4);
  policy.set_scratch_size(0, Kokkos::PerTeam(Body::Numbers::shmem_size(100)));
  const Matrix<double, TestType> totals("totals", 10, 10);
  int teams = 0;
  winnow::scatter_and_reduce(TestType(), policy, totals, winnow::Sum{}, Body{}, teams);
  std::vector<double> expected(100);
  for (int at = 0; at < 100; ++at) expected[at] = 321 * (99 - at);
  CHECK(to_vector(totals) == expected);
  CHECK(teams == 321);
}

TEST_CASE("profilers see the label") {
  static int labelled = 0;
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
      [](const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
        labelled += label == std::string("my deposit") ? 1 : 0;
      });
  const Vector<int, Device> totals("totals", 2);
  for (const int n : {5, 100'000})
    winnow::scatter("my deposit", Device(), Kokkos::RangePolicy<Device, Once>(0, n), totals,
                    winnow::Sum{}, Tagged{});
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(nullptr);
  CHECK(labelled == 2);
}

/// A class whose kernels read its members, as the pair styles of molecular dynamics do.
template <class Exec>
struct Style {
  winnow::Accumulator<Vector<float, Exec>> sums;
  int bins = 0;

  KOKKOS_FUNCTION void operator()(Index i) const { sums.add(i % bins, 1); }
  void step(Index n) const { Kokkos::parallel_for(Range<Exec>(0, n), *this); }
};

SPACE_TEST("an Accumulator is a member that follows its target") {
  Style<TestType> style;
  CHECK_THROWS_AS(style.sums.finish(TestType()), std::invalid_argument);
  const Vector<float, TestType> first("first", 2);
  style.sums = winnow::Accumulator(TestType(), first);
  style.bins = 3;
  style.step(300);

  // What waits goes to the old target, and its errors to the next finish.
  const Vector<float, TestType> second("second", 3);
  style.sums.rebind(TestType(), second);
  style.step(30);
  const auto rejected = scalar<TestType>(-1);
  style.sums.finish(TestType(), rejected);
  CHECK(to_vector(first) == std::vector<float>(2, 100));
  CHECK(to_vector(second) == std::vector<float>(3, 10));
  CHECK(value_of(rejected) == 100);

  style.bins = 4;
  style.step(4);
  style.sums.rebind(TestType(), first);
  CHECK_THROWS_WITH(style.sums.finish(TestType()),
                    Catch::Matchers::ContainsSubstring("before rebind"));
  style.sums.rebind(TestType(), second);
  style.bins = 3;

  // Values that were never finished leave no trace in the memory of the next.
  style.step(30);
  style.sums = {};
  const auto held = winnow::scratch_bytes();
  for (int step = 0; step < 5; ++step) {
    style.sums.rebind(TestType(), second);
    style.step(3);
    style.sums.finish(TestType());
  }
  CHECK(to_vector(second) == std::vector<float>(3, 16));
  style.sums = {};
  CHECK(winnow::scratch_bytes() == held);
}

}  // namespace test
