#include "exact_real.hpp"
#include "support.hpp"

#include <winnow/compact.hpp>

#include <cmath>

namespace test {
namespace {

/// The values of T at and next to each place where a conversion could go wrong.
template <class T>
std::vector<T> awkward_values() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values{Limits::lowest(), Limits::max()};
  for (const ExactReal centre :
       {0.0L, 0.1L, 2.5L, 127.0L, 255.0L, 0x1p24L, 0x1p31L, 0x1p32L, 0x1p53L, 0x1p63L, 0x1p64L}) {
    for (const ExactReal value : {centre - 1, centre, centre + 1, -centre, -centre - 1}) {
      if (in_range_of<T>(value)) values.push_back(static_cast<T>(value));
    }
  }
  if constexpr (std::is_floating_point_v<T>) {
    values.insert(values.end(), {inf, -inf, nan, Limits::denorm_min(), -Limits::denorm_min()});
  }
  return values;
}

template <class T, class Limit>
int count_mistakes() {
  int mistakes = 0;
  for (const Limit limit : awkward_values<Limit>()) {
    for (const T value : awkward_values<T>()) {
      const auto expect = [&](const auto& predicate, bool expected) {
        mistakes += predicate(value) != expected;
        mistakes += winnow::detail::bind_to<T>(predicate)(value) != expected;
        if constexpr (sizeof(T) == 1) {
          const std::uint32_t among_others =
              0xFF0080U | std::uint32_t{static_cast<std::uint8_t>(value)} << 8U;
          const auto results = test_packed(winnow::detail::bind_to<T>(predicate), among_others);
          mistakes += (winnow::detail::append_top_bits(0, results) & 2U) != (expected ? 2U : 0U);
        }
      };
      const auto exact = static_cast<ExactReal>(value);
      const auto exact_limit = static_cast<ExactReal>(limit);
      expect(winnow::greater_than(limit), exact > exact_limit);
      expect(winnow::at_least(limit), exact >= exact_limit);
      expect(winnow::less_than(limit), exact < exact_limit);
      expect(winnow::at_most(limit), exact <= exact_limit);
      expect(winnow::between(-1, limit), exact >= -1 && exact <= exact_limit);
    }
  }
  return mistakes;
}

}  // namespace

TEMPLATE_TEST_CASE("thresholds compare by mathematical value", "", bool, std::int8_t, std::uint8_t,
                   std::uint16_t, unsigned, std::int64_t, std::uint64_t, float, double) {
  CHECK(count_mistakes<TestType, int>() == 0);
  CHECK(count_mistakes<TestType, std::int64_t>() == 0);
  CHECK(count_mistakes<TestType, std::uint64_t>() == 0);
  CHECK(count_mistakes<TestType, float>() == 0);
  CHECK(count_mistakes<TestType, double>() == 0);
}

SPACE_TEST("thresholds in kernels") {
  const TestType exec;
  const auto floats = to_view<TestType, float>({0.1F, nan, -0.0F, inf, 1e-45F, -1});
  CHECK(winnow::count_if(exec, floats, winnow::greater_than(0.1)) == 2);
  CHECK(winnow::count_if(exec, floats, winnow::greater_than(0)) == 3);
  CHECK(winnow::count_if(exec, floats, winnow::between(-1, 0)) == 2);
  CHECK(winnow::count_if(exec, floats, winnow::at_most(inf)) == 5);
  CHECK(winnow::count_if(exec, floats) == 5);

  const auto flags = to_view<TestType>(std::vector<std::uint8_t>(8, 255));
  CHECK(winnow::count_if(exec, flags) == 8);
  CHECK(winnow::count_if(exec, flags, winnow::greater_than(-1)) == 8);
  CHECK(winnow::count_if(exec, flags, winnow::at_least(256)) == 0);
}

}  // namespace test
