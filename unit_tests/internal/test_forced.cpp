// Ways through a selection that ordinary input seldom takes, forced through the plan.
#include "rows_support.hpp"
#include "tuning_support.hpp"

#include <winnow/accumulate.hpp>

namespace test {

namespace detail = winnow::detail;

using FloatOrder = detail::Ordering<float, winnow::Direction::smallest>;

template <detail::Goal For, class Exec>
bool bracket_has_winners(const Vector<float, Exec>& view, Index k) {
  auto tuning = default_tuning<Exec>();
  tuning.select.least_bracketed_caches = 0;
  const detail::ScopedTuning sampling_early(tuning);
  const detail::FlatSource<float> items{view.data(), static_cast<Index>(view.size())};
  const detail::Bracket<FloatOrder, For, Exec> bracket(
      Exec(), items, k, detail::plan_selection(Exec(), items, k, For).bracket.value());
  return value_of(Scalar<const Index, Exec>(bracket.in_source().decided)) == 0;
}

// A miss only costs time, so no result would show it.
SPACE_TEST("ordinary input never needs a bracket's fallback") {
  constexpr Index n = 2'200'003;
  for (const Index distinct : {1, 16, 10'000'000}) {
    const auto view = to_view<TestType>(random_items<float>(n, 1, distinct));
    CHECK(bracket_has_winners<detail::Goal::bound, TestType>(view, 2000));
    CHECK(bracket_has_winners<detail::Goal::value, TestType>(view, n / 2));
  }
}

/// The winners under the source's own plan, with another bracket.
template <class Exec, class Source>
Indices winners_within(const Source& source, Index k, const detail::BracketPlan& bracket,
                       detail::SelectStrategy expected) {
  const Vector<float, Exec> values("values", k);
  const Vector<Index, Exec> indices("indices", k);
  detail::with_winners<winnow::Direction::smallest>(
      Exec(), source, detail::array_of(values), detail::IndexArray(indices),
      [&](const auto& winners) {
        auto plan = detail::plan_selection(Exec(), winners.items, k);
        REQUIRE(plan.strategy == expected);
        plan.bracket = bracket;
        plan.bracket->capacity = std::max(bracket.capacity, plan.pieces == 1 ? 0 : plan.pieces * k);
        detail::select_winners(Exec(), winners, k, plan);
      });
  return to_vector(indices);
}

SPACE_TEST("a bracket that misses or overflows falls back to the whole source") {
  constexpr Index k = 5000;
  const auto items = random_items<float>(400 * 500, 0, 50'000);
  const auto expected = serial_best(items, k);
  const auto matrix = to_matrix<TestType, Kokkos::LayoutLeft>(items, 400, 500);
  // The k-th best is near rank 156 of the sample. Only the first bracket has it, and has room.
  for (detail::BracketPlan bracket : std::vector<detail::BracketPlan>{
           {5, 50, 400, 100'000}, {5, 1, 20, 100'000}, {5, 50, 400, 100}, {5, 900, 0, 200'000}}) {
    const auto kth = scalar<TestType>(-1.0F);
    detail::with_items(matrix, [&](const auto& source) {
      detail::select_kth<FloatOrder>(TestType(), source, k, bracket, kth.data());
    });
    CHECK(value_of(kth) == items[expected.back()]);
    bracket.low_rank = 0;
    CHECK(identical(winners_within<TestType>(matrix, k, bracket, detail::SelectStrategy::radix),
                    expected));
  }
}

SPACE_TEST("one team sieves a bracket's survivors, or else the winners of pieces") {
  if constexpr (detail::is_cpu<TestType>) {
    SKIP("only a GPU sieves a whole source");
  } else {
    constexpr Index k = 150;
    const auto items = random_items<float>(300'001, 0, 50'000);
    // The k-th best is near rank 5 of the sample. The last two brackets miss and overflow.
    for (const detail::BracketPlan bracket :
         std::vector<detail::BracketPlan>{{5, 0, 100, 9000}, {2, 0, 1, 9000}, {5, 0, 5000, 1}}) {
      CHECK(identical(winners_within<TestType>(to_view<TestType>(items), k, bracket,
                                               detail::SelectStrategy::sieve),
                      serial_best(items, k)));
    }
  }
}

SPACE_TEST("winners that outgrow a team's memory, in rounds and in large buffers") {
  constexpr Index rows = 2;
  constexpr Index columns = 50'001;
  constexpr Index k = 40'000;
  auto tuning = default_tuning<TestType>();
  tuning.lists.winners_worth_launches = columns;
  for (const bool in_rounds : {false, true}) {
    tuning.lists.reread_by_large_team = tuning.lists.reread_by_small_team = in_rounds ? 100 : 0;
    const detail::ScopedTuning forced(tuning);
    const auto plan = detail::plan_tasks<detail::FlatSource<float>>(
        TestType(), detail::Rows{rows, columns, k}.load());
    REQUIRE(plan.room < detail::buffer_entries(k));
    REQUIRE((plan.large_buffer_entries == 0) == in_rounds);
    for (const Kind kind : kinds) {
      CAPTURE(kind, in_rounds);
      const auto items = items_of(kind, rows * columns);
      const auto best = winnow::smallest_k_per_row(
          TestType(), to_matrix<TestType, Kokkos::LayoutRight>(items, rows, columns), k);
      check_winners(items, columns, best.values, best.indices);
    }
  }
}

SPACE_TEST("without a hash table, totals that outgrow the scratch are summed section by section") {
  auto tuning = default_tuning<TestType>();
  tuning.accumulate.least_spared_bytes_per_item = Index{1} << 40;
  const detail::ScopedTuning forced(tuning);
  constexpr int count = 7'000'000;
  auto bins = random_items<int>(50'000, 0, count - 1);
  std::vector<float> expected(count);
  bins[3] = count;
  for (const int bin : bins) {
    if (bin < count) expected[bin] += 2 * static_cast<float>(bin % 1000);
  }
  std::vector<float> values;
  values.reserve(bins.size());
  for (const int bin : bins) values.push_back(static_cast<float>(bin % 1000));
  const Vector<float, TestType> totals("totals", count);
  const auto rejected = scalar<TestType>(77);
  const auto add = [&](auto... mode) {
    winnow::scatter_add(TestType(), to_view<TestType>(bins), to_view<TestType>(values), totals,
                        rejected, mode...);
    CHECK(value_of(rejected) == 1);
  };
  add();
  add(winnow::exact);
  CHECK(identical(to_vector(totals), expected));
}

}  // namespace test
