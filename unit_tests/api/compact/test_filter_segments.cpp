#include "support.hpp"

#include <winnow/compact.hpp>

namespace test {

template <class Exec>
void check_filter(const std::vector<int>& offsets, int limit) {
  const auto items = random_items<float>(offsets.back(), 0, 99);
  Indices new_offsets{0};
  Indices indices;
  for (std::size_t segment = 0; segment + 1 < offsets.size(); ++segment) {
    for (int i = offsets[segment]; i < offsets[segment + 1]; ++i) {
      if (items[i] < static_cast<float>(limit)) indices.push_back(i);
    }
    new_offsets.push_back(std::ssize(indices));
  }
  const auto offsets_view = to_view<Exec>(offsets);
  const auto view = to_view<Exec>(items);
  const auto hits = winnow::filter_segments(Exec(), offsets_view, view, winnow::less_than(limit));
  CHECK(identical(to_vector(hits.offsets), new_offsets));
  CHECK(identical(to_vector(hits.indices), indices));

  const Vector<unsigned, Exec> out_offsets("out_offsets", offsets.size());
  const Vector<int, Exec> out("out", indices.size() / 2);
  const auto count = scalar<Exec>(77);
  winnow::filter_segments(Exec(), offsets_view, view, winnow::less_than(limit), out_offsets, out,
                          count);
  CHECK(value_of(count) == std::ssize(indices));
  indices.resize(out.size());
  CHECK(identical(to_vector<Index>(out_offsets), new_offsets));
  CHECK(identical(to_vector<Index>(out), indices));
}

SPACE_TEST("filter_segments with empty, short and dominant segments") {
  for (const Index n : sizes) {
    for (const Index segments : {Index{1}, n / 10 + 2, 2 * n + 2}) {
      // The last segment holds at least half of the items.
      auto offsets = random_items<int>(segments + 1, 0, n / 2);
      std::sort(offsets.begin(), offsets.end());
      offsets.front() = 0;
      offsets.back() = static_cast<int>(n);
      CAPTURE(n, segments);
      check_filter<TestType>(offsets, n % 2 == 0 ? 100 : 30);
    }
  }
  check_filter<TestType>({0}, 50);
  check_filter<TestType>({0, 65'535, 65'536, 65'537, 131'072, 131'072}, 100);
}

SPACE_TEST("filter_segments refuses offsets that do not ascend from 0 to n") {
  const auto items = to_view<TestType>(std::vector<float>(10, 1));
  const auto pass = winnow::less_than(2);
  for (const std::vector<int>& offsets : std::vector<std::vector<int>>{
           {1, 10}, {0, 9}, {0, 11}, {0, 7, 3, 10}, {0, -5, 1 << 30, 10}, {0}}) {
    const auto view = to_view<TestType>(offsets);
    CHECK_THROWS_AS(winnow::filter_segments(TestType(), view, items, pass), std::invalid_argument);
    const auto count = scalar<TestType>(77);
    winnow::filter_segments(TestType(), view, items, pass,
                            Vector<int, TestType>("new_offsets", offsets.size()),
                            Vector<int, TestType>("out", 10), count);
    CHECK(value_of(count) == winnow::no_index);
  }
  CHECK_THROWS_AS(winnow::filter_segments(TestType(), Vector<int, TestType>(), items, pass),
                  std::invalid_argument);
}

}  // namespace test
