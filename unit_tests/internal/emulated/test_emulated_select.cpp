#include "emulated_support.hpp"

#include "lists_support.hpp"

#include <winnow/select.hpp>

namespace test {

Kernels check_smallest(const Emulation& emulation, Kind kind, Index n, Index k) {
  CAPTURE(kind, n, k);
  const auto items = items_of(kind, n);
  const Indices expected = serial_best(items, k);
  return emulation.run([&] {
    const auto best = winnow::smallest_k(Host(), to_view<Host>(items), k);
    CHECK(identical(to_vector(best.indices), expected));
    CHECK(identical(to_vector(best.values), gather(items, expected)));
  });
}

/// Takes a sample of any source. Without a margin, its bracket misses about every other time.
Emulation bracketing(bool has_margin = true) {
  Emulation emulation;
  detail::SelectTuning& tuning = emulation.tuning.select;
  tuning.least_bracketed_items = tuning.most_items_in_pieces = 0;
  tuning.least_bracketed_caches = 0;
  tuning.least_stride_bits = 4;
  if (!has_margin) tuning.deviations = tuning.least_margin = 0;
  return emulation;
}

TEST_CASE("a tournament of one team, and of many") {
  for (const Kind kind : {Kind::random, Kind::descending, Kind::zeros_and_nans}) {
    CHECK(check_smallest({}, kind, 3001, 10).first("select::tournament").teams == 1);
    for (const Index k : {1, 2, detail::tuned::most_in_tournament})
      CHECK(check_smallest({}, kind, 70'001, k).first("select::tournament").teams > 1);
  }
}

TEST_CASE("a sieve of the whole source, and of its pieces") {
  for (const Kind kind : {Kind::random, Kind::descending, Kind::two_values}) {
    CHECK(check_smallest({}, kind, 9001, 700).count("select::team_tasks") == 1);
    CHECK(check_smallest({}, kind, 40'001, 100).count("select::team_tasks") == 2);
  }
}

TEST_CASE("a sieve with a bracket") {
  for (const bool has_margin : {true, false}) {
    const Kernels kernels = check_smallest(bracketing(has_margin), Kind::random, 100'001, 150);
    CHECK(kernels.has("select::decide"));
    CHECK(kernels.has("select::team_tasks"));
  }
}

TEST_CASE("a radix search whose winners are ranked by counting, or sorted") {
  for (const Kind kind : {Kind::random, Kind::zeros_and_nans})
    CHECK(check_smallest({}, kind, 40'001, 1100).has("select::rank"));
  Emulation sorting;
  sorting.tuning.select.most_ranked_by_counting = 0;
  CHECK(check_smallest(sorting, Kind::random, 20'001, 3000).has("partition::move"));
}

TEST_CASE("a radix search with a bracket") {
  for (const bool has_margin : {true, false}) {
    const Kernels kernels = check_smallest(bracketing(has_margin), Kind::random, 100'001, 1100);
    CHECK(kernels.has("select::decide"));
    CHECK(kernels.has("select::rank"));
  }
}

TEST_CASE("the k-th smallest, with and without a bracket") {
  constexpr Index n = 120'001;
  const auto items = items_of(Kind::random, n);
  const float median = items[serial_best(items, n)[n / 2]];
  const auto check = [&] {
    CHECK(winnow::kth_smallest(Host(), to_view<Host>(items), n / 2) == median);
  };
  CHECK_FALSE(Emulation().run(check).has("select::decide"));
  for (const bool has_margin : {true, false})
    CHECK(bracketing(has_margin).run(check).has("select::decide"));
}

}  // namespace test
