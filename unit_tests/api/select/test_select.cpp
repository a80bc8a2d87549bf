#include "lists_support.hpp"
#include "select_support.hpp"

namespace test {

SPACE_TEST("smallest_k for every k and size") {
  for (const Index n : {0, 1, 33, 4097, 70'001}) {
    check_selection<TestType>(random_items<float>(n, -1'000'000, 1'000'000),
                              {0, 1, 10, 48, 49, 1024, 1025, 2049, n, n + 1});
  }
}

SPACE_TEST("smallest_k on inputs that defeat a bound") {
  constexpr Index n = 400'003;
  const Indices ks{1, 10, 150, 1024, 5000};
  auto items = random_items<float>(n, 0, 1'000'000);
  std::sort(items.begin(), items.end());
  check_selection<TestType>(items, ks);
  std::reverse(items.begin(), items.end());
  check_selection<TestType>(items, ks);
  for (Index i = 0; i < n; ++i) {
    if (i % 1000 != 999) items[i] = i % 2 == 0 ? inf : nan;
  }
  check_selection<TestType>(items, {10, 1000, n - 5});
  check_selection<TestType>(random_items<float>(n, 0, 15), ks);
  check_selection<TestType>(std::vector<float>(n, 3), ks);
  check_selection<TestType>(std::vector<float>(n, -inf), ks);
}

SPACE_TEST("ties, NaN and signed zeros") {
  const auto smallest = [](const std::vector<float>& items, Index k) {
    check_selection<TestType>(items, {k});
    return to_vector(winnow::smallest_k(TestType(), to_view<TestType>(items), k).indices);
  };
  CHECK(smallest({1, inf, inf, inf}, 3) == Indices{0, 1, 2});
  CHECK(smallest({1, 2, 1, 2, 3, 3}, 3) == Indices{0, 2, 1});
  CHECK(smallest({-nan, 2, nan, 1}, 3) == Indices{3, 1, 0});
  CHECK(smallest({0.0F, -0.0F, 0.0F, -0.0F}, 2) == Indices{0, 1});
  check_selection<TestType, true, float>({0.0F, -0.0F, 0.0F, -0.0F}, {2});
  check_selection<TestType, true, float>({-nan, 2, nan, 1, -inf}, {4});
}

SPACE_TEST("argmin and argmax") {
  const TestType exec;
  for (const Index n : {1, 1000, 300'001}) {
    const auto items = random_items<float>(n, -5000, 5000);
    const auto view = to_view<TestType>(items);
    const auto [value, index] = winnow::argmin(exec, view);
    CHECK(index == serial_best(items, 1)[0]);
    CHECK(value == items[index]);

    const auto most = scalar<TestType>(0.0F);
    const auto where = scalar<TestType>(-7);
    winnow::argmax(exec, view, most, where);
    CHECK(value_of(where) == serial_best(items, 1, true)[0]);
    CHECK(value_of(most) == items[value_of(where)]);
  }
  CHECK(winnow::argmin(exec, to_view<TestType>(std::vector<float>(99'999, inf))).index == 0);
  CHECK(winnow::argmax(exec, to_view<TestType>(std::vector<float>(99'999, nan))).index == 0);
  CHECK(winnow::argmin(exec, Vector<float, TestType>()).index == winnow::no_index);
}

SPACE_TEST("ties, NaN, signed zeros and the worst number, in both directions") {
  for (const auto& items : close_calls()) {
    CAPTURE(items);
    check_selection<TestType>(items, {2, 3});
    check_selection<TestType, true>(items, {2, 3});
    const auto least = winnow::argmin(TestType(), to_view<TestType>(items));
    const auto most = winnow::argmax(TestType(), to_view<TestType>(items));
    const Indices expected{serial_best(items, 1)[0], serial_best(items, 1, true)[0]};
    CHECK(Indices{least.index, most.index} == expected);
    CHECK(identical({least.value, most.value}, gather(items, expected)));
  }
}

SPACE_TEST("slots past the last item get no_index") {
  for (const Index k : {5, 500, 2000}) {
    const Vector<float, TestType> values("values", k);
    const Vector<std::int16_t, TestType> indices("indices", k);
    Indices expected(k, winnow::no_index);
    winnow::smallest_k(TestType(), Vector<float, TestType>(), values, indices);
    CHECK(identical(to_vector<Index>(indices), expected));

    winnow::smallest_k(TestType(), to_view<TestType, float>({3, 1, 2}), values, indices);
    std::copy_n(Indices{1, 2, 0}.begin(), 3, expected.begin());
    CHECK(identical(to_vector<Index>(indices), expected));
    CHECK(to_vector(values)[2] == 3);
  }
}

}  // namespace test
