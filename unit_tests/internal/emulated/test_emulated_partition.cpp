#include "emulated_support.hpp"

#include <winnow/compact.hpp>

#include <numeric>

namespace test {

Kernels check_sort(const Emulation& emulation, const std::vector<int>& keys, int buckets) {
  const Index n = std::ssize(keys);
  CAPTURE(n, buckets);
  const Indices indices = serial_best(keys, n);
  Indices offsets(buckets + 1);
  for (const int key : keys) ++offsets[key + 1];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return emulation.run([&] {
    const auto sorted = winnow::bucket_by(Host(), to_view<Host>(keys), buckets);
    CHECK(identical(to_vector(sorted.offsets), offsets));
    CHECK(identical(to_vector(sorted.indices), indices));
  });
}

/// Teams are so few that each takes several tiles.
Kernels check_partition(Index n, int buckets, Index shared_kib) {
  Emulation emulation{small_gpu(shared_kib)};
  emulation.tuning.partition.runs_per_team = 1;
  emulation.tuning.partition.counts_buckets = false;
  return check_sort(emulation, random_items<int>(n, 0, buckets - 1), buckets);
}

TEST_CASE("short buckets by tickets, and by digits in one launch if one is too long") {
  for (const auto& [longest, buckets] : {std::pair{257, 3000}, {256, 3000}, {257, 66'000}}) {
    auto keys = random_items<int>(buckets / 2 + 8001, 1, 3);
    for (Index i = 0; i < std::ssize(keys); ++i) keys[i] += static_cast<int>(i / 4);
    for (Index i = 0; i < longest; ++i) keys[i / 50 * 1500 + i % 50] = 0;
    Emulation emulation;
    emulation.tuning.partition.cached_bytes_per_ticket = 0;
    const Kernels kernels = check_sort(emulation, keys, buckets);
    CHECK(kernels.has("bucket_by::tickets"));
    CHECK(kernels.passed_barrier_in("phases.hpp") == (longest > 256));
  }
}

TEST_CASE("tickets give way to digits if the keys outgrow the cache and are scattered") {
  auto keys = random_items<int>(30'001, 0, 19'999);
  CHECK(check_sort({}, keys, 20'000).passed_barrier_in("phases.hpp"));
  std::sort(keys.begin(), keys.end() - 3000);
  const Kernels nearly_sorted = check_sort({}, keys, 20'000);
  CHECK(nearly_sorted.has("bucket_by::tickets"));
  CHECK_FALSE(nearly_sorted.passed_barrier_in("phases.hpp"));
}

TEST_CASE("a padded table by tickets, and by digits if a bucket outgrows its row") {
  constexpr int buckets = 700;
  auto keys = random_items<int>(5001, -2, buckets - 1);
  std::fill_n(keys.begin() + 1000, 30, 5);
  std::vector<std::vector<int>> lists(buckets);
  for (int i = 0; i < std::ssize(keys); ++i) {
    if (keys[i] >= 0) lists[keys[i]].push_back(i);
  }
  for (const Index columns : {std::ssize(lists[5]), Index{10}}) {
    std::vector<int> expected(buckets * columns);
    std::vector<int> sizes(buckets);
    for (int bucket = 0; bucket < buckets; ++bucket) {
      sizes[bucket] = static_cast<int>(lists[bucket].size());
      std::copy_n(lists[bucket].begin(), std::min<Index>(sizes[bucket], columns),
                  expected.begin() + bucket * columns);
    }
    const Kernels kernels = Emulation{}.run([&] {
      const Matrix<int, Host, Kokkos::LayoutLeft> table("table", buckets, columns);
      const Vector<int, Host> lengths("lengths", buckets);
      const auto longest = scalar<Host>(-1);
      const auto rejected = scalar<Host>(-1);
      winnow::bucket_by(Host(), to_view<Host>(keys), table, lengths, longest, rejected,
                        winnow::skip_no_index);
      CHECK(identical(to_vector(table), expected));
      CHECK(identical(to_vector(lengths), sizes));
      CHECK(value_of(longest) == sizes[5]);
      CHECK(value_of(rejected) == std::ranges::count(keys, -2));
    });
    CHECK(kernels.has("bucket_by::order_rows"));
    CHECK(kernels.passed_barrier_in("phases.hpp") == (columns == 10));
  }
}

TEST_CASE("a partition by teams, of one digit") {
  for (const auto& [n, buckets] : {std::pair{40'001, 27}, {10'001, 32}, {10'001, 255}}) {
    CHECK(check_partition(n, buckets, 96).count("partition::move") == 1);
  }
}

TEST_CASE("a partition by teams, of several digits") {
  const Kernels kernels = check_partition(17'001, 70'000, 96);
  CHECK(kernels.count("partition::move") == 3);
  CHECK(kernels.first("partition::move").team_size == detail::tuned::wide_partition_team.size);
}

TEST_CASE("a partition by small teams, where shared memory is short") {
  CHECK(check_partition(17'001, 256, 64).first("partition::move").team_size ==
        detail::tuned::small_partition_team.size);
}

}  // namespace test
