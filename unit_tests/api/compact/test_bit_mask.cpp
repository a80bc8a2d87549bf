#include "support.hpp"

#include <winnow/compact.hpp>

namespace test {

template <class Exec>
using Mask = winnow::BitMask<typename Exec::memory_space>;

std::vector<std::uint32_t> serial_words(const std::vector<int>& flags) {
  std::vector<std::uint32_t> words((flags.size() + 31) / 32);
  for (std::size_t i = 0; i < flags.size(); ++i)
    words[i / 32] |= (flags[i] != 0 ? 1U : 0U) << i % 32;
  return words;
}

SPACE_TEST("make_mask packs the hits, and a mask is a source") {
  const TestType exec;
  for (const Index n : sizes) {
    CAPTURE(n);
    const auto flags = random_items<int>(n, 0, 1);
    const auto mask = winnow::make_mask(exec, to_view<TestType>(flags));
    const Indices hits = serial_find(flags, [](int flag) { return flag != 0; });
    CHECK(mask.size() == n);
    CHECK(identical(to_vector(mask.words()), serial_words(flags)));
    CHECK(identical(to_vector(winnow::find_indices(exec, mask)), hits));
    CHECK(winnow::count_if(exec, mask) == static_cast<Index>(hits.size()));
    CHECK(winnow::count_if(exec, mask, winnow::less_than(1)) ==
          n - static_cast<Index>(hits.size()));

    winnow::make_mask(exec, to_view<TestType>(std::vector<int>(n)), mask);
    CHECK(winnow::count_if(exec, mask) == 0);
  }
}

SPACE_TEST("and, or and not keep the bits past the end clear") {
  const TestType exec;
  for (const Index n : {0, 63, 64, 65, 100'001}) {
    const auto left = random_items<int>(n, 0, 1);
    const auto right = random_items<int>(n, 0, 1, 2);
    const auto expected = [&](const auto& logic) {
      std::vector<int> flags(n);
      std::transform(left.begin(), left.end(), right.begin(), flags.begin(), logic);
      return serial_words(flags);
    };
    const auto first = winnow::make_mask(exec, to_view<TestType>(left));
    const auto second = winnow::make_mask(exec, to_view<TestType>(right));
    CHECK(identical(to_vector(winnow::mask_and(exec, first, second).words()),
                    expected(std::bit_and<>{})));
    CHECK(identical(to_vector(winnow::mask_or(exec, first, second).words()),
                    expected(std::bit_or<>{})));

    winnow::mask_or(exec, first, winnow::mask_not(exec, first), second);
    CHECK(winnow::count_if(exec, second) == n);
    winnow::mask_not(exec, second, second);
    CHECK(winnow::count_if(exec, second) == 0);
    CHECK_THROWS_AS(winnow::mask_and(exec, first, Mask<TestType>(exec, "longer", n + 1)),
                    std::invalid_argument);
  }
}

SPACE_TEST("a full mask has n hits, and its negation none") {
  const TestType exec;
  for (const Index n : {63, 64, 65}) {
    CAPTURE(n);
    const std::vector<int> ones(n, 1);
    const auto full = winnow::make_mask(exec, to_view<TestType>(ones));
    const auto empty = winnow::mask_not(exec, full);
    const auto whole = to_view<TestType, Index>({0, n});
    CHECK(to_vector(full.words()) == serial_words(ones));
    CHECK(to_vector(winnow::find_indices(exec, full)) == serial_best(ones, n));
    CHECK(winnow::find_indices(exec, empty).size() == 0);
    CHECK(winnow::count_if(exec, full, winnow::less_than(1)) == 0);
    CHECK(winnow::count_if(exec, empty, winnow::less_than(1)) == n);
    CHECK(to_vector(winnow::filter_segments(exec, whole, full).offsets) == Indices{0, n});
    CHECK(to_vector(winnow::filter_segments(exec, whole, empty).offsets) == Indices{0, 0});
  }
}

/// Sets [firsts(i), firsts(i) + lengths(i)), and returns how many calls said that they did not fit.
template <class Exec>
int set_ranges(const Mask<Exec>& mask, const Vector<int, Exec>& firsts,
               const Vector<int, Exec>& lengths) {
  int outside = 0;
  Kokkos::parallel_reduce(
      Range<Exec>(0, static_cast<Index>(firsts.size())),
      KOKKOS_LAMBDA(Index i, int& sum) {
        const int first = firsts(i);
        if (!(lengths(i) == 1 ? mask.set(first) : mask.set_range(first, first + lengths(i)))) ++sum;
      },
      outside);
  return outside;
}

template <class Exec>
Vector<int, Exec> test_each(const Mask<Exec>& mask) {
  Vector<int, Exec> flags("flags", mask.size() + 40);
  Kokkos::parallel_for(
      Range<Exec>(0, mask.size() + 40),
      KOKKOS_LAMBDA(Index i) { flags(i) = mask.test(i) ? 1 : 0; });
  return flags;
}

SPACE_TEST("set and set_range from many threads, also past both ends") {
  for (const auto& [n, calls, longest] : std::vector<std::tuple<int, int, int>>{
           {45, 20, 1}, {100'001, 1000, 100}, {999, 200'000, 2}}) {
    const auto firsts = random_items<int>(calls, -5, n + 5);
    const auto lengths = random_items<int>(calls, -1, longest, 2);
    std::vector<int> flags(n);
    int outside = 0;
    for (int call = 0; call < calls; ++call) {
      const int last = firsts[call] + lengths[call];
      for (int i = std::max(firsts[call], 0); i < std::min(last, n); ++i) flags[i] = 1;
      if (lengths[call] > 0 && (firsts[call] < 0 || last > n)) ++outside;
    }
    const Mask<TestType> mask(TestType(), "mask", n);
    CHECK(set_ranges<TestType>(mask, to_view<TestType>(firsts), to_view<TestType>(lengths)) ==
          outside);
    CHECK(identical(to_vector(mask.words()), serial_words(flags)));
    flags.resize(n + 40);
    CHECK(identical(to_vector(test_each<TestType>(mask)), flags));
    mask.clear(TestType());
    CHECK(winnow::count_if(TestType(), mask) == 0);
  }
}

}  // namespace test
