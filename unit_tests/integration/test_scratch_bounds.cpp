// No call takes more scratch than the docs say.
#include "support.hpp"
#include "tuning_support.hpp"

#include <winnow/winnow.hpp>

namespace test {

template <class Call>
std::size_t scratch_of(const Call& call) {
  winnow::release_scratch();
  call();
  return winnow::scratch_bytes();
}

template <class T, class Exec>
using Columns = Kokkos::View<const T**, Kokkos::LayoutLeft, typename Exec::memory_space>;

SPACE_TEST("compaction needs at most 2 bits of scratch per item, and 1 MiB") {
  constexpr Index n = 60'000'000;
  const TestType exec;
  const Vector<std::uint8_t, TestType> flags("flags", n);
  const Columns<std::uint8_t, TestType> matrix(flags.data(), 6000, n / 6000);
  constexpr std::size_t bound = n / 4 + (1 << 20);
  CHECK(scratch_of([&] { winnow::copy_if(exec, flags); }) <= bound);
  CHECK(scratch_of([&] {
          winnow::copy_if(exec, flags, Vector<std::uint8_t, TestType>(), scalar<TestType>(0));
        }) <= bound);
  CHECK(scratch_of([&] { winnow::find_indices(exec, matrix); }) <= bound);
  CHECK(scratch_of([&] { winnow::backfill_plan(exec, flags); }) <= bound);
  CHECK(scratch_of([&] {
          winnow::filter_segments(exec, to_view<TestType, Index>({0, n}), flags);
        }) <= bound);
  CHECK(scratch_of([&] { winnow::bucket_by(exec, flags, 255); }) <= bound);
}

struct Scrambled {
  KOKKOS_FUNCTION int operator()(Index i) const { return static_cast<int>(i * 0x9E3779B9U); }
  KOKKOS_FUNCTION int operator()(Index row, Index column) const { return (*this)(row + column); }
};

SPACE_TEST("selection needs at most 64 bytes per winner, 2% of the input, and 16 MiB") {
  const Index n = Index{1} << (winnow::detail::is_cpu<TestType> ? 27 : 32);
  const TestType exec;
  const auto items = winnow::computed(n, Scrambled{});
  const auto bound = [&](Index winners) {
    return std::size_t(64 * winners + n * 4 / 50 + (16 << 20));
  };
  CHECK(scratch_of([&] { winnow::kth_smallest(exec, items, n / 2); }) <= bound(0));
  std::vector<double> fractions(16);
  for (int at = 0; at < 16; ++at) fractions[at] = (at + 1) / 17.0;
  CHECK(scratch_of([&] {
          // The values that a first call stores to time the function come on top of this bound.
          auto tuning = default_tuning<TestType>();
          tuning.costs = never_storing;
          const winnow::detail::ScopedTuning untimed(tuning);
          winnow::quantiles(exec, items, fractions);
        }) <= bound(0));
  const auto offsets = to_view<TestType, Index>({0, 9, n / 3, n});
  for (const Index k : {10, 1000, 1500, 1'000'000}) {
    CAPTURE(k);
    CHECK(scratch_of([&] { winnow::smallest_k(exec, items, k); }) <= bound(k));
    if (k > 1500) continue;
    CHECK(scratch_of([&] {
            winnow::smallest_k_per_row(exec, winnow::computed(8, n / 8, Scrambled{}), k);
          }) <= bound(8 * k));
    CHECK(scratch_of([&] { winnow::smallest_k_per_segment(exec, offsets, items, k); }) <=
          bound(3 * k));
  }
}

SPACE_TEST("the copies of column-major rows stay within the bound of selection") {
  constexpr Index rows = 100;
  constexpr Index columns = 70'000;
  const Vector<double, TestType> zeros("zeros", rows * columns);
  const Columns<double, TestType> matrix(zeros.data(), rows, columns);
  for (const Index k : {1100, 14'000, 34'000}) {
    CAPTURE(k);
    CHECK(scratch_of([&] { winnow::smallest_k_per_row(TestType(), matrix, k); }) <=
          64 * k * rows + 8 * zeros.size() / 50 + (16 << 20));
  }
}

SPACE_TEST("accumulation needs at most the size of its input, and 64 MiB") {
  constexpr Index n = 1'000'000;
  const TestType exec;
  for (const Index n_bins : {2'000'000, 10'000'000}) {
    const auto bins = to_view<TestType>(random_items<int>(n, 0, n_bins - 1));
    const auto values = to_view<TestType>(std::vector<float>(n, 1));
    const Vector<float, TestType> totals("totals", n_bins);
    constexpr std::size_t bound = 8 * n + (64 << 20);
    CHECK(scratch_of([&] { winnow::bincount(exec, bins, n_bins); }) <= bound - 4 * n);
    CHECK(scratch_of([&] { winnow::scatter_add(exec, bins, values, totals); }) <= bound);
    CHECK(scratch_of([&] { winnow::scatter_add(exec, bins, values, totals, winnow::exact); }) <=
          bound);
    CHECK(winnow::exact_sum(exec, totals) == 2 * n);
  }
}

}  // namespace test
