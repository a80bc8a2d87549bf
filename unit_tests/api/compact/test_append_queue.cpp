#include "support.hpp"

#include <winnow/compact.hpp>

#include <catch2/matchers/catch_matchers_exception.hpp>

namespace test {

template <class Exec>
using Queue = winnow::AppendQueue<int, typename Exec::memory_space>;

template <class View>
std::vector<int> sorted(const View& view) {
  auto items = to_vector(view);
  std::sort(items.begin(), items.end());
  return items;
}

/// Point i pushes itself i % 4 times, in divergent code, to a queue that depends on i.
template <class Exec>
struct Push {
  Queue<Exec> queues[2];

  KOKKOS_FUNCTION void operator()(Index i) const {
    for (int times = 0; times < i % 4; ++times)
      queues[i % 3 == 0 ? 0 : 1].push(static_cast<int>(i));
  }
  KOKKOS_FUNCTION void operator()(Index i, Index j) const { (*this)(i * 1000 + j); }
  KOKKOS_FUNCTION void operator()(
      const typename Kokkos::TeamPolicy<Exec>::member_type& team) const {
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, 1000),
                         [&](int j) { (*this)(team.league_rank(), j); });
  }
};

SPACE_TEST("pushes from Range, MDRange and Team kernels fill a queue to its last slot") {
  const TestType exec;
  for (const int thousands : {1, 900}) {
    std::vector<int> expected[2];
    for (int i = 0; i < 1000 * thousands; ++i) {
      auto& items = expected[i % 3 == 0 ? 0 : 1];
      items.insert(items.end(), i % 4, i);
    }
    const Push<TestType> push{
        {{exec, "thirds", std::ssize(expected[0])}, {exec, "others", std::ssize(expected[1])}}};
    const auto check_with = [&](const auto& policy) {
      Kokkos::parallel_for(policy, push);
      for (const int which : {0, 1}) {
        CHECK(identical(sorted(push.queues[which].items(exec)), expected[which]));
        push.queues[which].clear(exec);
        CHECK(push.queues[which].attempted(exec) == 0);
      }
    };
    check_with(Range<TestType>(0, 1000 * thousands));
    check_with(Kokkos::MDRangePolicy<TestType, Kokkos::Rank<2>>({0, 0}, {thousands, 1000}));
    check_with(Kokkos::TeamPolicy<TestType>(thousands, Kokkos::AUTO, 4));
  }
}

/// Odd points push a 1. Even points reserve i % 7 slots, and count down in them to 2.
template <class Exec>
void push_and_reserve(const Queue<Exec>& queue, Index points) {
  Kokkos::parallel_for(
      Range<Exec>(0, points), KOKKOS_LAMBDA(Index i) {
        if (i % 2 != 0) return queue.push(1);
        const auto length = static_cast<int>(i % 7);
        const Index first = queue.reserve(length);
        for (int j = 0; first != winnow::no_index && j < length; ++j)
          queue[first + j] = length + 1 - j;
      });
}

bool has_whole_runs_and_no_holes(const std::vector<int>& items) {
  int previous = 1;
  for (const int item : items) {
    if (item < 1 || (previous > 2 && item != previous - 1)) return false;
    previous = item;
  }
  return previous <= 2;
}

SPACE_TEST("reserved slots are consecutive, and an overflow tells the capacity needed") {
  const TestType exec;
  constexpr Index points = 280'000;
  constexpr Index needed = points / 2 + points / 2 * 3;
  const Queue<TestType> enough(exec, "enough", 2 * needed);
  for (const Index round : {1, 2}) {
    push_and_reserve<TestType>(enough, points);
    const auto count = scalar<TestType>(77);
    enough.attempted(exec, count);
    CHECK(value_of(count) == round * needed);
    CHECK(std::ssize(enough.items(exec)) == round * needed);
    CHECK(has_whole_runs_and_no_holes(to_vector(enough.items(exec))));
  }

  for (const Index capacity : {Index{0}, Index{1000}, needed / 2, needed - 1}) {
    const Queue<TestType> queue(exec, "few", capacity);
    push_and_reserve<TestType>(queue, points);
    CHECK(queue.attempted(exec) == needed);
    CHECK_THROWS_MATCHES(
        queue.items(exec), std::length_error,
        Catch::Matchers::Message("winnow::AppendQueue::items: \"few\" has a capacity of " +
                                 std::to_string(capacity) + ", but needed 560000"));
    const auto kept = to_vector(queue.items_that_fit(exec));
    CHECK(std::ssize(kept) > capacity - 6);
    CHECK(has_whole_runs_and_no_holes(kept));
  }
  CHECK_THROWS_AS(Queue<TestType>(exec, "negative", -1), std::invalid_argument);
}

template <class Exec>
Index grant_absurd_requests(const Queue<Exec>& queue) {
  Index granted = 0;
  Kokkos::parallel_reduce(
      Range<Exec>(0, 5'000'000),
      KOKKOS_LAMBDA(Index i, Index & sum) {
        if (queue.reserve(i % 8 == 0 ? -1 : INT64_MAX) != winnow::no_index) ++sum;
      },
      granted);
  return granted;
}

SPACE_TEST("absurd reservations never get a slot") {
  const Queue<TestType> queue(TestType(), "queue", 10);
  CHECK(grant_absurd_requests<TestType>(queue) == 0);
  CHECK(queue.attempted(TestType()) > 10);
}

template <class Exec>
void reserve_twice(const Queue<Exec>& queue, Index slots) {
  Kokkos::parallel_for(
      Range<Exec>(0, 2), KOKKOS_LAMBDA(Index) {
        if (queue.reserve(slots) == winnow::no_index) queue.push(1);
      });
}

SPACE_TEST("the capacity needed may pass 2^32") {
  const Queue<TestType> queue(TestType(), "queue", 10);
  reserve_twice<TestType>(queue, Index{1} << 31);
  CHECK(queue.attempted(TestType()) == (Index{1} << 32) + 2);
  CHECK_THROWS_AS(queue.items(TestType()), std::length_error);
}

}  // namespace test
