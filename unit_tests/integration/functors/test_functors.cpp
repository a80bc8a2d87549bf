// Each kind of call takes the functors that a plain `parallel_for` takes. They only trouble a GPU,
// so a build with one leaves out the host.
#include "graph.hpp"
#include "heavy.hpp"
#include "lists_support.hpp"

#include <winnow/winnow.hpp>

namespace test {

constexpr Index heavy_items = 300'000;

struct IsHeavyHit {
  Heavy heavy;
  KOKKOS_FUNCTION bool operator()(int item) const { return heavy(item) < 100; }
};

struct StoreHeavy {
  Heavy heavy;
  int* out;
  KOKKOS_FUNCTION void operator()(Index slot, Index i) const { out[slot] = heavy(i); }
};

TEST_CASE("a heavy source, predicate and emitter in compaction") {
  const Heavy heavy;
  const auto items = heavy.first(heavy_items);
  const auto source = winnow::computed(heavy_items, heavy);
  const IsHeavyHit is_hit{heavy};
  const Indices hits = serial_find(items, is_hit);
  CHECK(winnow::count_if(Device(), source, is_hit) == std::ssize(hits));
  CHECK(identical(to_vector(winnow::find_indices(Device(), source, is_hit)), hits));
  const Vector<int, Device> out("out", hits.size());
  winnow::for_each_hit(Device(), to_view<Device>(items), is_hit, StoreHeavy{heavy, out.data()});
  CHECK(identical(to_vector(out), gather(items, hits)));
  CHECK(identical(to_vector(winnow::bucket_by(Device(), source, Heavy::length).indices),
                  serial_best(items, heavy_items)));
}

struct HeavyEntry {
  Heavy heavy;
  Index columns;
  KOKKOS_FUNCTION int operator()(Index row, Index column) const {
    return heavy(row * columns + column);
  }
};

TEST_CASE("a heavy source in selection") {
  const Heavy heavy;
  const auto items = heavy.first(heavy_items);
  const auto source = winnow::computed(heavy_items, heavy);
  for (const Index k : {10, 150, 5000}) {
    CAPTURE(k);
    CHECK(identical(to_vector(winnow::smallest_k(Device(), source, k).indices),
                    serial_best(items, k)));
  }
  for (const Index columns : {10, 1000, 100'000}) {
    CAPTURE(columns);
    Indices offsets;
    for (Index first = 0; first <= heavy_items; first += columns) offsets.push_back(first);
    const Index k = columns / 10;
    const auto rows = winnow::computed(heavy_items / columns, columns, HeavyEntry{heavy, columns});
    CHECK(identical(to_vector(winnow::smallest_k_per_row(Device(), rows, k).values),
                    gather(items, serial_winners(items, offsets, [&](Index) { return k; }))));
  }
}

struct CountHeavy {
  Heavy heavy;
  KOKKOS_FUNCTION void operator()(Index i, winnow::Sink<Index>& sink) const {
    sink.add(heavy(i), 1);
  }
};

TEST_CASE("a heavy source and body in accumulation") {
  const Heavy heavy;
  for (const Index n_bins : {Heavy::length, 1'000'000}) {
    Indices expected(n_bins);
    for (const int item : heavy.first(heavy_items)) expected[item] += 2;
    const auto counts = winnow::bincount(Device(), winnow::computed(heavy_items, heavy), n_bins);
    winnow::scatter(Device(), Range<Device>(0, heavy_items), counts, winnow::Sum{},
                    CountHeavy{heavy});
    CHECK(identical(to_vector(counts), expected));
  }
}

/// Tests by way of 16 KiB of stack, which must not be taken once for each item of a batch.
struct IsDeepHit {
  KOKKOS_FUNCTION bool operator()(int item) const {
    constexpr int words = 4 << 10;
    volatile int local[words];
    local[item % words] = item;
    return local[item % words] < 100;
  }
};

TEST_CASE("a predicate with a large stack") {
  const auto items = Heavy().first(heavy_items);
  CHECK(identical(to_vector(winnow::find_indices(Device(), to_view<Device>(items), IsDeepHit{})),
                  serial_find(items, IsDeepHit{})));
}

#if defined(KOKKOS_ENABLE_CUDA)
TEST_CASE("a body whose atomics need Kokkos's locks") {
  const Vector<int, Device> by_sink("by_sink", 1);
  const Vector<Index, Device> by_locks("by_locks", 3);
  count_twice(1000, by_sink, by_locks);
  CHECK(to_vector(by_sink)[0] == 1000);
  CHECK(to_vector(by_locks)[0] == 1000);
}

TEST_CASE("a graph keeps a large functor that the host has since dropped") {
  const Device exec = Kokkos::Experimental::partition_space(Device(), std::vector{1})[0];
  const auto count = scalar<Device>(0);
  const auto count_hits = [&](const Heavy& heavy) {
    winnow::count_if(exec, winnow::computed(heavy_items, heavy), IsHeavyHit{heavy}, count);
  };
  Heavy zeros;
  std::fill(std::begin(zeros.table), std::end(zeros.table), 0);
  count_hits(zeros);
  const Graph graph(exec.cuda_stream(), [&] { count_hits(Heavy()); });
  count_hits(zeros);
  CHECK(value_of(count) == heavy_items);
  graph.replay();
  CHECK(value_of(count) == std::ssize(serial_find(Heavy().first(heavy_items), IsHeavyHit{})));
}
#endif

}  // namespace test
