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
