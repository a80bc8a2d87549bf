#include "support.hpp"

#include <winnow/winnow.hpp>

namespace test {

template <class View>
Indices first_of(const View& list, Index count) {
  Indices entries = to_vector<Index>(list);
  entries.resize(count);
  return entries;
}

SPACE_TEST("a list grows only when it is too short, and keeps its label") {
  Vector<int, TestType> hits;
  Vector<int, TestType> values("mine", 2);
  const int* held = nullptr;
  for (const Index n : {0, 5000, 5500, 30, 5200, 90'000}) {
    CAPTURE(n);
    const auto items = random_items<int>(n, 0, 9);
    const auto source = to_view<TestType>(items);
    const Indices expected = serial_find(items, [](int item) { return item < 5; });
    const Index count =
        winnow::find_indices(TestType(), source, winnow::less_than(5), winnow::growing(hits));
    CHECK(identical(first_of(hits, count), expected));
    CHECK((hits.data() != held) == (n == 5000 || n == 90'000));
    held = hits.data();

    const Index copied = winnow::copy_if(TestType(), source, winnow::growing(values));
    const auto nonzero = gather(items, serial_find(items, [](int item) { return item != 0; }));
    CHECK(identical(first_of(values, copied), Indices(nonzero.begin(), nonzero.end())));
  }
  CHECK(values.label() == "mine");
}

SPACE_TEST("coordinates, moves and segments go to lists that grow") {
  const TestType exec;
  const auto matrix = to_matrix<TestType, Kokkos::LayoutRight, int>({0, 1, 0, 1, 0, 0}, 2, 3);
  Matrix<int, TestType> coordinates;
  CHECK(winnow::find_coordinates(exec, matrix, winnow::growing(coordinates)) == 2);
  CHECK(first_of(coordinates, 4) == Indices{0, 1, 1, 0});

  Vector<int, TestType> from("from", 1000);
  Vector<Index, TestType> to;
  CHECK(winnow::backfill_plan(exec, matrix, winnow::growing(from), winnow::growing(to)) == 2);
  CHECK(first_of(from, 2) == Indices{4, 5});
  CHECK(first_of(to, 2) == Indices{1, 3});
  CHECK(from.size() == 1000);

  const auto items = to_view<TestType, int>({3, 0, 2, 7, 0});
  const auto offsets = to_view<TestType, int>({0, 3, 5});
  const Vector<int, TestType> new_offsets("new_offsets", 3);
  Vector<Index, TestType> indices;
  CHECK(winnow::filter_segments(exec, offsets, items, new_offsets, winnow::growing(indices)) == 3);
  CHECK(first_of(indices, 3) == Indices{0, 2, 3});
  Vector<int, TestType> values;
  CHECK(winnow::largest_k_per_segment(exec, offsets, items, 1, new_offsets, winnow::growing(values),
                                      winnow::growing(indices)) == 2);
  CHECK(first_of(values, 2) == Indices{3, 7});
  CHECK(first_of(indices, 2) == Indices{0, 3});

  const auto bad = to_view<TestType, int>({0, 6, 5});
  CHECK_THROWS_AS(winnow::filter_segments(exec, bad, items, new_offsets, winnow::growing(indices)),
                  std::invalid_argument);
  CHECK_THROWS_AS(winnow::largest_k_per_segment(exec, bad, items, 1, new_offsets,
                                                winnow::growing(values), winnow::growing(indices)),
                  std::invalid_argument);
}

SPACE_TEST("masks and the indices of buckets may have room to spare") {
  const TestType exec;
  using Mask = winnow::BitMask<typename TestType::memory_space>;
  const Mask mask(exec, "mask", 200);
  winnow::mask_not(exec, mask, mask);
  const auto keys = to_view<TestType, int>({1, 0, 1});
  winnow::make_mask(exec, keys, mask);
  CHECK(to_vector(winnow::find_indices(exec, mask)) == Indices{0, 2});
  winnow::mask_not(exec, mask, mask);
  winnow::mask_not(exec, winnow::make_mask(exec, keys), mask);
  CHECK(to_vector(winnow::find_indices(exec, mask)) == Indices{1});
  CHECK_THROWS_AS(winnow::make_mask(exec, keys, Mask(exec, "short", 2)), std::invalid_argument);

  const auto indices = to_view<TestType, int>({9, 9, 9, 9, 9});
  const Vector<int, TestType> offsets("offsets", 3);
  const auto rejected = scalar<TestType>(-1);
  winnow::bucket_by(exec, keys, offsets, indices, rejected);
  CHECK(to_vector(indices) == std::vector{1, 0, 2, 9, 9});
  CHECK(value_of(rejected) == 0);
}

}  // namespace test
