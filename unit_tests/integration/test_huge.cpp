// Sizes at which 32-bit indices and counts overflow.
#include "support.hpp"

#include <winnow/winnow.hpp>

namespace test {

/// One for the last item, and zero for all others.
struct OnlyLast {
  Index last;
  KOKKOS_FUNCTION std::uint8_t operator()(Index i) const { return i == last ? 1 : 0; }
};

/// A CPU has time for the largest alone.
template <class Exec>
Indices huge_sizes() {
  const Indices all{(Index{1} << 31) - 2, (Index{1} << 31) + 1, (Index{1} << 32) + 1};
  return winnow::detail::is_cpu<Exec> ? Indices{all.back()} : all;
}

SPACE_TEST("only the last of billions of items matters") {
  const TestType exec;
  for (const Index n : huge_sizes<TestType>()) {
    CAPTURE(n);
    const auto source = winnow::computed(n, OnlyLast{n - 1});
    CHECK(winnow::count_if(exec, source, winnow::at_least(0)) == n);
    CHECK(winnow::argmax(exec, source).index == n - 1);

    const Vector<Index, TestType> out("out", 1);
    const auto count = scalar<TestType, Index>(77);
    winnow::find_indices(exec, source, out, count);
    CHECK(to_vector(out) == Indices{n - 1});
    CHECK(value_of(count) == 1);
    CHECK(to_vector(winnow::find_indices(exec, winnow::make_mask(exec, source))) == Indices{n - 1});

    const Vector<Index, TestType> totals("totals", 2);
    winnow::scatter_add(exec, source, source, totals);
    CHECK(to_vector(totals) == Indices{0, 1});
    CHECK(to_vector(winnow::bincount(exec, source, 2)) == Indices{n - 1, 1});
    if constexpr (!winnow::detail::is_cpu<TestType>) {
      CHECK(winnow::exact_sum(exec, source) == 1);
      CHECK(to_vector(winnow::scatter_argmin(exec, source, source, 2).indices) ==
            Indices{0, n - 1});
      CHECK(to_vector(winnow::scatter_argmax(exec, source, source, 2).indices) ==
            Indices{0, n - 1});
    }
  }
}

struct AddIfLast {
  Index last;
  KOKKOS_FUNCTION void operator()(Index i, winnow::Sink<int>& sink) const {
    if (i >= last - 1) sink.add(i - last + 1, 5);
  }
};

SPACE_TEST("the other calls on billions of items") {
  const TestType exec;
  for (const Index n : huge_sizes<TestType>()) {
    CAPTURE(n);
    const auto source = winnow::computed(n, OnlyLast{n - 1});
    CHECK(to_vector<Index>(winnow::copy_if(exec, source)) == Indices{1});
    CHECK(to_vector(winnow::find_coordinates(exec, source)) == Indices{n - 1});
    const Vector<Index, TestType> out("out", 1);
    CHECK(winnow::for_each_hit(exec, source, StoreIndex{out.data()}) == 1);
    CHECK(to_vector(out) == Indices{n - 1});
    CHECK(to_vector(winnow::largest_k(exec, source, 2).indices) == Indices{n - 1, 0});
    const auto found = winnow::histogram(exec, source, winnow::uniform_bins(1, 1, 2));
    CHECK(found.below == n - 1);
    CHECK(to_vector(found.counts) == Indices{1});
    const Vector<int, TestType> totals("totals", 2);
    winnow::scatter(exec, Range<TestType>(0, n), totals, winnow::Sum{}, AddIfLast{n - 1});
    CHECK(to_vector(totals) == std::vector{5, 5});
  }
}

template <class Exec>
Indices count_by_accumulator(Index n) {
  const Vector<Index, Exec> counts("counts", 2);
  const winnow::Accumulator accumulator(Exec(), counts);
  Kokkos::parallel_for(
      Range<Exec>(0, n), KOKKOS_LAMBDA(Index i) { accumulator.add(i == n - 1 ? 1 : 0, 1); });
  accumulator.finish(Exec());
  return to_vector(counts);
}

SPACE_TEST("the other kinds of accumulation on billions of items, on a GPU") {
  if constexpr (winnow::detail::is_cpu<TestType>) {
    SKIP("this needs a GPU");
  } else {
    const TestType exec;
    for (const Index n : huge_sizes<TestType>()) {
      CAPTURE(n);
      const auto source = winnow::computed(n, OnlyLast{n - 1});
      const Vector<int, TestType> most("most", 2);
      winnow::scatter_max(exec, source, source, most);
      CHECK(to_vector(most) == std::vector{0, 1});
      const auto least = to_view<TestType, int>({7, 7});
      winnow::scatter_min(exec, source, source, least);
      CHECK(to_vector(least) == std::vector{0, 1});
      const auto bits = to_view<TestType, int>({2, 2});
      winnow::scatter_or(exec, source, source, bits);
      CHECK(to_vector(bits) == std::vector{2, 3});
      const Vector<double, TestType> totals("totals", 2);
      winnow::scatter_add(exec, source, source, totals, winnow::exact);
      CHECK(to_vector(totals) == std::vector<double>{0, 1});
      const auto axis = winnow::uniform_bins(2, 0, 2);
      CHECK(to_vector(winnow::histogram2d(exec, source, source, axis, axis).counts) ==
            Indices{n - 1, 0, 0, 1});
      CHECK(count_by_accumulator<TestType>(n) == Indices{n - 1, 1});
    }
  }
}

#if defined(KOKKOS_ENABLE_CUDA)
struct AddAtEnd {
  Index last;
  KOKKOS_FUNCTION Index operator()(Index i) const { return last - i % 4; }
  KOKKOS_FUNCTION void operator()(Index i, winnow::Sink<int>& sink) const {
    sink.add((*this)(i), 1);
  }
};

void skip_without_room(Index gibibytes) {
  std::size_t free = 0;
  std::size_t all = 0;
  REQUIRE(cudaMemGetInfo(&free, &all) == cudaSuccess);
  if (static_cast<Index>(free >> 30U) < gibibytes)
    SKIP("this needs " << gibibytes << " GiB of GPU memory");
}

struct Bulky {
  Index words[16];
};

struct BulkyIfLast {
  Index last;
  KOKKOS_FUNCTION Bulky operator()(Index i) const { return {{i}}; }
  KOKKOS_FUNCTION bool operator()(const Bulky& item) const { return item.words[0] == last; }
};

TEST_CASE("a copy of large items from a source of over 2^31 tiles") {
  constexpr Index n = (Index{1} << 39) + 1;
  const Vector<Bulky, Device> out("out", 1);
  const auto count = scalar<Device, Index>(77);
  const BulkyIfLast if_last{n - 1};
  winnow::copy_if(Device(), winnow::computed(n, if_last), if_last, out, count);
  CHECK(value_of(count) == 1);
  CHECK(to_vector(out)[0].words[0] == n - 1);
}

TEST_CASE("buckets of over 2^31 keys") {
  skip_without_room(12);
  constexpr Index n = (Index{1} << 31) + 1;
  const Vector<Index, Device> offsets("offsets", 3);
  const Vector<unsigned, Device> indices("indices", n);
  const auto rejected = scalar<Device, Index>(77);
  winnow::bucket_by(Device(), winnow::computed(n, OnlyLast{0}), offsets, indices, rejected);
  CHECK(to_vector(offsets) == Indices{0, n - 1, n});
  CHECK(to_vector<Index>(Kokkos::subview(indices, std::pair(n - 2, n))) == Indices{n - 1, 0});
  CHECK(value_of(rejected) == 0);
}

TEST_CASE("a target of over 2^32 bins") {
  skip_without_room(24);
  constexpr Index n_bins = (Index{1} << 32) + 1;
  const Vector<int, Device> totals("totals", n_bins);
  const AddAtEnd at_end{n_bins - 1};
  winnow::bincount(Device(), winnow::computed(4000, at_end), totals);
  winnow::scatter(Device(), Range<Device>(0, 4000), totals, winnow::Sum{}, at_end);
  CHECK(to_vector(Kokkos::subview(totals, std::pair(n_bins - 4, n_bins))) == std::vector(4, 2000));
  CHECK(winnow::count_if(Device(), totals) == 4);
}
#endif

struct Sparse {
  KOKKOS_FUNCTION bool operator()(Index i) const { return i % (1 << 22) == 5; }
};

SPACE_TEST("hits keep their slots across the sections of a long source") {
  const Vector<Index, TestType> out("out", 40);
  const auto count = scalar<TestType>(77);
  winnow::find_indices(TestType(), winnow::computed(Index{40} << 22, Sparse{}), out, count);
  Indices expected(40);
  for (Index hit = 0; hit < 40; ++hit) expected[hit] = (hit << 22) + 5;
  CHECK(to_vector(out) == expected);
  CHECK(value_of(count) == 40);
}

struct OnlyLastColumn {
  Index last;
  KOKKOS_FUNCTION std::uint8_t operator()(Index /*row*/, Index column) const {
    return column == last ? 1 : 0;
  }
};

SPACE_TEST("selection from a row and a segment of billions of items") {
  const TestType exec;
  constexpr Index n = (Index{1} << 32) + 1;
  const auto source = winnow::computed(n, OnlyLast{n - 1});
  const auto row = winnow::computed(1, n, OnlyLastColumn{n - 1});
  CHECK(to_vector(winnow::largest_k_per_row(exec, row, 2).indices) == Indices{n - 1, 0});
  const auto offsets = to_view<TestType, Index>({0, 5, n});
  CHECK(to_vector(winnow::largest_k_per_segment(exec, offsets, source, 2).indices) ==
        Indices{0, 1, n - 1, 5});
  CHECK_THROWS_AS(winnow::largest_k_per_segment(exec, offsets, source, 1 << 21),
                  std::invalid_argument);
  if constexpr (!winnow::detail::is_cpu<TestType>) {
    for (const Index k : {500, 2000})
      CHECK(to_vector(winnow::largest_k(exec, source, k).indices)[0] == n - 1);
    CHECK(winnow::kth_largest(exec, source, 0) == 1);
  }
}

template <class Exec>
void set_around(const winnow::BitMask<typename Exec::memory_space>& mask, Index middle) {
  Kokkos::parallel_for(
      Range<Exec>(0, 1), KOKKOS_LAMBDA(Index) {
        mask.set_range(middle - 2, middle + 1);
        mask.set(mask.size() - 1);
      });
}

SPACE_TEST("a mask of more than 2^32 bits") {
  const TestType exec;
  constexpr Index middle = Index{1} << 32;
  constexpr Index n = middle + 77;
  const winnow::BitMask<typename TestType::memory_space> mask(exec, "mask", n);
  set_around<TestType>(mask, middle);
  const auto hits = winnow::filter_segments(exec, to_view<TestType, Index>({0, middle, n}), mask);
  CHECK(to_vector(hits.offsets) == Indices{0, 2, 4});
  CHECK(to_vector(hits.indices) == Indices{middle - 2, middle - 1, middle, n - 1});
  CHECK(to_vector(winnow::backfill_plan(exec, mask).from) == Indices{n - 4, n - 3, n - 2});
  winnow::mask_not(exec, mask, mask);
  CHECK(winnow::count_if(exec, mask) == n - 4);
  const winnow::BitMask<typename TestType::memory_space> few(exec, "few", n);
  set_around<TestType>(few, middle + 1);
  winnow::mask_and(exec, mask, few, mask);
  CHECK(to_vector(winnow::find_indices(exec, mask)) == Indices{middle + 1});
  winnow::mask_or(exec, mask, few, mask);
  CHECK(winnow::count_if(exec, mask) == 4);
}

}  // namespace test
