#include "support.hpp"

#include <winnow/winnow.hpp>

#include <numeric>

namespace test {

SPACE_TEST("bucket_by lists the keys of no_index after the last bucket, and bad ones after those") {
  // With the bucket of the skipped keys, some of these counts need one more bit.
  for (const Index buckets : {0, 27, 254, 255, 2047, 70'000}) {
    CAPTURE(buckets);
    auto keys = random_items<int>(30'001, -buckets - 1, buckets - 1);
    for (int& key : keys) key = std::max(key, -1);
    const auto places = [&] {
      std::vector<Index> place;
      place.reserve(keys.size());
      for (const int key : keys) place.push_back(key >= 0 ? key : buckets - 1 - key);
      return place;
    };
    const auto lists =
        winnow::bucket_by(TestType(), to_view<TestType>(keys), buckets, winnow::skip_no_index);
    Indices offsets(buckets + 1);
    for (const int key : keys) {
      if (key >= 0) ++offsets[key + 1];
    }
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    CHECK(identical(to_vector(lists.offsets), offsets));
    CHECK(identical(to_vector(lists.indices), serial_best(places(), 30'001)));

    keys[9] = keys[20'000] = -2;
    const auto view = to_view<TestType>(keys);
    const auto rejected = scalar<TestType>(Index{77});
    winnow::bucket_by(TestType(), view, lists.offsets, lists.indices, rejected,
                      winnow::skip_no_index);
    CHECK(value_of(rejected) == 2);
    CHECK(identical(to_vector(lists.indices), serial_best(places(), 30'001)));
    CHECK_THROWS_AS(winnow::bucket_by(TestType(), view, buckets, winnow::skip_no_index),
                    std::out_of_range);
  }
}

SPACE_TEST("sums, counts and bests leave out the bins of no_index, and only those") {
  const TestType exec;
  const auto bins = to_view<TestType>(std::vector<int>{1, -1, 0, -1, 1});
  const auto values = to_view<TestType>(std::vector<double>{1, -2, 4, 8, 16});
  const Vector<double, TestType> totals("totals", 2);
  winnow::scatter_add(exec, bins, values, totals, winnow::skip_no_index);
  CHECK(to_vector(totals) == std::vector<double>{4, 17});
  winnow::scatter_add(exec, bins, values, totals, winnow::exact, winnow::skip_no_index);
  CHECK(to_vector(totals) == std::vector<double>{8, 34});
  CHECK(to_vector(winnow::bincount(exec, bins, 2, winnow::skip_no_index)) == Indices{1, 2});
  CHECK(to_vector(winnow::scatter_argmin(exec, bins, values, 2, winnow::skip_no_index).indices) ==
        Indices{2, 0});
  CHECK_THROWS_AS(winnow::bincount(exec, bins, 1, winnow::skip_no_index), std::out_of_range);

  const auto rejected = scalar<TestType>(77);
  const auto rows = to_matrix<TestType, Kokkos::LayoutRight>(std::vector<double>(10, 1), 5, 2);
  const Matrix<double, TestType, Kokkos::LayoutRight> one_row("totals", 1, 2);
  winnow::scatter_add(exec, bins, rows, one_row, rejected, winnow::skip_no_index);
  CHECK(to_vector(one_row) == std::vector<double>{1, 1});
  CHECK(value_of(rejected) == 2);
}

}  // namespace test
