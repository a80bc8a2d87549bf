// kth_smallest, and the selections that are large enough to take their bounds from a sample.
#include "lists_support.hpp"
#include "select_support.hpp"

namespace test {

namespace detail = winnow::detail;

/// Enough for a CPU to sample. A GPU takes more, so tests also hand it a plan.
constexpr Index sampled = 2'200'003;

template <class Exec, bool Largest = false, class T>
void check_ranks(const std::vector<T>& items) {
  const Index n = std::ssize(items);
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
    if (const auto plan = detail::plan_bracket<Exec>(n, rank + 1, detail::Goal::value)) {
      constexpr auto best = Largest ? detail::Direction::largest : detail::Direction::smallest;
      fill(out, T{7});
      detail::select_kth<detail::Ordering<T, best>>(Exec(), detail::FlatSource<T>{view.data(), n},
                                                    rank + 1, plan, out.data());
      CHECK(identical({value_of(out)}, gather(items, {order[rank]})));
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
    const Vector<float, TestType> values("values", k);
    const Vector<Index, TestType> indices("indices", k);
    const auto plan = detail::plan_bracket<TestType>(sampled, k, detail::Goal::bound).value();
    detail::with_winners<detail::Direction::smallest>(
        to_view<TestType>(items), detail::slots_of(values), detail::IndexSlots(indices),
        [&](const auto& winners) { detail::select_by_radix(TestType(), winners, k, plan); });
    CHECK(identical(to_vector(indices), serial_best(items, k)));
  };
  auto items = random_items<float>(sampled, 0, 10'000'000);
  check(items);
  std::sort(items.begin(), items.end(), std::greater<>{});
  check(items);
  check(ambiguous_items(sampled));
  check(std::vector<float>(sampled, nan));
}

using Order = detail::Ordering<float, detail::Direction::smallest>;

TEMPLATE_TEST_CASE("quick keys pass the same limits as keys", "", Order,
                   (detail::Ordering<double, detail::Direction::largest>)) {
  using Limits = std::numeric_limits<typename TestType::Value>;
  std::vector<typename TestType::Value> items{0,   Limits::denorm_min(),   1, Limits::max(), inf,
                                              nan, Limits::signaling_NaN()};
  for (const auto item : std::vector(items)) items.push_back(-item);
  for (const auto bound : items) {
    const auto key = TestType::key(bound);
    for (const auto last : {std::max(key - 1, TestType::best_key), key, key + 1}) {
      for (const auto item : items) {
        CHECK((TestType::quick_key(item) <= TestType::quick_limit(last)) ==
              (TestType::key(item) <= last));
      }
    }
  }
}

template <detail::Goal For, class Exec>
bool bracket_holds(const Vector<float, Exec>& view, Index k) {
  const detail::Bracket<Order, For, Exec> bracket(
      Exec(), detail::FlatSource<float>{view.data(), sampled}, k,
      detail::plan_bracket<Exec>(sampled, k, For).value());
  return value_of(Scalar<const Index, Exec>(bracket.in_source().decided)) == 0;
}

SPACE_TEST("a GPU samples plain memory only if it is larger") {
  if constexpr (detail::is_cpu<TestType>) {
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

SPACE_TEST("ordinary input never needs the fallback") {
  for (const Index distinct : {1, 16, 10'000'000}) {
    const auto view = to_view<TestType>(random_items<float>(sampled, 1, distinct));
    CHECK(bracket_holds<detail::Goal::bound, TestType>(view, 2000));
    CHECK(bracket_holds<detail::Goal::value, TestType>(view, sampled / 2));
  }
}

SPACE_TEST("a bracket that misses or overflows falls back to the whole source") {
  constexpr Index k = 5000;
  const auto items = random_items<float>(400 * 500, 0, 50'000);
  const auto expected = serial_best(items, k);
  const auto matrix = to_matrix<TestType, Kokkos::LayoutLeft>(items, 400, 500);
  // The k-th best is near rank 156 of the sample. Only the first plan holds it and has room.
  for (const detail::BracketPlan plan : std::vector<detail::BracketPlan>{
           {5, 50, 400, 100'000}, {5, 1, 20, 100'000}, {5, 50, 400, 100}, {5, 900, 0, 200'000}}) {
    const Vector<float, TestType> values("values", k);
    const Vector<Index, TestType> indices("indices", k);
    const auto kth = scalar<TestType>(-1.0F);
    auto from_the_best = plan;
    from_the_best.low_rank = 0;
    detail::with_winners<detail::Direction::smallest>(
        matrix, detail::slots_of(values), detail::IndexSlots(indices), [&](const auto& winners) {
          detail::select_by_radix(TestType(), winners, k, from_the_best);
          detail::select_kth<Order>(TestType(), winners.items, k, plan, kth.data());
        });
    CHECK(identical(to_vector(indices), expected));
    CHECK(value_of(kth) == items[expected.back()]);
  }
}

// CPUs never choose this strategy, so this is also where CI sees its logic.
SPACE_TEST("one team sieves a bracket's survivors, or else the winners of pieces") {
  constexpr Index k = 700;
  const auto items = random_items<float>(300'001, 0, 50'000);
  using Plan = std::optional<detail::BracketPlan>;
  // The k-th best is near rank 22 of the sample. The last two plans miss and overflow.
  for (const Plan& plan :
       {Plan{}, Plan{{5, 0, 100, 9000}}, Plan{{5, 0, 1, 9000}}, Plan{{5, 0, 5000, 1}}}) {
    const Vector<float, TestType> values("values", k);
    const Vector<Index, TestType> indices("indices", k);
    detail::with_winners<detail::Direction::smallest>(
        to_view<TestType>(items), detail::slots_of(values), detail::IndexSlots(indices),
        [&](const auto& winners) { detail::select_by_sieve(TestType(), winners, k, plan); });
    CHECK(identical(to_vector(indices), serial_best(items, k)));
  }
}

// CPUs never choose this strategy either.
SPACE_TEST("winners find their places by counting their betters") {
  for (const Index k : {1, 16, 1001}) {
    const auto items = random_items<float>(k, 1, 300);
    const auto source = to_view<TestType>(items);
    std::vector<Order::Key> keys(k);
    for (Index i = 0; i < k; ++i) keys[i] = Order::key(items[i]);
    Indices numbers(k);
    std::iota(numbers.begin(), numbers.end(), 0);
    const auto listed_keys = to_view<TestType>(keys);
    const auto listed_indices = to_view<TestType>(numbers);
    const Vector<float, TestType> values("values", k);
    const Vector<Index, TestType> indices("indices", k);
    detail::with_winners<detail::Direction::smallest>(
        source, detail::slots_of(values), detail::IndexSlots(indices), [&](const auto& winners) {
          detail::store_ranked(TestType(), winners, {listed_keys.data(), listed_indices.data()}, k);
        });
    CHECK(identical(to_vector(indices), serial_best(items, k)));
  }
}

}  // namespace test
