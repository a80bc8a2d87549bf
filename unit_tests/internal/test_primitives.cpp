// Properties of the primitives that no result of a call would show, or not alone.
#include "exact_support.hpp"

#include <winnow/winnow.hpp>

#include <functional>

namespace test {

namespace detail = winnow::detail;

TEMPLATE_TEST_CASE("quick keys pass the same limits as keys", "",
                   (detail::Ordering<float, winnow::Direction::smallest>),
                   (detail::Ordering<double, winnow::Direction::largest>)) {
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

// A failure to spread only costs time, so no result would show it.
TEST_CASE("keys of the usual distributions are spread, and a crowd of ties is not") {
  using Order = detail::Ordering<double, winnow::Direction::smallest>;
  using Entry = detail::ListEntry<Order::Key>;
  constexpr int size = 3000;
  const auto spreads = [](auto distribution) {
    std::mt19937 generator(7);
    std::vector<Entry> entries(detail::buffer_entries(size));
    for (std::uint32_t at = 0; at < size; ++at)
      entries[at] = {at, Order::key(distribution(generator))};
    const std::vector<Entry> before(entries.begin(), entries.begin() + size);
    const bool spread = detail::sort_by_spreading(detail::HostTeam(0, 1), entries.data(), size,
                                                  static_cast<int>(entries.size()));
    CHECK(std::is_sorted(entries.begin(), entries.begin() + size, std::mem_fn(&Entry::beats)) ==
          spread);
    CHECK(std::all_of(entries.begin(), entries.begin() + size,
                      [&](const Entry& entry) { return before[entry.index].key == entry.key; }));
    return spread;
  };
  CHECK(spreads(std::uniform_real_distribution<>(0, 1)));
  CHECK(spreads(std::normal_distribution<>(0, 1)));
  CHECK(spreads(std::normal_distribution<>(1000, 1)));
  CHECK(spreads(std::lognormal_distribution<>(0, 20)));
  CHECK_FALSE(spreads(std::poisson_distribution<>(3)));
}

struct CountWrap {
  int* wraps;
  KOKKOS_FUNCTION void operator()(bool is_negative) const { *wraps += is_negative ? -1 : 1; }
};

TEST_CASE("a cell of words reports each wrap, whatever carries into its top word") {
  using Wider = __int128_t;
  constexpr Index most = std::numeric_limits<Index>::max();
  const Indices values{0, 1, -1, Index{1} << 32, most, most - 5, -most, -most - 1};
  for (const Index first : values) {
    for (const Index second : values) {
      std::uint32_t words[2]{};
      const detail::CarryCells<detail::FixedRule> cells(reinterpret_cast<std::byte*>(words), 1);
      int wraps = 0;
      const CountWrap wrapped{&wraps};
      for (const Index value : {first, second}) cells.add(0, value, wrapped);
      const Wider sum = (Wider{1} << 64) * wraps + cells.take(0);
      CAPTURE(first, second);
      CHECK((sum == Wider{first} + second));
    }
  }
}

// No GPU that runs these tests has warps this wide, so no result would show an overflow.
TEST_CASE("the widest warp combines its largest exact partials without wrapping around") {
  using Rule = detail::ExactRule;
  const double largest_of_block = std::nextafter(0x1p33, 0);
  for (const double value : {largest_of_block, -largest_of_block}) {
    // Values of falling size bring a partial close to the last one that can grow.
    detail::Wide partial = Rule::identity();
    for (int halvings = 0; halvings < detail::Blocks::binades; ++halvings) {
      const detail::Wide step = detail::term_of(std::ldexp(value, -halvings)).wide;
      while (Rule::can_grow(Rule::combine(partial, step))) partial = Rule::combine(partial, step);
    }
    partial = Rule::combine(partial, detail::term_of(value).wide);
    detail::Wide sum = Rule::identity();
    for (int lane = 0; lane < detail::most_lanes; ++lane) {
      sum = Rule::combine(sum, partial);
      CHECK((static_cast<std::int64_t>(sum.high) < 0) == (value < 0));
    }
  }
}

struct AddPartTo {
  detail::LongSum* sum;
  KOKKOS_FUNCTION void operator()(int part, Index amount) const { sum->add_part(part, amount); }
};

TEST_CASE("unrounded sums merge in any grouping") {
  const auto values = spread_values<double>(3000, -1074, 1000);
  ReferenceSum expected;
  detail::LongSum parts[3];
  for (const double value : values) {
    expected.add(value);
    parts[std::abs(value) < 1 ? 1 : 2].add(value);
  }
  for (const int other : {2, 1}) parts[other].for_each_part(AddPartTo{parts});
  CHECK(parts[0].round<double>() == expected.rounded<double>());
}

}  // namespace test
