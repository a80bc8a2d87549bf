#include "emulated_support.hpp"

#include "pushes_support.hpp"

namespace test {

/// Calls `check(items, limit, hits)` for few, half and all hits, in one tile and in more tiles than
/// teams run at once. Returns the kernels of the last.
template <class Check>
Kernels for_each_density(const Check& check) {
  Emulation emulation;
  emulation.tuning.compact.tile_bytes = 64 << 10;
  Kernels kernels;
  for (const auto& [n, limit] :
       {std::pair{33, 100}, {9001, 100}, {50'001, 50}, {150'001, 30}, {300'001, 1}}) {
    CAPTURE(n, limit);
    const auto items = random_items<int>(n, 0, 99);
    const int below = limit;
    const Indices hits = serial_find(items, [&](int item) { return item < below; });
    kernels = emulation.run([&] { check(items, winnow::less_than(below), hits); });
  }
  return kernels;
}

TEST_CASE("compaction in one pass") {
  const Kernels kernels = for_each_density([](const auto& items, auto passes, const Indices& hits) {
    const Vector<Index, Host> out("out", hits.size());
    const auto count = scalar<Host>(Index{-1});
    winnow::find_indices(Host(), to_view<Host>(items), passes, out, count);
    CHECK(value_of(count) == std::ssize(hits));
    CHECK(identical(to_vector(out), hits));
  });
  CHECK(kernels.first("compact::one_pass").teams > 1);
}

TEST_CASE("compaction in one pass with the values, from an unaligned source") {
  const Kernels kernels = for_each_density([](const auto& items, auto passes, const Indices& hits) {
    const Vector<int, Host> out("out", hits.size());
    const auto count = scalar<Host>(Index{-1});
    winnow::copy_if(Host(), to_subview<Host>(items, std::ssize(items) % 3), passes, out, count);
    CHECK(value_of(count) == std::ssize(hits));
    CHECK(identical(to_vector(out), gather(items, hits)));
  });
  CHECK(kernels.first("compact::one_pass").kernel_type.find("TileAsValues") != std::string::npos);
}

TEST_CASE("teams pack the lists that fit their rows, and the others are made again") {
  Indices lengths = random_items<Index>(5001, 0, 70);
  lengths[4000] = 5000;
  for (const Index room : {100'000, 200'000})
    CHECK(Emulation{}.run([&] { check_lists<Host>(lengths, room); }).has("make_lists::pack"));
}

TEST_CASE("compaction in two passes") {
  const Kernels kernels = for_each_density([](const auto& items, auto passes, const Indices& hits) {
    CHECK(identical(to_vector(winnow::find_indices(Host(), to_view<Host>(items), passes)), hits));
  });
  CHECK(kernels.first("compact::emit").teams > 1);
}

TEST_CASE("compaction into a mask, and from it") {
  const Kernels kernels = for_each_density([](const auto& items, auto passes, const Indices& hits) {
    const auto mask = winnow::make_mask(Host(), to_view<Host>(items), passes);
    std::vector<std::uint32_t> words((items.size() + 31) / 32);
    for (const Index hit : hits) words[hit / 32] |= 1U << hit % 32;
    CHECK(identical(to_vector(mask.words()), words));
    CHECK(identical(to_vector(winnow::find_indices(Host(), mask)), hits));
  });
  CHECK(kernels.count("compact::mark") == 2);
}

TEST_CASE("compaction of bytes") {
  const auto items = random_items<std::uint8_t>(70'001, 0, 255);
  const Kernels kernels = Emulation().run([&] {
    const auto hits = winnow::find_indices(Host(), to_view<Host>(items), winnow::less_than(20));
    CHECK(identical(to_vector(hits), serial_find(items, [](int item) { return item < 20; })));
  });
  CHECK(kernels.has("compact::mark"));
}

TEST_CASE("compaction of a column-major matrix in strips") {
  const auto items = random_items<int>(301 * 77, 0, 99);
  const auto matrix = to_matrix<Host, Kokkos::LayoutLeft>(items, 301, 77);
  const Kernels kernels = Emulation().run([&] {
    CHECK(identical(to_vector(winnow::find_indices(Host(), matrix, winnow::less_than(30))),
                    serial_find(items, [](int item) { return item < 30; })));
  });
  CHECK(kernels.has("compact::mark_strips"));
}

TEST_CASE("compaction of segments") {
  const Kernels kernels = for_each_density([](const auto& items, auto passes, const Indices& hits) {
    auto offsets = random_items<Index>(1000, 0, std::ssize(items));
    std::ranges::sort(offsets);
    offsets.front() = 0;
    offsets.back() = std::ssize(items);
    const auto kept =
        winnow::filter_segments(Host(), to_view<Host>(offsets), to_view<Host>(items), passes);
    for (Index& offset : offsets) offset = std::ranges::lower_bound(hits, offset) - hits.begin();
    CHECK(identical(to_vector(kept.offsets), offsets));
    CHECK(identical(to_vector(kept.indices), hits));
  });
  CHECK(kernels.has("compact::map_offsets"));
}

TEST_CASE("an AppendQueue takes pushes and reservations from divergent lanes") {
  constexpr Index n = 20'001;
  const auto counts = random_items<int>(n, 0, 3);
  Indices expected;
  for (Index i = 0; i < n; ++i) expected.insert(expected.end(), counts[i], i);
  const Kernels kernels = Emulation().run([&] {
    const winnow::AppendQueue<Index, Kokkos::HostSpace> queue(Host(), "queue", 3 * n);
    in_warps(n, [&](Index i) {
      if (i % 5 != 0) {
        for (int j = 0; j < counts[i]; ++j) queue.push(i);
      } else {
        const Index first = queue.reserve(counts[i]);
        for (int j = 0; j < counts[i]; ++j) queue[first + j] = i;
      }
    });
    Indices items = to_vector(queue.items(Host()));
    std::ranges::sort(items);
    CHECK(identical(items, expected));
  });
  CHECK(kernels.first("compact::settle_queue").teams > 1);  // it has shards
}

}  // namespace test
