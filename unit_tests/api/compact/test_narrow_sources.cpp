// Selection and accumulation from bytes at any address, and from the bits of a mask.
#include "rows_support.hpp"

#include <winnow/winnow.hpp>

namespace test {

SPACE_TEST("bytes at any address, per row and per bin") {
  constexpr Index columns = 300;
  constexpr Index n_bins = 200;
  const TestType exec;
  const auto bins = random_items<std::uint8_t>(9 * columns, 0, n_bins - 1);
  const auto items = random_items<std::uint8_t>(9 * columns, 0, 255, 2);
  std::vector<std::uint8_t> least(n_bins, 255);
  Indices firsts(n_bins, winnow::no_index);
  Indices pairs(4);
  for (Index i = 0; i < std::ssize(items); ++i) {
    if (firsts[bins[i]] < 0 || items[i] < least[bins[i]]) firsts[bins[i]] = i;
    least[bins[i]] = std::min(least[bins[i]], items[i]);
    ++pairs[bins[i] / 128 * 2 + items[i] / 128];
  }
  for (Index skipped = 1; skipped < 16; ++skipped) {
    CAPTURE(skipped);
    const auto by = to_subview<TestType>(bins, 16 - skipped);
    const auto bytes = to_subview<TestType>(items, skipped);
    const auto best = winnow::smallest_k_per_row(
        exec, Matrix<std::uint8_t, TestType>(bytes.data(), 9, columns), 20);
    check_winners(items, columns, best.values, best.indices);
    const auto target = to_subview<TestType>(std::vector<std::uint8_t>(n_bins, 255), skipped);
    winnow::scatter_min(exec, by, bytes, target);
    CHECK(identical(to_vector(target), least));
    CHECK(identical(to_vector(winnow::scatter_argmin(exec, by, bytes, n_bins).indices), firsts));
    const auto halves = winnow::uniform_bins(2, 0, 256);
    CHECK(to_vector(winnow::histogram2d(exec, by, bytes, halves, halves).counts) == pairs);
  }
}

SPACE_TEST("the tail of a negated mask is no item") {
  const TestType exec;
  for (const Index n : {63, 64, 65}) {
    CAPTURE(n);
    std::vector<std::uint8_t> flags(n, 255);
    flags.back() = 0;
    const auto last = winnow::mask_not(exec, winnow::make_mask(exec, to_view<TestType>(flags)));
    CHECK(to_vector(winnow::largest_k(exec, last, 2).indices) == Indices{n - 1, 0});
    CHECK(to_vector(winnow::bincount(exec, last, 2)) == Indices{n - 1, 1});
    CHECK(winnow::exact_sum(exec, last) == 1);
  }
}

}  // namespace test
