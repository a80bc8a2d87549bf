#include "emulated_support.hpp"

#include "exact_support.hpp"

#include <winnow/accumulate.hpp>

#include <span>

namespace test {

/// Whole numbers, whose sums do not depend on their order, and which carry between words.
template <class T>
struct Additions {
  std::vector<int> bins;
  Index slots;
  std::vector<T> values = random_items<T>(std::ssize(bins), -(Index{1} << 35), Index{1} << 35);

  void check(const Vector<T, Host>& totals) const {
    std::vector<T> sums(slots);
    for (std::size_t i = 0; i < bins.size(); ++i) {
      if (bins[i] >= 0) sums[bins[i]] += values[i];
    }
    CHECK(identical(to_vector(totals), sums));
  }

  /// A negative bin must be rejected once.
  Kernels run(const Emulation& emulation = {}) const {
    CAPTURE(bins.size(), slots);
    return emulation.run([&] {
      const Vector<T, Host> totals("totals", slots);
      const auto rejected = scalar<Host>(Index{-1});
      winnow::scatter_add(Host(), to_view<Host>(bins), to_view<Host>(values), totals, rejected);
      check(totals);
      CHECK(value_of(rejected) == std::ranges::count(bins, -1));
    });
  }
};

std::vector<int> random_bins(Index n, Index slots) {
  auto bins = random_items<int>(n, 0, slots - 1);
  bins[7] = bins[n - 1] = -1;
  return bins;
}

Emulation without_spool() {
  Emulation emulation;
  emulation.tuning.accumulate.least_spooled_caches = 1e6;
  return emulation;
}

TEMPLATE_TEST_CASE("sums in a window, in a cache beside one, and in a cache alone", "", Index,
                   double) {
  constexpr Index n = 40'001;
  const auto few = Additions<TestType>{random_bins(n, 3), 3}.run().first("accumulate::in_window");
  CHECK(few.most_atomics_on_a_word < n / 3 / 32);  // each slot has copies
  CHECK(Additions<TestType>{random_bins(n, 5000), 5000}.run().has("accumulate::in_window"));
  for (const Index slots : {15'000, 500'000}) {
    const Additions<TestType> additions{random_bins(n, slots), slots};
    CHECK(additions.run(without_spool()).has("accumulate::through_cache"));
  }
}

TEST_CASE("few items go straight to their bins, and lanes that share one merge") {
  CHECK(Additions<Index>{random_bins(1501, 900), 900}.run().has("accumulate::direct"));
  const auto hot = Additions<double>{random_bins(1501, 3), 900}.run().first("accumulate::direct");
  CHECK(hot.most_atomics_on_a_word < 1501 / 3 / 4);
}

TEST_CASE("lanes that merge keep the order of NaN and of the zeros") {
  const std::vector<double> by_bin[] = {{NAN, 2, 5}, {0.0, -0.0, 1}, {NAN, NAN, NAN}};
  const auto bins = random_items<int>(999, 0, 2);
  std::vector<double> values(bins.size());
  for (std::size_t i = 0; i < bins.size(); ++i) values[i] = by_bin[bins[i]][i % 3];
  std::vector<double> expected(100, 7);
  const Kernels kernels = Emulation{}.run([&] {
    const auto least = to_view<Host>(std::vector<double>(100, 7));
    winnow::scatter_min(Host(), to_view<Host>(bins), to_view<Host>(values), least);
    expected[0] = 2;
    expected[1] = -0.0;
    CHECK(identical(to_vector(least), expected));
  });
  CHECK(kernels.has("accumulate::direct"));
}

TEST_CASE("a team that has many items empties its cache on the way") {
  constexpr Index n = 2 * detail::tuned::items_per_cache_filling + 30'000;
  auto bins = random_bins(n, 500'000);
  const auto draws = random_items<int>(n, 0, 9, 2);
  for (Index i = 0; i < n; ++i) {
    if (draws[i] < 4) bins[i] = static_cast<int>(i / 100'000 * 7777 + draws[i] % 2);
  }
  CHECK(Additions<double>{bins, 500'000}.run(without_spool()).has("accumulate::through_cache"));
}

TEMPLATE_TEST_CASE("runs of one bin are summed before they reach a cell", "", Index, double) {
  auto bins = random_bins(60'001, 300);
  std::ranges::sort(bins);
  const Kernels kernels = Additions<TestType>{bins, 5000}.run();
  CHECK(kernels.first("accumulate::in_window").shared_atomics < std::ssize(bins) / 2);
}

TEST_CASE("hot cells get rows while there are any, and lose nothing") {
  constexpr Index n = 100'001;
  auto bins = random_bins(n, 5000);
  const auto draws = random_items<int>(n, 0, 9, 2);
  for (Index i = 0; i < n; ++i) {
    if (draws[i] < 3) bins[i] = 42;
  }
  const emulator::Launch one = Additions<double>{bins, 5000}.run().first("accumulate::in_window");
  CHECK(one.most_atomics_on_a_word < std::ranges::count(bins, 42) / one.teams / 2);

  // More cells are hot than there are rows.
  CHECK(Additions<double>{random_bins(n, 200), 5000}.run().has("accumulate::in_window"));
}

TEST_CASE("random bins go through the spool in rounds, and those of a stencil on a mesh do not") {
  constexpr Index n = 450'001;
  constexpr Index slots = 400'000;
  Emulation emulation;
  emulation.tuning.accumulate.most_records_per_slot = 1;
  CHECK(Additions<Index>{random_bins(n, slots), slots}.run(emulation).count("accumulate::spool") >
        1);

  // A call that waits launches the spool only if it will be used.
  const auto spools = [&](const std::vector<int>& bins) {
    const Additions<double> additions{bins, slots};
    const Kernels kernels = emulation.run([&] {
      const Vector<double, Host> totals("totals", slots);
      winnow::scatter_add(Host(), to_view<Host>(bins), to_view<Host>(additions.values), totals);
      additions.check(totals);
    });
    CHECK(kernels.has("accumulate::sample"));
    return kernels.has("accumulate::spool");
  };
  auto bins = random_items<int>(n, 0, slots - 1);
  CHECK(spools(bins));
  // One range in four gets all items, so that its lists overflow.
  for (int& bin : bins) bin &= ~(3 << 13);
  CHECK(spools(bins));
  for (int i = 0; i < n; ++i) bins[i] = i / 16 + i % 4 * 100'000;
  CHECK_FALSE(spools(bins));
}

TEST_CASE("teams of which some, all or none pair count each item once") {
  constexpr int slots = 20'000;
  Emulation emulation = without_spool();
  emulation.device = small_gpu(32);
  emulation.device.multiprocessors = 4;
  emulation.tuning.accumulate.least_items_per_paired_slot = 1;
  for (const int pairs : {0, 1, 2}) {
    // Teams pair where the bins lie beyond their window, and then both read the items.
    const Index n = 131'071 + pairs;
    auto bins = random_bins(n, slots);
    for (Index i = n * pairs / 2; i < n; ++i) bins[i] %= 5000;
    Indices expected(slots);
    for (const int bin : bins) {
      if (bin >= 0) ++expected[bin];
    }
    emulation.run([&] {
      Index reads = 0;
      const auto source = winnow::computed(n, [&](Index i) { return ++reads, bins[i]; });
      const Vector<Index, Host> counts("counts", slots);
      const auto rejected = scalar<Host>(Index{-1});
      winnow::bincount(Host(), source, counts, rejected);
      CHECK(identical(to_vector(counts), expected));
      CHECK(value_of(rejected) == 2);
      CHECK(std::lround(2.0 * reads / n) == 2 + pairs);
    });
  }
}

TEST_CASE("counts in a window, and in a cache after a look for full ones") {
  Emulation emulation = without_spool();
  emulation.tuning.accumulate.least_items_to_survey = 0;
  for (const Index slots : {256, 50'000}) {
    const auto bins = random_items<int>(50'001, 0, slots - 1);
    Indices expected(slots);
    for (const int bin : bins) ++expected[bin];
    const Kernels kernels = emulation.run([&] {
      const Vector<Index, Host> counts("counts", slots);
      winnow::bincount(Host(), to_view<Host>(bins), counts);
      CHECK(identical(to_vector(counts), expected));
    });
    CHECK(kernels.has(slots == 256 ? "accumulate::in_window" : "accumulate::find_full"));
  }
}

TEST_CASE("minima by compare-and-exchange") {
  for (const Index slots : {7, 50'000}) {
    const auto bins = random_items<int>(20'001, 0, slots - 1);
    const auto values = random_items<float>(20'001, -1'000'000, -1);
    std::vector<float> expected(slots);
    for (std::size_t i = 0; i < bins.size(); ++i)
      expected[bins[i]] = std::min(expected[bins[i]], values[i]);
    const Kernels kernels = without_spool().run([&] {
      const Vector<float, Host> least("least", slots);
      winnow::scatter_min(Host(), to_view<Host>(bins), to_view<Host>(values), least);
      CHECK(identical(to_vector(least), expected));
    });
    CHECK(kernels.has(slots == 7 ? "accumulate::in_window" : "accumulate::through_cache"));
  }
}

Kernels check_exact(const Emulation& emulation, const std::vector<int>& bins, Index slots,
                    const std::vector<double>& values) {
  const auto expected = serial_exact(bins, values, std::vector<double>(slots));
  return emulation.run([&] {
    const Vector<double, Host> totals("totals", slots);
    winnow::scatter_add(Host(), to_view<Host>(bins), to_view<Host>(values), totals, winnow::exact);
    CHECK(identical(to_vector(totals), expected));
  });
}

TEST_CASE("exact cells carry, borrow and spill") {
  // The values are the largest of their block. All of bin 0 are negative, and of bin 1 positive.
  const auto bins = random_items<int>(100'000, 0, 2);
  auto values = spread_values<double>(100'000, 31, 33);
  for (std::size_t i = 0; i < bins.size(); ++i) {
    if (bins[i] != 2) values[i] = std::copysign(values[i], bins[i] - 0.5);
  }
  Emulation emulation;
  for (const int copies : {1, 32}) {
    emulation.tuning.accumulate.most_copies = copies;
    CHECK(check_exact(emulation, bins, 3, values).has("accumulate::in_window"));
  }
}

TEST_CASE("exact sums of many bins and binades") {
  const auto bins = random_items<int>(20'001, 0, 2999);
  CHECK(check_exact({}, bins, 3000, spread_values<double>(20'001, -200, 200))
            .has("accumulate::through_cache"));
}

TEST_CASE("few items into many bins go through a hash table, and runs are merged on the way") {
  constexpr Index slots = 100'000;
  auto bins = random_items<int>(3001, 0, slots - 1);
  std::fill_n(bins.begin(), 1000, 77);
  for (int i = 1000; i < 2000; ++i) bins[i] %= 50;
  CHECK(check_exact({}, bins, slots, spread_values<double>(3001, -200, 200))
            .has("accumulate::into_table"));

  const auto values = random_items<float>(3001, -1000, 1000);
  std::vector<float> expected(slots);
  for (std::size_t i = 0; i < bins.size(); ++i) expected[bins[i]] += values[i];
  const Kernels kernels = Emulation{}.run([&] {
    const Vector<float, Host> totals("totals", slots);
    winnow::scatter_add(Host(), to_view<Host>(bins), to_view<Host>(values), totals);
    CHECK(identical(to_vector(totals), expected));
  });
  CHECK(kernels.has("accumulate::into_table"));
}

TEST_CASE("bins that take turns get hot rows, and bins at a stride are swizzled") {
  std::vector<int> bins(200'001);
  for (const int period : {3, 4, 6}) {
    for (int i = 0; i < std::ssize(bins); ++i) bins[i] = i % period;
    const emulator::Launch in_turn =
        Additions<double>{bins, 5000}.run().first("accumulate::in_window");
    CHECK(in_turn.most_atomics_on_a_word < std::ssize(bins) / period / in_turn.teams / 2);
  }

  // The windows have copies, a short last row, and a cache beside them.
  for (const Index slots : {1000, 5003, 15'000}) {
    bins = random_bins(40'001, slots);
    for (int& bin : std::span(bins).first(30'000)) bin -= bin % 16;
    CHECK(Additions<double>{bins, slots}.run(without_spool()).passed_barrier_in("team_funnel.hpp"));
  }
}

}  // namespace test
