#include "lists_support.hpp"
#include "quantiles_support.hpp"

#include <winnow/select.hpp>

#include <catch2/matchers/catch_matchers.hpp>

#include <array>
#include <span>

namespace test {

/// Each way, and the one that the plan chooses, with a few fractions and with a full group.
template <class Exec, class S, class T>
void check_quantiles(const S& source, const std::vector<T>& items) {
  Doubles all{0.95, 0.05, 0.5};
  for (const double fraction : even_fractions(16)) all.push_back(fraction);
  const Doubles expected = serial_quantiles(items, all);
  const auto check = [&] {
    Doubles found = winnow::quantiles(Exec(), source, std::span(all).first(3));
    for (const double quantile : winnow::quantiles(Exec(), source, std::span(all).subspan(3)))
      found.push_back(quantile);
    CAPTURE(items.size(), found, expected);
    CHECK(identical(found, expected));
  };
  check();
  for (const Way way : ways) {
    CAPTURE(way);
    const winnow::detail::ScopedTuning forced(going(way, default_tuning<Exec>()));
    check();
  }
}

template <class Exec, class T>
void check_quantiles(const std::vector<T>& items) {
  check_quantiles<Exec>(to_view<Exec>(items), items);
}

template <class Exec>
Doubles quantiles_of(const Doubles& items, const Doubles& fractions) {
  return winnow::quantiles(Exec(), to_view<Exec>(items), fractions);
}

SPACE_TEST("quantiles interpolate as NumPy does, and leave out NaN") {
  const auto items = to_view<TestType, double>({7, nan, 1, 4, -nan, 10, 2});
  CHECK(winnow::quantiles(TestType(), items, {0.5}) == Doubles{4});
  CHECK(winnow::quantiles(TestType(), items, {1, 0}) == Doubles{10, 1});
  CHECK(winnow::quantiles(TestType(), items, std::array{0.875, 0.125, -0.0, 0.875}) ==
        Doubles{8.5, 1.5, 1, 8.5});
  CHECK(winnow::quantiles(TestType(), items, {}).empty());
  // Each is taken from its nearer end. The other end gives another last digit.
  CHECK(quantiles_of<TestType>({0.1, 0.7}, {0.3, 0.7}) == Doubles{0.28, 0.5199999999999999});
}

SPACE_TEST("quantiles of no numbers, of zeros, of infinities and of the largest numbers") {
  constexpr double most = std::numeric_limits<double>::max();
  const Doubles quarters = even_fractions(5);
  const auto gives = [&](const Doubles& items, const Doubles& expected) {
    return identical(quantiles_of<TestType>(items, quarters), expected);
  };
  CHECK(gives({}, Doubles(5, nan)));
  CHECK(gives({nan, -nan}, Doubles(5, nan)));
  CHECK(gives({-0.0, -0.0}, Doubles(5, 0.0)));
  CHECK(gives({inf, inf}, Doubles(5, inf)));
  CHECK(gives({inf, 3, -inf}, {-inf, -inf, 3, inf, inf}));
  CHECK(gives({inf, -inf}, {-inf, nan, nan, nan, inf}));
  CHECK(quantiles_of<TestType>({most, -most}, {0, 0.5, 1}) == Doubles{-most, 0, most});
  for (const auto& items : close_calls()) check_quantiles<TestType>(items);
}

SPACE_TEST("a fraction that is not from 0 to 1 is refused, even without items") {
  CHECK_THROWS_WITH(quantiles_of<TestType>({1}, {0.5, 95}),
                    "winnow::quantiles: fraction 1 is 95, but must be from 0 to 1");
  for (const double bad : Doubles{-1e-300, std::nextafter(1.0, 2.0), nan, -nan, inf})
    CHECK_THROWS_AS(quantiles_of<TestType>({}, {bad}), std::invalid_argument);
}

SPACE_TEST("quantiles of items that are random, sorted, tied or mostly NaN") {
  for (const Index n : {1, 33, 1025, 200'003}) {
    for (const Kind kind : kinds) {
      CAPTURE(kind);
      check_quantiles<TestType>(items_of(kind, n));
    }
  }
  const auto mixed = [](int one_in, float other) {
    auto items = items_of(Kind::random, 200'003);
    for (float& item : items) item = static_cast<int>(item) % one_in == 0 ? item : other;
    return items;
  };
  check_quantiles<TestType>(mixed(2, 0));
  check_quantiles<TestType>(mixed(2, nan));
  check_quantiles<TestType>(mixed(20'000, nan));
  check_quantiles<TestType>(std::vector<float>(200'003, nan));
  check_quantiles<TestType>(random_items<float>(200'003, 0, 40));
}

SPACE_TEST("quantiles of a source that every device brackets") {
  const Index n = winnow::detail::is_cpu<TestType> ? 1'000'003 : 10'000'019;
  auto items = random_items<double>(n, -1'000'000'000, 1'000'000'000);
  for (double& item : items) item = item * item * item;
  check_quantiles<TestType>(items);
}

SPACE_TEST("more quantiles than share a read") {
  const auto items = items_of(Kind::random, 100'003);
  Doubles fractions = even_fractions(101);
  std::reverse(fractions.begin(), fractions.end());
  CHECK(identical(winnow::quantiles(TestType(), to_view<TestType>(items), fractions),
                  serial_quantiles(items, fractions)));
}

SPACE_TEST("quantiles of integers up to the ends of their types") {
  constexpr Index n = 100'003;
  using Limits = std::numeric_limits<Index>;
  auto wide = random_items<Index>(n, Limits::lowest(), Limits::max());
  check_quantiles<TestType>(wide);
  for (Index& item : wide)
    item = item % 3 == 0 ? item : item < 0 ? Limits::lowest() : Limits::max();
  check_quantiles<TestType>(wide);
  const auto narrow = random_items<std::int16_t>(n, -32768, 32767);
  check_quantiles<TestType>(to_subview<TestType>(narrow, 3), narrow);
  check_quantiles<TestType>(random_items<bool>(n, 0, 1));
}

struct Sawtooth {
  KOKKOS_FUNCTION float operator()(Index i) const { return static_cast<float>(i % 4096); }
};

SPACE_TEST("quantiles of a column-major matrix, and of a function with the period of a sample") {
  const auto items = items_of(Kind::random, 2001 * 77);
  check_quantiles<TestType>(to_matrix<TestType, Kokkos::LayoutLeft>(items, 2001, 77), items);
  std::vector<float> teeth(150'001);
  for (Index i = 0; i < std::ssize(teeth); ++i) teeth[i] = Sawtooth{}(i);
  check_quantiles<TestType>(winnow::computed(std::ssize(teeth), Sawtooth{}), teeth);
}

SPACE_TEST("quantiles count past 2^32") {
  if (winnow::detail::is_cpu<TestType>) SKIP("this takes a CPU too long");
  const auto teeth = winnow::computed(Index{3} << 31, Sawtooth{});
  CHECK(winnow::quantiles(TestType(), teeth, {0, 0.5, 0.9, 1}) == Doubles{0, 2047.5, 3686, 4095});
}

}  // namespace test
