// CPUs never choose the strategies of a GPU team, so this is where CI sees their logic.
#include "exact_support.hpp"

#include <winnow/accumulate.hpp>

namespace test {

namespace detail = winnow::detail;

/// Passes all items through a funnel, in the memory that a GPU team has.
template <class Rule, class ValueAt>
std::vector<typename Rule::Total> funnel_all(const std::vector<int>& bins, Index slots,
                                             const ValueAt& value_at) {
  const auto n = std::ssize(bins);
  const int ranges = slots > 100'000 ? 2 : 0;
  const auto plan = detail::TeamPlanner<Rule>::plan({slots, slots, n, true}, ranges, 200 << 10);
  std::vector<typename Rule::Total> totals(slots);
  const detail::Slots<typename Rule::Total> all{totals.data(), 1, slots};
  // Two ranges, whose lists hold only a part of what reaches them.
  detail::Spool<Rule> spool{ranges, detail::bit_width(slots) - 1, 20'000};
  std::vector<double> spooled(spool.bytes(2) / sizeof(double) + 1);
  spool.place_in(reinterpret_cast<std::byte*>(spooled.data()), ranges);
  const detail::FarTotals<Rule> far{{all, n}, spool};
  std::vector<double> memory(plan.bytes / sizeof(double) + 1);
  const detail::HostTeam team(0, 1);
  detail::TeamFunnel<Rule> funnel(team, {plan.cache_bits == 0, true}, plan, far, 0,
                                  reinterpret_cast<std::byte*>(memory.data()));
  for (Index i = 0; i < n; ++i) {
    funnel.add(true, bins[i], value_at(i));
    if (i % 12'000 == 0) funnel.end_step(team);
    if (i == n / 2) funnel.empty_cache(team);
  }
  funnel.close(team);
  detail::HostTeam::launch(Host(), "unspool", ranges,
                           detail::UnspoolKernel<detail::HostTeam, Rule>{spool, far.common, all});
  return totals;
}

TEST_CASE("window, cache and spool, with each kind of cell") {
  for (const Index slots : {3, 5000, 30'000, 70'000, 500'000}) {
    CAPTURE(slots);
    const auto bins = random_items<int>(100'000, 0, slots - 1);
    const auto values = random_items<Index>(100'000, -(Index{1} << 35), Index{1} << 35);
    Indices sums(slots);
    for (std::size_t i = 0; i < bins.size(); ++i) sums[bins[i]] += values[i];
    using Integers = detail::PlainRule<Index, winnow::Sum>;
    using Reals = detail::PlainRule<double, winnow::Sum>;
    CHECK(identical(funnel_all<Integers>(bins, slots, [&](Index i) { return values[i]; }), sums));
    CHECK(identical(
        funnel_all<Reals>(bins, slots, [&](Index i) { return static_cast<double>(values[i]); }),
        std::vector<double>(sums.begin(), sums.end())));
  }
}

/// A producer of a one for each of its bins.
struct OnePerBin {
  static constexpr bool repeatable = true;
  const int* bins;
  Index count;

  KOKKOS_FUNCTION Index size() const { return count; }

  template <class Shape, class In>
  KOKKOS_FUNCTION void feed(detail::Place place, In& intake) const {
    for (int j = 0; j < Shape::count && Shape::offset(j) < place.available; ++j)
      intake.add(bins[place.first + Shape::offset(j)], 1);
  }
  template <class Shape, class In>
  KOKKOS_FUNCTION void feed_part(detail::Place place, In& intake) const {
    feed<Shape>(place, intake);
  }
};

TEST_CASE("random bins go through the spool, and those of a stencil on a mesh do not") {
  using Rule = detail::PlainRule<Index, winnow::Sum>;
  using Walk = detail::RowWalk<detail::BatchShape<8, 1, 1>>;
  constexpr int slots = 1 << 22;
  constexpr int n = 100'000;
  const auto is_scattered = [&](std::vector<int> bins) {
    Indices expected(slots);
    for (int i = 1; i < n; ++i) ++expected[bins[i]];
    bins[0] = -1;
    const OnePerBin producer{bins.data(), n};
    Indices totals(slots);
    Index strays = 0;
    detail::RunningStrays running{};
    const detail::Destination<Rule> to{
        {slots}, {slots, slots}, 0, {totals.data(), 1, slots}, {detail::IndexSlots(&strays), {}}};
    // Two ranges, whose lists take several rounds.
    detail::TeamLaunches<detail::HostTeam, Host, Rule, OnePerBin, Walk>{Host(), producer, Walk{n},
                                                                        to,     &running, 3}
        .with_spool({2, 21, 4096});
    CHECK(identical(totals, expected));
    CHECK(strays == 1);
    bool found = false;
    detail::HostTeam::launch(
        Host(), "sample", 1,
        detail::IsScatteredKernel<detail::HostTeam, OnePerBin>{producer, {slots}, &found});
    return found;
  };
  auto bins = random_items<int>(n, 0, slots - 1);
  CHECK(is_scattered(bins));
  for (int i = 0; i < n; ++i) bins[i] = i + i % 4 * 1'000'000;
  CHECK_FALSE(is_scattered(bins));
}

TEST_CASE("a tapered walk gives each item once to teams of which some, all or none pair") {
  using Rule = detail::PlainRule<Index, winnow::Sum>;
  using Walk = detail::TaperedWalk<detail::BatchShape<8, 4, 32>>;
  using Kernel = detail::TeamKernel<detail::HostTeam, false, Rule, OnePerBin, Walk>;
  constexpr int teams = 6;
  constexpr Index slots = 5001;
  const auto plan = detail::TeamPlanner<Rule>::plan({slots, slots, 1 << 20, true}, 0, 32 << 10);
  REQUIRE(plan.may_pair);
  for (const Index n : {3072, 3073, 3074, 3075, 3076, 3327}) {
    for (const Index scattered : {Index{0}, n / 4, n / 2, n}) {
      CAPTURE(n, scattered);
      // Teams pair where the bins lie beyond their window.
      auto bins = random_items<int>(n, 0, slots - 1);
      for (Index i = 0; i < n; ++i) {
        if (i % 8 == 5) continue;
        bins[i] = i < scattered ? std::max(bins[i], plan.window) : bins[i] % plan.window;
      }
      bins[7] = bins[n - 1] = -1;
      Indices expected(slots);
      for (const int bin : bins) {
        if (bin >= 0) ++expected[bin];
      }
      const OnePerBin producer{bins.data(), n};
      const detail::Share first = detail::paired_if_scattered(
          detail::HostTeam(0, teams), {0, 0, {0, slots, 1}}, producer, {slots}, plan.window);
      CHECK((first.section.count < slots) == (scattered > 0));

      for (const Index spans : {Index{0}, n / Walk::Shape::span}) {
        Indices totals(slots);
        Index strays = 0;
        detail::RunningStrays running{};
        const detail::Slots<Index> all{totals.data(), 1, slots};
        const detail::Destination<Rule> to{
            {slots}, {slots, slots}, 0, all, {detail::IndexSlots(&strays), {}}};
        detail::launch_with_memory<detail::HostTeam>(
            Host(), "pairs", teams, plan.bytes,
            Kernel{producer, {n, spans}, {0, 1}, to, {{all, n}}, plan, &running});
        CHECK(identical(totals, expected));
        CHECK(strays == 2);
      }
    }
  }
}

TEST_CASE("exact cells carry, borrow and spill") {
  const auto bins = random_items<int>(200'000, 0, 2);
  auto values = spread_values<double>(200'000, 31, 33);
  for (std::size_t i = 0; i < bins.size(); ++i) {
    if (std::abs(values[i]) < 1) values[i] = 1;
    if (bins[i] != 2) values[i] = std::copysign(values[i], bins[i] - 0.5);
  }
  const auto totals = funnel_all<detail::ExactRule>(
      bins, 3, [&](Index i) { return detail::term_of(values[i]).wide; });
  const auto expected = serial_exact(bins, values, std::vector<double>(3));
  for (int bin = 0; bin < 3; ++bin) {
    detail::LongSum sum;
    sum.add(0, totals[bin]);
    CHECK(sum.round<double>() == expected[bin]);
  }
}

TEST_CASE("hot cells get rows while there are any, and lose nothing") {
  constexpr int cells = 500;
  std::vector<double> memory(cells + detail::HotRows::cells +
                             detail::HotRows::bytes / sizeof(double));
  const auto at = [&](int cell) { return reinterpret_cast<std::byte*>(memory.data() + cell); };
  const detail::PlainCells<detail::PlainRule<double, winnow::Sum>> all(
      at(0), cells + detail::HotRows::cells);
  const detail::HotRows rows(at(cells + detail::HotRows::cells), cells);
  const detail::HostTeam team(0, 1);
  rows.clear(team);
  std::vector<double> expected(cells);
  int diverted = 0;
  for (const int cell : random_items<int>(20'000, 0, cells - 1)) {
    const int chosen = rows.choose(cell, cell, cell % 2 == 0, diverted);
    diverted += chosen != cell ? 1 : 0;
    all.add(chosen, cell, [](double) {});
    expected[cell] += cell;
  }
  rows.settle(team, all);
  CHECK(diverted > 2000);
  expected.resize(cells + detail::HotRows::cells);
  CHECK(std::equal(expected.begin(), expected.end(), memory.begin()));
}

}  // namespace test
