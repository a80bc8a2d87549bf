#include "support.hpp"

#include <winnow/compact.hpp>

#include <numeric>

namespace test {

struct SerialBuckets {
  Indices offsets;
  Indices indices;

  /// Keys out of range sort last.
  SerialBuckets(std::vector<int> keys, int n_bins) : offsets(n_bins + 2) {
    for (int& key : keys) {
      if (key < 0 || key > n_bins) key = n_bins;
      ++offsets[key + 1];
    }
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    offsets.pop_back();
    indices = serial_best(keys, std::ssize(keys));
  }
};

template <class Exec, class Key = int>
void check_buckets(const std::vector<Key>& keys, int n_bins, Index skipped = 0) {
  CAPTURE(keys.size(), n_bins, skipped);
  const SerialBuckets expected(std::vector<int>(keys.begin(), keys.end()), n_bins);
  const auto buckets = winnow::bucket_by(Exec(), to_subview<Exec>(keys, skipped), n_bins);
  CHECK(identical(to_vector(buckets.offsets), expected.offsets));
  CHECK(identical(to_vector(buckets.indices), expected.indices));
}

SPACE_TEST("bucket_by is a stable sort for any number of buckets") {
  for (const int n_bins : {1, 27, 31, 32, 255, 256, 2047, 2048, 70'000, 5'000'000}) {
    for (const Index n : {0, 1, 4097, 200'003}) {
      check_buckets<TestType>(random_items<int>(n, 0, n_bins - 1), n_bins);
    }
    check_buckets<TestType>(std::vector<int>(10'001, n_bins - 1), n_bins);
  }
  check_buckets<TestType>({}, 0);
}

SPACE_TEST("short buckets of nearly sorted keys, among which one is just too long or not") {
  constexpr int n_bins = 9000;
  for (const int longest : {10, 256, 257, 30'000, 10}) {
    auto keys = random_items<int>(60'000, 0, 2);
    for (Index i = 0; i < std::ssize(keys); ++i) keys[i] += 1 + static_cast<int>(i / 7);
    for (Index i = 0; i < longest; ++i) keys[2 * i] = 0;
    check_buckets<TestType>(keys, n_bins);
  }
}

SPACE_TEST("indices that grow, and the number of keys in buckets") {
  const Vector<int, TestType> offsets("offsets", 3001);
  Vector<int, TestType> indices;
  for (const Index n : {0, 5000, 4000, 300'000}) {
    const auto keys = random_items<int>(n, -1, 2999);
    SerialBuckets expected(keys, 3000);
    const auto view = to_view<TestType>(keys);
    CHECK(winnow::bucket_by(TestType(), view, offsets, winnow::growing(indices),
                            winnow::skip_no_index) == expected.offsets.back());
    CHECK(identical(to_vector<Index>(offsets), expected.offsets));
    Indices found = to_vector<Index>(indices);
    found.resize(n);
    CHECK(identical(found, expected.indices));
    if (n == 300'000) {
      CHECK_THROWS_AS(winnow::bucket_by(TestType(), view, offsets, winnow::growing(indices)),
                      std::out_of_range);
    }
  }
}

SPACE_TEST("a padded table gets the lowest indices of each bucket") {
  using Table = Kokkos::View<int**, typename TestType::memory_space>;
  const TestType exec;
  for (const int n_bins : {27, 3000}) {
    const auto keys = random_items<int>(20'000, -1, n_bins - 1);
    const auto view = to_view<TestType>(keys);
    const SerialBuckets expected(keys, n_bins);
    Indices sizes(n_bins);
    for (int b = 0; b < n_bins; ++b) sizes[b] = expected.offsets[b + 1] - expected.offsets[b];
    const Index most = *std::ranges::max_element(sizes);
    const Vector<int, TestType> lengths("lengths", n_bins);
    const auto check = [&](const Table& table) {
      const auto columns = static_cast<Index>(table.extent(1));
      const Indices found = to_vector<Index>(table);
      Index wrong = 0;
      for (int b = 0; b < n_bins; ++b) {
        for (Index at = 0; at < std::min(sizes[b], columns); ++at)
          wrong += found[b * columns + at] == expected.indices[expected.offsets[b] + at] ? 0 : 1;
      }
      CHECK(wrong == 0);
      CHECK(identical(to_vector<Index>(lengths), sizes));
    };

    Table table("table", n_bins, 5);
    CHECK(winnow::bucket_by(exec, view, table, lengths, winnow::skip_no_index) == most);
    check(table);
    CHECK_THROWS_AS(winnow::bucket_by(exec, view, table, lengths), std::out_of_range);
    CHECK_THROWS_AS(winnow::bucket_by(exec, view, Table("short", 3, 5), lengths),
                    std::invalid_argument);
    using Fixed = Kokkos::View<int[3000][5], typename TestType::memory_space>;
    CHECK_THROWS_AS(winnow::bucket_by(exec, view, Fixed(), lengths), std::invalid_argument);
    Table own_keys("own_keys", 3, 5);
    CHECK_THROWS_AS(winnow::bucket_by(exec, own_keys, winnow::growing(own_keys), lengths),
                    std::invalid_argument);
    CHECK(own_keys.size() == 15);

    const auto longest = scalar<TestType>(77);
    const auto rejected = scalar<TestType>(77);
    fill(table, 0);
    winnow::bucket_by(exec, view, table, lengths, longest, rejected);
    CHECK(value_of(longest) == most);
    CHECK(value_of(rejected) == std::ranges::count(keys, -1));
    check(table);

    table = Table();
    CHECK(winnow::bucket_by(exec, view, winnow::growing(table), lengths, winnow::skip_no_index) ==
          most);
    CHECK(static_cast<Index>(table.extent(1)) >= most);
    check(table);
  }
}

SPACE_TEST("keys of one byte, up to 255, in a subview that starts at any byte") {
  for (Index skipped = 1; skipped < 16; ++skipped) {
    for (const int n_bins : {27, 256})
      check_buckets<TestType>(random_items<std::uint8_t>(5000, 0, n_bins - 1), n_bins, skipped);
  }
  check_buckets<TestType>(std::vector<std::uint8_t>(8, 255), 256);
}

SPACE_TEST("the scratch of bucket_by grows with the keys, and not with the buckets") {
  constexpr Index n = 1'000'000;
  winnow::release_scratch();
  check_buckets<TestType>(random_items<int>(n, 0, 9'999'999), 10'000'000);
  // GPU threads without warps each have counters of their own, in up to 2 bits per key.
  const auto device = winnow::detail::device_info(TestType());
  const Index counters = device.is_cpu() || device.has_warps() ? 0 : n / 4;
  CHECK(static_cast<Index>(winnow::scratch_bytes()) <= 17 * n + counters + (1 << 20));
}

SPACE_TEST("bucket_by with several tiles per team") {
  constexpr int n = 27 * 800'000;
  std::vector<int> keys(n);
  Indices expected(n);
  for (int i = 0; i < n; ++i) {
    keys[i] = i % 27;
    expected[keys[i] * (n / 27) + i / 27] = i;
  }
  CHECK(identical(to_vector(winnow::bucket_by(TestType(), to_view<TestType>(keys), 27).indices),
                  expected));
}

SPACE_TEST("keys out of range are reported, and listed after the last bucket") {
  for (const int n_bins : {0, 31, 255, 100'000}) {
    const auto keys = random_items<int>(50'001, -3, n_bins + 3);
    const auto view = to_view<TestType>(keys);
    const SerialBuckets expected(keys, n_bins);
    CHECK_THROWS_AS(winnow::bucket_by(TestType(), view, n_bins), std::out_of_range);

    const Vector<int, TestType> offsets("offsets", n_bins + 1);
    const Vector<int, TestType> indices("indices", keys.size());
    const auto rejected = scalar<TestType>(77);
    winnow::bucket_by(TestType(), view, offsets, indices, rejected);
    CHECK(identical(to_vector<Index>(offsets), expected.offsets));
    CHECK(identical(to_vector<Index>(indices), expected.indices));
    CHECK(value_of(rejected) == std::ssize(keys) - expected.offsets.back());
  }
  CHECK_THROWS_AS(winnow::bucket_by(TestType(), Vector<int, TestType>(), -1),
                  std::invalid_argument);
}

}  // namespace test
