#include "support.hpp"

#include <winnow/compact.hpp>

namespace test {

/// Item i takes i % 4 slots, and adds one to each.
template <class Exec>
struct TakeSlots {
  winnow::SlotCounter<typename Exec::memory_space> counter;
  Vector<int, Exec> uses;

  KOKKOS_FUNCTION void operator()(Index i) const {
    if (i % 4 == 0) return;
    const Index first = i % 4 == 1 ? counter.take() : counter.take(i % 4);
    for (Index at = 0; first != winnow::no_index && at < i % 4; ++at)
      Kokkos::atomic_add(&uses(first + at), 1);
  }
};

SPACE_TEST("a SlotCounter gives each slot once, from its start, with no gaps") {
  const TestType exec;
  constexpr Index wanted = 60'000;
  for (const Index capacity : {100'000, 60'010, 20'000, 10}) {
    const TakeSlots<TestType> take{{exec, "slots", capacity},
                                   Vector<int, TestType>("uses", 100'000)};
    CHECK(take.counter.taken(exec) == 0);
    for (const Index first : {0, 10}) {
      CAPTURE(capacity, first);
      fill(take.uses, 0);
      take.counter.clear(exec, first);
      Kokkos::parallel_for(Kokkos::RangePolicy<TestType>(exec, 0, 40'000), take);
      const auto count = scalar<TestType>(0);
      take.counter.attempted(exec, count);
      CHECK(take.counter.attempted(exec) == first + wanted);
      CHECK(value_of(count) == first + wanted);
      const Index end = take.counter.taken(exec);
      CHECK(end <= std::min(first + wanted, capacity));
      CHECK(end >= std::min(first + wanted, capacity - 2));
      std::vector<int> expected(100'000);
      std::fill(expected.begin() + first, expected.begin() + end, 1);
      CHECK(identical(to_vector(take.uses), expected));
    }
  }
}

SPACE_TEST("a SlotCounter refuses a bad capacity or start") {
  using Counter = winnow::SlotCounter<typename TestType::memory_space>;
  CHECK_THROWS_AS(Counter(TestType(), "slots", -1), std::invalid_argument);
  CHECK_THROWS_AS(Counter(TestType(), "slots", 5).clear(TestType(), 6), std::invalid_argument);
  CHECK_THROWS_AS(Counter().attempted(TestType()), std::invalid_argument);
}

}  // namespace test
