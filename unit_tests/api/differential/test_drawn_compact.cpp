#include "draw.hpp"
#include "pushes_support.hpp"

#include <numeric>

namespace test {

template <class Exec, class Kind>
struct Compaction {
  using T = typename Kind::T;

  static void run(Draw& draw) {
    const Exec exec;
    const Shape shape(draw);
    const Index n = shape.size();
    const auto items = draw.items<T>(n);
    const auto source = Kind::template place<Exec>(draw, shape, items);
    const T limit = n == 0 ? T{} : items[draw.below(n)];
    const auto is_hit = winnow::at_most(limit);
    Indices hits = serial_find(items, [&](T item) { return item <= limit; });
    const Index room = draw.size(n + 2);
    const auto count = scalar<Exec, Index>(77);
    const Index call = draw.below(9);
    CAPTURE(call, shape.rows, shape.columns);
    if (call == 0) {
      CHECK(winnow::count_if(exec, source, is_hit) == std::ssize(hits));
    } else if (call == 1) {
      CHECK(identical(to_vector(winnow::find_indices(exec, source, is_hit)), hits));
    } else if (call == 2) {
      const auto out = to_view<Exec>(Indices(room, -7));
      winnow::find_indices(exec, source, is_hit, out, count);
      CHECK(value_of(count) == std::ssize(hits));
      hits.resize(room, -7);
      CHECK(identical(to_vector(out), hits));
    } else if (call == 3) {
      CHECK(identical(to_vector(winnow::copy_if(exec, source, is_hit)), gather(items, hits)));
    } else if (call == 4) {
      const Vector<T, Exec> out("out", room);
      winnow::copy_if(exec, source, is_hit, out, count);
      auto expected = gather(items, hits);
      expected.resize(room);
      CHECK(identical(to_vector(out), expected));
    } else if (call == 5) {
      std::vector<std::uint32_t> words((n + 31) / 32);
      for (const Index hit : hits) words[hit / 32] |= 1U << hit % 32;
      CHECK(identical(to_vector(winnow::make_mask(exec, source, is_hit).words()), words));
    } else if (call == 6) {
      check_plan(winnow::backfill_plan(exec, source, is_hit), hits, n);
    } else if (call == 7) {
      const auto moved = to_view<Exec>(items);
      CHECK(winnow::remove_if(exec, source, is_hit, winnow::arrays(moved)) == n - std::ssize(hits));
      CHECK(identical(to_vector(moved), gather(items, serial_backfill(n, hits))));
    } else {
      Indices offsets = draw.offsets(n);
      const auto kept = winnow::filter_segments(exec, to_view<Exec>(offsets), source, is_hit);
      for (Index& offset : offsets)
        offset = std::lower_bound(hits.begin(), hits.end(), offset) - hits.begin();
      CHECK(identical(to_vector(kept.offsets), offsets));
      CHECK(identical(to_vector(kept.indices), hits));
    }
  }

  template <class Plan>
  static void check_plan(const Plan& plan, const Indices& hits, Index n) {
    const Index new_end = n - std::ssize(hits);
    Indices from;
    for (Index i = new_end; i < n; ++i) {
      if (!std::binary_search(hits.begin(), hits.end(), i)) from.push_back(i);
    }
    CHECK(identical(to_vector(plan.from), from));
    CHECK(identical(to_vector(plan.to), Indices(hits.begin(), hits.begin() + std::ssize(from))));
  }
};

template <class Exec, class Kind>
struct Bucketing {
  static void run(Draw& draw) {
    const Shape shape(draw);
    const Index buckets = 1 + draw.size(300'000);
    const Indices keys = draw.numbers(shape.size(), buckets);
    const auto source = Kind::template place<Exec>(draw, shape, keys);
    const auto lists = winnow::bucket_by(Exec(), source, buckets);
    Indices offsets(buckets + 1);
    for (const Index key : keys) ++offsets[key + 1];
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    CHECK(identical(to_vector(lists.offsets), offsets));
    CHECK(identical(to_vector(lists.indices), serial_best(keys, shape.size())));
  }
};

template <class Exec, class /*Kind*/>
struct Listing {
  static void run(Draw& draw) {
    const Indices offsets = draw.offsets(draw.size(100'000));
    Indices lengths(offsets.size());
    std::adjacent_difference(offsets.begin(), offsets.end(), lengths.begin());
    check_lists<Exec>(lengths, offsets.back() * draw.below(4) / 2);
  }
};

SPACE_TEST("drawn cases of make_lists") { run_cases<TestType, Listing, Flat<Index>>(2); }

SPACE_TEST("drawn cases of compaction") {
  run_cases<TestType, Compaction, Flat<float>, Flat<std::uint8_t>, Flat<Index>, Strided<double>>();
}

SPACE_TEST("drawn cases of bucket_by") { run_cases<TestType, Bucketing, Flat<Index>>(); }

}  // namespace test
