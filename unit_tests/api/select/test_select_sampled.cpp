// kth_smallest, and the selections that are large enough to take their bounds from a sample.
#include "lists_support.hpp"
#include "select_support.hpp"
#include "tuning_support.hpp"

namespace test {

constexpr Index sampled = 2'200'003;

/// A GPU then samples as few items as a CPU does.
template <class Exec>
winnow::detail::ScopedTuning sampling_early() {
  auto tuning = default_tuning<Exec>();
  tuning.select.least_bracketed_caches = 0;
  return winnow::detail::ScopedTuning(tuning);
}

template <class Exec, bool Largest = false, class T>
void check_ranks(const std::vector<T>& items) {
  const Index n = std::ssize(items);
  const auto sampling = sampling_early<Exec>();
  const auto view = to_view<Exec>(items);
  const Indices order = serial_best(items, n, Largest);
  const auto out = scalar<Exec>(T{});
  for (const Index rank : {Index{0}, n / 1000, n / 3, n / 2, n - 1 - n / 100, n - 1}) {
    CAPTURE(n, rank);
    const std::vector<T> twice(2, items[order[rank]]);
    if constexpr (Largest) {
      winnow::kth_largest(Exec(), view, rank, out);
      CHECK(identical({value_of(out), winnow::kth_largest(Exec(), view, rank)}, twice));
    } else {
      winnow::kth_smallest(Exec(), view, rank, out);
      CHECK(identical({value_of(out), winnow::kth_smallest(Exec(), view, rank)}, twice));
    }
  }
}

/// Mostly zeros of both signs, and NaNs of both signs at the end of the order.
std::vector<float> ambiguous_items(Index n) {
  auto items = random_items<float>(n, 0, 5);
  const float kinds[] = {-1, 0.0F, -0.0F, -0.0F, nan, -nan};
  for (float& item : items) item = kinds[static_cast<int>(item)];
  return items;
}

SPACE_TEST("kth_smallest at any rank, bit for bit") {
  for (const Index n : {Index{1}, Index{70'001}, sampled}) {
    check_ranks<TestType>(random_items<float>(n, -1'000'000, 1'000'000));
    check_ranks<TestType>(ambiguous_items(n));
    check_ranks<TestType, true>(random_items<std::int8_t>(n, -128, 127));
  }
  check_ranks<TestType, true>(random_items<double>(sampled, -1000, 1000));
  const Vector<float, TestType> three("three", 3);
  CHECK_THROWS_AS(winnow::kth_smallest(TestType(), three, 3), std::invalid_argument);
  CHECK_THROWS_AS(winnow::kth_smallest(TestType(), three, -1), std::invalid_argument);
}

SPACE_TEST("ties, NaN, signed zeros and the worst number at a rank, in both directions") {
  for (const auto& items : close_calls()) {
    check_ranks<TestType>(items);
    check_ranks<TestType, true>(items);
  }
  check_ranks<TestType, true>(ambiguous_items(70'001));
  check_ranks<TestType, true>(std::vector<std::int8_t>(70'001, -128));
}

SPACE_TEST("kth_smallest on input that is sorted, or nearly all infinite") {
  for (const Kind kind : {Kind::ascending, Kind::descending, Kind::mostly_inf})
    check_ranks<TestType>(items_of(kind, sampled));
}

SPACE_TEST("large k from a sampled bound") {
  constexpr Index k = 200'000;
  const auto check = [&](const std::vector<float>& items) {
    check_selection<TestType>(items, {500, 1025, k});
    const auto sampling = sampling_early<TestType>();
    check_selection<TestType>(items, {k});
  };
  auto items = random_items<float>(sampled, 0, 10'000'000);
  check(items);
  std::sort(items.begin(), items.end(), std::greater<>{});
  check(items);
  check(ambiguous_items(sampled));
  check(std::vector<float>(sampled, nan));
}

SPACE_TEST("a GPU samples plain memory only if it is larger") {
  if constexpr (winnow::detail::is_cpu<TestType>) {
    SKIP("this needs a GPU");
  } else {
    for (const auto& items : {items_of(Kind::random, 17'000'001), ambiguous_items(17'000'001)}) {
      const auto view = to_view<TestType>(items);
      const Indices order = serial_best(items, std::ssize(items));
      for (const Index rank : {0, 5'000'000, 17'000'000})
        CHECK(identical({winnow::kth_smallest(TestType(), view, rank)},
                        gather(items, {order[rank]})));
      CHECK(identical(to_vector(winnow::smallest_k(TestType(), view, 5000).indices),
                      Indices(order.begin(), order.begin() + 5000)));
    }
  }
}

}  // namespace test
