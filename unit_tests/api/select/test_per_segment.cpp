#include "lists_support.hpp"

#include <catch2/matchers/catch_matchers_string.hpp>
#include <winnow/select.hpp>

#include <numeric>

namespace test {

using Catch::Matchers::ContainsSubstring;

Indices offsets_of(const Indices& lengths) {
  Indices offsets(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), offsets.begin() + 1);
  return offsets;
}

/// Many short and empty segments, and among them some of every other order of magnitude.
Indices unequal_lengths() {
  Indices lengths = random_items<Index>(18'000, 0, 9);
  const Indices longer{65, 127, 1000, 2049, 5000, 20'000, 140'001, 300'000};
  for (Index i = 0; i < std::ssize(longer); ++i) lengths[i * 2500] = longer[i];
  return lengths;
}

template <class Exec, class K>
void check_segments(const std::vector<float>& items, const Indices& lengths, const K& k,
                    Indices ks) {
  const Indices offsets = offsets_of(lengths);
  const auto best =
      winnow::smallest_k_per_segment(Exec(), to_view<Exec>(offsets), to_view<Exec>(items), k);
  const Indices expected = serial_winners(items, offsets, [&](Index s) { return ks[s]; });
  for (std::size_t s = 0; s < ks.size(); ++s) ks[s] = std::min(ks[s], lengths[s]);
  CHECK(identical(to_vector(best.offsets), offsets_of(ks)));
  CHECK(identical(to_vector(best.indices), expected));
  CHECK(identical(to_vector(best.values), gather(items, expected)));
}

SPACE_TEST("wildly unequal segments") {
  const Indices lengths = unequal_lengths();
  const Index n = offsets_of(lengths).back();
  for (const Index k : {Index{0}, Index{3}, Index{100}, Index{1024}, Index{3000}, n + 1}) {
    CAPTURE(k);
    check_segments<TestType>(items_of(Kind::random, n), lengths, k, Indices(lengths.size(), k));
  }
  Indices ks = random_items<Index>(std::ssize(lengths), 0, 6);
  for (const Kind kind : kinds) {
    CAPTURE(kind);
    for (Index s = 0; s < std::ssize(ks); s += 2500)
      ks[s] = Index{3} << (s / 2500 + static_cast<Index>(kind) * 2) % 12;
    check_segments<TestType>(items_of(kind, n), lengths, to_view<TestType>(ks), ks);
  }
}

SPACE_TEST("ties, NaN, signed zeros and the worst number in a segment, in both directions") {
  auto lists = close_calls();
  for (const Kind kind : {Kind::two_values, Kind::zeros_and_nans}) {
    for (const Index length : {300, 9001}) lists.push_back(items_of(kind, length));
  }
  std::vector<float> items;
  Indices lengths;
  for (const auto& list : lists) {
    items.insert(items.end(), list.begin(), list.end());
    lengths.push_back(std::ssize(list));
  }
  const Indices offsets = offsets_of(lengths);
  for (const Index k : {2, 3, 290, 9000}) {
    CAPTURE(k);
    check_segments<TestType>(items, lengths, k, Indices(lengths.size(), k));
    const auto best = winnow::largest_k_per_segment(TestType(), to_view<TestType>(offsets),
                                                    to_view<TestType>(items), k);
    const Indices expected = serial_winners(
        items, offsets, [&](Index) { return k; }, true);
    CHECK(identical(to_vector(best.indices), expected));
    CHECK(identical(to_vector(best.values), gather(items, expected)));
  }
  const auto lowest = to_view<TestType>(std::vector<std::int16_t>(5000, INT16_MIN));
  const auto firsts =
      winnow::largest_k_per_segment(TestType(), to_view<TestType, Index>({0, 3, 5000}), lowest, 2);
  CHECK(to_vector(firsts.indices) == Indices{0, 1, 3, 4});
}

SPACE_TEST("empty segments, and no segments") {
  check_segments<TestType>({5, 3, 1, 2}, {0, 1, 3}, 2, {2, 2, 2});
  check_segments<TestType>({}, {0, 0}, 2, {2, 2});
  check_segments<TestType>({}, {}, 2, {});
  const auto none = winnow::smallest_k_per_segment(TestType(), Vector<Index, TestType>(),
                                                   Vector<float, TestType>(), 2);
  CHECK(none.offsets.size() + none.values.size() == 0);
}

SPACE_TEST("the output form fills as far as it reaches") {
  const Indices offsets = offsets_of(unequal_lengths());
  const auto items = random_items<std::int16_t>(offsets.back(), -30'000, 30'000);
  const Indices expected = serial_winners(
      items, offsets, [](Index) { return 200; }, true);
  const Vector<unsigned, TestType> new_offsets("new_offsets", offsets.size());
  for (const Index room : {Index{0}, std::ssize(expected) / 2, std::ssize(expected) + 9}) {
    const Vector<std::int16_t, TestType> values("values", room);
    const Vector<int, TestType> indices("indices", room);
    const auto count = scalar<TestType>(77);
    winnow::largest_k_per_segment(TestType(), to_view<TestType>(offsets), to_view<TestType>(items),
                                  200, new_offsets, values, indices, count);
    CHECK(value_of(count) == std::ssize(expected));
    CHECK(to_vector(new_offsets).back() == expected.size());
    Indices reached = expected;
    reached.resize(room, winnow::no_index);
    CHECK(identical(to_vector<Index>(indices), reached));
  }
}

SPACE_TEST("bad offsets and bad k are reported, and nothing is written") {
  const TestType exec;
  const auto items = to_view<TestType, float>({5, 3, 1, 2});
  const auto good = to_view<TestType, Index>({0, 1, 4});
  const auto new_offsets = to_view<TestType, Index>({7, 7, 7});
  const auto values = to_view<TestType, float>({7, 7, 7, 7});
  const Vector<Index, TestType> indices("indices", 4);
  for (const Indices& bad : std::vector<Indices>{{1, 2, 4}, {0, 5, 4}, {0, 1, 3}, {0, -1, 4}}) {
    const auto offsets = to_view<TestType>(bad, "rows");
    CHECK_THROWS_WITH(winnow::smallest_k_per_segment(exec, offsets, items, 2),
                      ContainsSubstring("\"rows\" must ascend from 0 to 4"));
    const auto count = scalar<TestType>(77);
    winnow::smallest_k_per_segment(exec, offsets, items, 2, new_offsets, values, indices, count);
    CHECK(value_of(count) == winnow::no_index);
  }
  CHECK(to_vector(new_offsets) == Indices(3, 7));
  CHECK(to_vector(values) == std::vector<float>(4, 7));
  CHECK_THROWS_WITH(
      winnow::smallest_k_per_segment(exec, good, items, to_view<TestType, Index>({1, -2})),
      ContainsSubstring("segment 1 of View \"items\" is negative"));
  CHECK_THROWS_AS(winnow::smallest_k_per_segment(exec, good, items, good), std::invalid_argument);
  CHECK_THROWS_AS(winnow::smallest_k_per_segment(exec, good, items, -1), std::invalid_argument);
  CHECK(to_vector(winnow::smallest_k_per_segment(exec, good, items, 2).indices) ==
        Indices{0, 2, 3});
}

SPACE_TEST("the best item of each segment, or none") {
  const TestType exec;
  const Indices offsets{0, 0, 1, 9, 9, 9, 700, 100'000, 100'003, 100'003};
  const Index segments = std::ssize(offsets) - 1;
  const auto values = to_view<TestType>(std::vector<float>(segments + 1, 7));
  const auto indices = to_view<TestType>(std::vector<int>(segments + 1, 7));
  const auto count = scalar<TestType>(77);
  for (const Kind kind : kinds) {
    const auto items = items_of(kind, offsets.back());
    const auto view = to_view<TestType>(items);
    const auto expected = [&](bool largest) {
      std::pair best{std::vector<float>(segments, largest ? -inf : inf), Indices(segments, -1)};
      for (Index s = 0; s < segments; ++s) {
        const Indices bounds{offsets[s], offsets[s + 1]};
        for (const Index i : serial_winners(
                 items, bounds, [](Index) { return 1; }, largest)) {
          best.first[s] = items[i];
          best.second[s] = i;
        }
      }
      return best;
    };
    const auto most = winnow::argmax_per_segment(exec, to_view<TestType>(offsets), view);
    CHECK(identical(to_vector(most.values), expected(true).first));
    CHECK(identical(to_vector(most.indices), expected(true).second));

    auto [least, where] = expected(false);
    least.push_back(7);
    where.push_back(7);
    winnow::argmin_per_segment(exec, to_view<TestType>(offsets), view, values, indices, count);
    CHECK(value_of(count) == 5);
    const auto bad = to_view<TestType>(Indices{0, 9, 5, 100'003});
    winnow::argmin_per_segment(exec, bad, view, values, indices, count);
    CHECK(value_of(count) == winnow::no_index);
    CHECK(identical(to_vector(values), least));
    CHECK(identical(to_vector<Index>(indices), where));
    CHECK_THROWS_AS(winnow::argmin_per_segment(exec, bad, view), std::invalid_argument);
  }
  const Vector<float, TestType> none;
  CHECK(winnow::argmin_per_segment(exec, Vector<Index, TestType>(), none).indices.size() == 0);
  CHECK(
      to_vector(winnow::argmin_per_segment(exec, to_view<TestType>(Indices{0, 0}), none).indices) ==
      Indices{-1});
}

}  // namespace test
