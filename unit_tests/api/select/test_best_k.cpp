#include "lists_support.hpp"

#include <winnow/select.hpp>

namespace test {

#if defined(KOKKOS_ENABLE_HIP)
// A list of 64 doubles takes more registers than HIP's default team of 1024 threads leaves it.
using ListBounds = Kokkos::LaunchBounds<256, 1>;
#else
using ListBounds = Kokkos::LaunchBounds<>;
#endif

template <class Exec, class Reducer, int K, class T>
void check_reduction(const std::vector<T>& items, bool largest) {
  using List = typename Reducer::value_type;
  const auto view = to_view<Exec>(items);
  List best;
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>, ListBounds>(0, std::ssize(items)),
      KOKKOS_LAMBDA(Index i, List & list) { list.push(view(i), i); }, Reducer(best));
  const Indices expected = serial_best(items, K, largest);
  REQUIRE(best.size() == std::ssize(expected));
  Indices indices;
  std::vector<T> values;
  for (int place = 0; place < best.size(); ++place) {
    indices.push_back(best.index(place));
    values.push_back(best.value(place));
  }
  CHECK(indices == expected);
  CHECK(identical(values, gather(items, expected)));
  if (best.size() < K) CHECK(best.index(K - 1) == winnow::no_index);
}

SPACE_TEST("SmallestK and LargestK in the user's own reduction") {
  for (const Index n : {0, 3, 200'001}) {
    check_reduction<TestType, winnow::SmallestK<float, 10>, 10>(random_items<float>(n, -9999, 9999),
                                                                false);
    check_reduction<TestType, winnow::LargestK<double, 64>, 64>(random_items<double>(n, 0, 9999),
                                                                true);
    check_reduction<TestType, winnow::SmallestK<int, 1>, 1>(std::vector<int>(n, INT32_MAX), false);
  }
  check_reduction<TestType, winnow::SmallestK<float, 10>, 10, float>({-nan, 0.0F, nan, inf, -0.0F},
                                                                     false);
}

SPACE_TEST("ties, NaN, signed zeros and the worst number in a BestK, in both directions") {
  auto lists = close_calls();
  for (const Kind kind : kinds) lists.push_back(items_of(kind, 5001));
  for (const auto& items : lists) {
    check_reduction<TestType, winnow::SmallestK<float, 10>, 10>(items, false);
    check_reduction<TestType, winnow::LargestK<double, 64>, 64>(
        std::vector<double>(items.begin(), items.end()), true);
  }
}

TEST_CASE("a BestK keeps and compares indices of over 32 bits") {
  constexpr Index far = Index{1} << 32;
  winnow::BestK<float, 2> best;
  for (const Index index : {far + 1, far, far / 2 + 1}) best.push(5, index);
  CHECK(Indices{best.index(0), best.index(1)} == Indices{far / 2 + 1, far});
}

TEST_CASE("the bound of a BestK is a number that tightens once the list is full") {
  winnow::BestK<float, 2> best;
  CHECK(best.push(5, 7));
  CHECK(best.push(nan, 1));
  CHECK(best.bound() == inf);
  CHECK(best.push(8, 4));
  CHECK(best.bound() == 8);
  CHECK_FALSE(best.push(8, 5));
  CHECK(best.push(8, 3));
  CHECK(best.index(1) == 3);
}

}  // namespace test
