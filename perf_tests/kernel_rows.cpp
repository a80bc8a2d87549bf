// The rows of what users call inside their own kernels: AppendQueue and BitMask.
#include "data.hpp"

#include <winnow/compact.hpp>

#include <Kokkos_Bitset.hpp>

namespace perf {

/// A sum that does not depend on the order of the items.
template <class View>
Index checksum(const View& items, Index count) {
  Index total = 0;
  Kokkos::parallel_reduce(
      Range(0, count),
      KOKKOS_LAMBDA(Index i, Index & sum) {
        sum += static_cast<Index>(0x1p30 * uniform(items(i)));
      },
      total);
  return total;
}

/// Both contenders end with their count on the host.
void queue_row(Contest& contest, Index n, float limit) {
  const auto values = make_values<float>(n);
  const auto hits = winnow::find_indices(Exec(), values, winnow::less_than(limit));
  const Index count = std::ssize(hits);
  const Index expected = checksum(hits, count);

  const winnow::AppendQueue<int> queue(Exec(), "queue", count);
  const auto push = KOKKOS_LAMBDA(Index i) {
    if (values(i) < limit) queue.push(static_cast<int>(i));
  };
  Vector<int> items;
  contest.time(
      "winnow",
      [&] {
        queue.clear(Exec());
        Kokkos::parallel_for(Range(0, n), push);
        items = queue.items(Exec());
      },
      [&] { return checksum(items, std::ssize(items)) == expected; });

  const Vector<int> out("out", count);
  const Kokkos::View<int> counter("counter");
  const auto append = KOKKOS_LAMBDA(Index i) {
    if (values(i) < limit) out(Kokkos::atomic_fetch_add(&counter(), 1)) = static_cast<int>(i);
  };
  int appended = 0;
  contest.time(
      "atomic",
      [&] {
        Kokkos::deep_copy(Exec(), counter, 0);
        Kokkos::parallel_for(Range(0, n), append);
        appended = value_of(counter);
      },
      [&] { return checksum(out, appended) == expected; });

  // What the user's kernel costs when it pushes nothing.
  const auto only_test = KOKKOS_LAMBDA(Index i) {
    if (values(i) < -1) counter() = 1;
  };
  contest.time(
      "bare kernel", [&] { Kokkos::parallel_for(Range(0, n), only_test); },
      [&] { return value_of(counter) == appended; });
}

/// Each thread sets `length` bits from a random place.
void set_row(Contest& contest, Index threads, Index bits, int length) {
  const auto firsts =
      make_values<int>(threads, Pattern::random, static_cast<double>(bits - length));
  const winnow::BitMask<> mask(Exec(), "mask", bits);
  Kokkos::Bitset<Exec> bitset(static_cast<unsigned>(bits));
  const auto set_in_mask = KOKKOS_LAMBDA(Index i) {
    if (length == 1) mask.set(firsts(i));
    if (length > 1) mask.set_range(firsts(i), firsts(i) + length);
  };
  const auto in_mask = KOKKOS_LAMBDA(Index i) { return mask.test(i); };
  const auto in_bitset = KOKKOS_LAMBDA(Index i) { return bitset.test(static_cast<unsigned>(i)); };
  contest.time(
      "winnow",
      [&] {
        mask.clear(Exec());
        Kokkos::parallel_for(Range(0, threads), set_in_mask);
      },
      [&] { return winnow::count_if(Exec(), mask) > 0; });
  for (const bool tests_first : {false, true}) {
    const auto set_in_bitset = KOKKOS_LAMBDA(Index i) {
      for (int bit = firsts(i), last = bit + length; bit < last; ++bit) {
        if (!tests_first || !bitset.test(bit)) bitset.set(bit);
      }
    };
    contest.time(
        tests_first ? "Bitset test and set" : "Bitset",
        [&] {
          bitset.clear();
          Kokkos::parallel_for(Range(0, threads), set_in_bitset);
        },
        [&] { return agree(in_mask, in_bitset, bits); });
  }
}

void add_kernel_rows() {
  add_row("queue-1pct", [](Contest& c) { queue_row(c, large, 0.01F); });
  add_row("queue-50pct", [](Contest& c) { queue_row(c, large, 0.5F); });
  add_row("queue-1e6", [](Contest& c) { queue_row(c, 1'000'000, 0.2F); });
  add_row("set-hot", [](Contest& c) { set_row(c, large / 16, 1000, 1); });
  add_row("set-sparse", [](Contest& c) { set_row(c, large / 16, large / 2, 1); });
  add_row("set-ranges", [](Contest& c) { set_row(c, large / 16, 3 << 20, 20); });
}

}  // namespace perf
