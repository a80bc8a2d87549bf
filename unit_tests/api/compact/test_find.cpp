#include "support.hpp"

#include <winnow/compact.hpp>

namespace test {

template <class Exec, class T>
void check_find(const std::vector<T>& items, int limit) {
  const Exec exec;
  const auto view = to_view<Exec>(items);
  const auto below = winnow::less_than(limit);
  const Indices expected = serial_find(items, [&](T item) { return item < limit; });
  const auto hits = static_cast<Index>(expected.size());
  CHECK(winnow::count_if(exec, view, below) == hits);
  CHECK(identical(to_vector(winnow::find_indices(exec, view, below)), expected));

  for (const Index room : {hits + 2, hits / 2}) {
    // The last slot is a guard that the call is not given.
    const auto out = to_view<Exec>(std::vector<int>(room + 1, -7));
    const auto count = scalar<Exec>(77);
    winnow::find_indices(exec, view, below, Kokkos::subview(out, std::pair<Index, Index>(0, room)),
                         count);
    Indices filled(expected.begin(), expected.begin() + std::min(room, hits));
    filled.resize(room + 1, -7);
    CHECK(identical(to_vector<Index>(out), filled));
    CHECK(value_of(count) == hits);
  }
}

SPACE_TEST("find_indices at every size and density") {
  for (const Index n : sizes) {
    const auto items = random_items<float>(n, 0, 999);
    for (const int limit : {0, 1, 500, 1000}) {
      CAPTURE(n, limit);
      check_find<TestType>(items, limit);
    }
  }
}

SPACE_TEST("find_indices at every item width") {
  check_find<TestType>(random_items<std::uint8_t>(100'001, 0, 99), 30);
  check_find<TestType>(random_items<std::int16_t>(100'001, 0, 99), 30);
  check_find<TestType>(random_items<double>(100'001, 0, 99), 30);
}

SPACE_TEST("clustered hits in tiles of several spans") {
  auto items = random_items<std::uint8_t>(40'000'000, 1, 1);
  for (const Index first : {0, 777'777, 20'000'001, 39'900'000}) {
    std::fill_n(items.begin() + first, 100'000, 0);
  }
  check_find<TestType>(items, 1);
}

template <class Exec>
void check_flags(const std::vector<std::uint8_t>& flags, Index skipped) {
  CAPTURE(flags.size(), skipped);
  const Exec exec;
  const auto view = to_subview<Exec>(flags, skipped);
  const Indices hits = serial_find(flags, [](int flag) { return flag != 0; });
  const Index count = std::ssize(hits);
  CHECK(winnow::count_if(exec, view) == count);
  CHECK(identical(to_vector(winnow::find_indices(exec, view)), hits));
  CHECK(identical(to_vector(winnow::find_coordinates(exec, view)), hits));
  CHECK(identical(to_vector(winnow::copy_if(exec, view)), gather(flags, hits)));
  CHECK(identical(to_vector(winnow::find_indices(exec, winnow::make_mask(exec, view))), hits));

  const Vector<Index, Exec> out("out", flags.size());
  CHECK(winnow::for_each_hit(exec, view, StoreIndex{out.data()}) == count);
  Indices emitted = to_vector(out);
  emitted.resize(count);
  CHECK(identical(emitted, hits));

  const auto whole = to_view<Exec, Index>({0, std::ssize(flags)});
  const auto segment = winnow::filter_segments(exec, whole, view);
  CHECK(to_vector(segment.offsets) == Indices{0, count});
  CHECK(identical(to_vector(segment.indices), hits));

  const Indices holes(hits.begin(),
                      std::lower_bound(hits.begin(), hits.end(), std::ssize(flags) - count));
  CHECK(identical(to_vector(winnow::backfill_plan(exec, view).to), holes));
}

SPACE_TEST("any nonzero byte is one hit, in a subview that starts at any byte") {
  auto flags = random_items<std::uint8_t>(5000, 0, 5);
  const std::uint8_t bytes[] = {0, 0, 1, 2, 128, 255};
  for (std::uint8_t& flag : flags) flag = bytes[flag];
  for (Index skipped = 0; skipped < 16; ++skipped) {
    check_flags<TestType>(flags, skipped);
    check_flags<TestType>(std::vector<std::uint8_t>(8, 255), skipped);
  }
}

template <class Exec>
struct CountedTest {
  Vector<int, Exec> times;

  KOKKOS_FUNCTION bool operator()(int item) const {
    Kokkos::atomic_add(&times(item), 1);
    return item % 3 == 0;
  }
};

struct Itself {
  KOKKOS_FUNCTION int operator()(Index i) const { return static_cast<int>(i); }
};

SPACE_TEST("each item is tested once") {
  constexpr Index n = 50'001;
  const CountedTest<TestType> counted{Vector<int, TestType>("times", n)};
  const auto source = winnow::computed(n, Itself{});
  CHECK(winnow::find_indices(TestType(), source, counted).size() == 16'667);
  winnow::find_indices(TestType(), source, counted, Vector<int, TestType>("out", 9),
                       scalar<TestType>(0));
  CHECK(identical(to_vector(counted.times), std::vector<int>(n, 2)));
}

}  // namespace test
