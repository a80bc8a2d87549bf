#include "select_support.hpp"

namespace test {

/// Random bit patterns, so every sign, exponent and kind of NaN, and both ends of the range.
template <class T>
std::vector<T> any_values(Index n) {
  const auto bytes = random_items<std::uint8_t>(n * static_cast<Index>(sizeof(T)), 0, 255);
  std::vector<T> items(n);
  std::memcpy(items.data(), bytes.data(), bytes.size());
  items[7] = items[n - 7] = std::numeric_limits<T>::lowest();
  items[9] = items[n - 9] = std::numeric_limits<T>::max();
  return items;
}

SPACE_TEST("selection over the whole range of each type") {
  constexpr Index n = 60'001;
  const Indices ks{3, 100, 7000, n};
  check_selection<TestType, true>(any_values<std::int8_t>(n), ks);
  check_selection<TestType>(any_values<std::uint16_t>(n), ks);
  check_selection<TestType>(any_values<std::int64_t>(n), ks);
  check_selection<TestType, true>(any_values<double>(n), ks);
}

SPACE_TEST("the worst value of a type can still win") {
  const auto view = to_view<TestType>(std::vector<int>(50'000, std::numeric_limits<int>::max()));
  CHECK(winnow::argmin(TestType(), view).index == 0);
  const auto flags = to_view<TestType, bool>({false, false, true, true});
  CHECK(winnow::argmax(TestType(), flags).index == 2);
}

}  // namespace test
