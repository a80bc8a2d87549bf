// for_each_hit, backfill_plan and remove_if: packing the items that leave, and closing their holes.
#include "support.hpp"

#include <winnow/compact.hpp>

namespace test {

/// Adds rather than stores, so that a second call for one hit would show.
template <class Exec>
struct RecordHit {
  Vector<Index, Exec> successors;
  KOKKOS_FUNCTION void operator()(Index slot, Index index) const {
    Kokkos::atomic_add(&successors(slot), index + 1);
  }
};

SPACE_TEST("for_each_hit emits each hit once, into an array of the exact size") {
  const TestType exec;
  for (const Index n : sizes) {
    CAPTURE(n);
    const auto items = random_items<int>(n, 0, 9);
    const auto view = to_view<TestType>(items);
    Indices expected = serial_find(items, [](int item) { return item < 4; });
    for (Index& index : expected) index = 2 * (index + 1);

    const auto mask = winnow::make_mask(exec, view, winnow::less_than(4));
    const RecordHit<TestType> record{Vector<Index, TestType>("out", winnow::count_if(exec, mask))};
    const auto count = scalar<TestType>(77);
    CHECK(winnow::for_each_hit(exec, mask, record) == std::ssize(expected));
    winnow::for_each_hit(exec, view, winnow::less_than(4), record, count);
    CHECK(value_of(count) == std::ssize(expected));
    CHECK(identical(to_vector(record.successors), expected));
  }
}

template <class Exec>
void check_backfill(const std::vector<int>& leaves) {
  const Index new_end = std::count(leaves.begin(), leaves.end(), 0);
  Indices from;
  Indices to;
  for (Index i = 0; i < std::ssize(leaves); ++i) {
    if (i < new_end && leaves[i] != 0) to.push_back(i);
    if (i >= new_end && leaves[i] == 0) from.push_back(i);
  }
  const auto view = to_view<Exec>(leaves);
  const auto plan = winnow::backfill_plan(Exec(), view);
  CHECK(identical(to_vector(plan.from), from));
  CHECK(identical(to_vector(plan.to), to));

  const Vector<int, Exec> some_from("from", from.size() / 2);
  const Vector<int, Exec> some_to("to", from.size() / 2);
  const auto count = scalar<Exec>(77);
  const auto mask = winnow::make_mask(Exec(), view);
  winnow::backfill_plan(Exec(), mask, some_from, some_to, count);
  CHECK(value_of(count) == std::ssize(from));
  CHECK(winnow::count_if(Exec(), mask) == std::ssize(leaves) - new_end);
  from.resize(some_from.size());
  to.resize(some_to.size());
  CHECK(identical(to_vector<Index>(some_from), from));
  CHECK(identical(to_vector<Index>(some_to), to));
}

SPACE_TEST("backfill_plan pairs the holes before the new end with the items after it") {
  for (const Index n : sizes) {
    CAPTURE(n);
    auto leaves = random_items<int>(n, 0, 1);
    check_backfill<TestType>(leaves);
    std::sort(leaves.begin(), leaves.end());
    check_backfill<TestType>(leaves);
    std::reverse(leaves.begin(), leaves.end());
    check_backfill<TestType>(leaves);
    check_backfill<TestType>(std::vector<int>(n, 0));
    check_backfill<TestType>(std::vector<int>(n, 1));
  }
}

/// Reads the array that is about to change.
template <class Exec>
struct PackLeaver {
  Vector<int, Exec> keys;
  Vector<int, Exec> packed;

  KOKKOS_FUNCTION void operator()(Index slot, Index index) const { packed(slot) = keys(index); }
};

SPACE_TEST("remove_if packs the hits, and then closes their holes in each array") {
  const TestType exec;
  for (const Index n : sizes) {
    for (const int limit : {0, 3, 500, 1000}) {
      if (n > 100'000 && limit != 3) continue;
      CAPTURE(n, limit);
      const auto keys = random_items<int>(n, 0, 999);
      const auto rows = random_items<double>(3 * (n + 2), 0, 1 << 30, 2);
      const Indices hits = serial_find(keys, [&](int key) { return key < limit; });
      const Indices order = serial_backfill(n, hits);
      std::vector<double> moved = rows;
      for (Index at = 0; at < 3 * n; ++at) moved[at] = rows[3 * order[at / 3] + at % 3];

      const auto key_view = to_view<TestType>(keys);
      const auto left = to_matrix<TestType, Kokkos::LayoutLeft>(rows, n + 2, 3);
      const PackLeaver<TestType> pack{key_view, Vector<int, TestType>("packed", hits.size())};
      const auto count = scalar<TestType>(77);
      const auto right = to_matrix<TestType, Kokkos::LayoutRight>(rows, n + 2, 3);
      winnow::remove_if(exec, key_view, winnow::less_than(limit), winnow::arrays(right), count);
      CHECK(winnow::remove_if(exec, key_view, winnow::less_than(limit),
                              winnow::arrays(left, key_view), pack) == n - std::ssize(hits));
      CHECK(value_of(count) == n - std::ssize(hits));
      CHECK(identical(to_vector(pack.packed), gather(keys, hits)));
      CHECK(identical(to_vector(key_view), gather(keys, order)));
      CHECK(identical(to_vector(left), moved));
      CHECK(identical(to_vector(right), moved));
    }
  }
}

SPACE_TEST("remove_if refuses an array that is short or overlaps another, and moves nothing") {
  const std::vector<int> keys{0, 1, 1};
  const auto view = to_view<TestType>(keys);
  const auto remove = [&](const Vector<int, TestType>& other) {
    winnow::remove_if(TestType(), view, winnow::less_than(1), winnow::arrays(view, other));
  };
  CHECK_THROWS_AS(remove(Vector<int, TestType>("short", 2)), std::invalid_argument);
  CHECK_THROWS_AS(remove(view), std::invalid_argument);
  CHECK(to_vector(view) == keys);
}

SPACE_TEST("the bits past the end of a mask are neither hits nor items that stay") {
  const TestType exec;
  for (const Index n : {63, 64, 65}) {
    const auto full = winnow::make_mask(exec, to_view<TestType>(std::vector<int>(n, 1)));
    const RecordHit<TestType> record{Vector<Index, TestType>("out", 96)};
    CHECK(winnow::for_each_hit(exec, full, record) == n);
    CHECK(winnow::for_each_hit(exec, winnow::mask_not(exec, full), record) == 0);
    check_backfill<TestType>(std::vector<int>(n, 1));
    check_backfill<TestType>(std::vector<int>(n, 0));
  }
}

}  // namespace test
