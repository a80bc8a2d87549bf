// Counts and exact sums that an integer target cannot hold are reported. Plain sums wrap around.
#include "support.hpp"

#include <winnow/accumulate.hpp>

#include <catch2/matchers/catch_matchers_string.hpp>

namespace test {

/// Each bin is so full that its last item just fits, but for every third bin.
template <class Exec, class T>
void check_full_counts(Index n, Index n_bins) {
  CAPTURE(n, n_bins);
  const auto bins = random_items<int>(n, 0, n_bins - 1);
  std::vector<T> old(n_bins, std::numeric_limits<T>::max());
  std::vector<T> expected = old;
  for (const int bin : bins) --old[bin];
  int overflows = 0;
  for (Index bin = 0; bin < n_bins; bin += 3) {
    if (old[bin] == expected[bin]) continue;
    ++old[bin];
    ++overflows;
    expected[bin] = std::numeric_limits<T>::lowest();
  }
  const auto counts = to_view<Exec>(old);
  const auto rejected = scalar<Exec>(77);
  winnow::bincount(Exec(), to_view<Exec>(bins), counts, rejected);
  CHECK(value_of(rejected) == overflows);
  CHECK(identical(to_vector(counts), expected));
  CHECK_THROWS_AS(winnow::bincount(Exec(), to_view<Exec>(bins), to_view<Exec>(old)),
                  std::overflow_error);
}

SPACE_TEST("counts that wrap around, under each strategy") {
  for (const Index n_bins : {1, 1000, 70'000, 9'000'000}) {
    check_full_counts<TestType, short>(30'000, n_bins);
    check_full_counts<TestType, Index>(3'000'000, n_bins);
  }
  // So many items go through a GPU's spool, after its look for full entries.
  if constexpr (!winnow::detail::is_cpu<TestType>)
    check_full_counts<TestType, Index>(9'000'001, 9'000'000);
  const Vector<short, TestType> counts("counts", 1);
  const Vector<int, TestType> zeros("zeros", 30'000);
  winnow::bincount(TestType(), zeros, counts);
  CHECK_THROWS_WITH(winnow::bincount(TestType(), zeros, counts),
                    "winnow::bincount: the integer type has wrapped around in 1 entry of View "
                    "\"counts\"; all other items arrived");
}

/// The sum of one bin, and the number that is rejected beside one bin that does not exist.
template <class Exec, class T>
std::pair<T, int> exact_total(T old, Indices values) {
  std::vector<int> bins(values.size());
  bins.push_back(1);
  values.push_back(1);
  const auto total = to_view<Exec, T>({old});
  const auto rejected = scalar<Exec>(77);
  winnow::scatter_add(Exec(), to_view<Exec>(bins), to_view<Exec>(values), total, rejected,
                      winnow::exact);
  return {to_vector(total)[0], value_of(rejected) - 1};
}

SPACE_TEST("exact sums of integers that just fit, and that wrap around") {
  constexpr Index most = std::numeric_limits<Index>::max();
  constexpr int least = std::numeric_limits<int>::lowest();
  CHECK(exact_total<TestType>(0, {5'000'000'000}) == std::pair(705'032'704, 1));
  CHECK(exact_total<TestType>(7, {most, most, -most, -most, 2}) == std::pair(9, 0));
  CHECK(exact_total<TestType>(7, {most, most, 2}) == std::pair(7, 1));
  CHECK(exact_total<TestType>(7, {-7}) == std::pair(0, 0));
  CHECK(exact_total<TestType>(-1, {least + 1}) == std::pair(least, 0));
  CHECK(exact_total<TestType>(-2, {least + 1}) == std::pair(-(least + 1), 1));
  constexpr std::uint64_t all_ones = ~std::uint64_t{0};
  CHECK(exact_total<TestType, std::uint64_t>(1, {most, most}) == std::pair(all_ones, 0));
  CHECK(exact_total<TestType, std::uint64_t>(2, {most, most}).second == 1);
  CHECK(exact_total<TestType, std::uint64_t>(1, {-2}) == std::pair(all_ones, 1));

  const Vector<int, TestType> bins("bins", 2);
  const auto values = to_view<TestType, Index>({2'500'000'000, 2'500'000'000});
  const Vector<int, TestType> total("total", 1);
  CHECK_THROWS_AS(winnow::scatter_add(TestType(), bins, values, total, winnow::exact),
                  std::overflow_error);
}

SPACE_TEST("a histogram's entries that wrap around count as NaN, or throw") {
  const TestType exec;
  const auto items = to_view<TestType, float>({0, 0, 1, 5});
  const auto axis = winnow::uniform_bins(2, 0, 2);
  const auto counts = to_view<TestType, std::int8_t>({126, 126});
  const auto outliers = to_view<TestType, std::int8_t>({0, 127, 10});
  winnow::histogram(exec, items, axis, counts, outliers);
  CHECK(to_vector<Index>(counts) == Indices{-128, 127});
  CHECK(to_vector<Index>(outliers) == Indices{0, -128, 12});

  const auto pairs = to_matrix<TestType, Kokkos::LayoutRight, std::int8_t>({0, 0, 0, 127}, 2, 2);
  winnow::histogram2d(exec, items, items, axis, axis, pairs, outliers);
  CHECK(to_vector<Index>(outliers)[2] == 13);

  constexpr Index half = Index{1} << 62;
  const auto weigh = [&](Index second) {
    const auto weights = to_view<TestType, Index>({half, second, 0, 0});
    return to_vector(winnow::histogram(exec, items, axis, weights, winnow::exact).counts)[0];
  };
  CHECK(weigh(half - 1) == half + (half - 1));
  CHECK_THROWS_AS(weigh(half), std::overflow_error);
}

}  // namespace test
