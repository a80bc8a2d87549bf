#include "emulated_support.hpp"

#include "rows_support.hpp"

#include <numeric>

namespace test {

/// Returns the kernels for random items.
template <class Layout = Kokkos::LayoutRight>
Kernels check_rows(const Emulation& emulation, Index rows, Index columns, Index k,
                   Kind other_kind = Kind::descending) {
  Kernels kernels;
  for (const Kind kind : {other_kind, Kind::random}) {
    CAPTURE(kind, rows, columns, k);
    const auto items = items_of(kind, rows * columns);
    const auto matrix = to_matrix<Host, Layout>(items, rows, columns);
    kernels = emulation.run([&] {
      const auto best = winnow::smallest_k_per_row(Host(), matrix, k);
      check_winners(items, columns, best.values, best.indices);
    });
  }
  return kernels;
}

Emulation without_warp_tasks() {
  Emulation emulation;
  emulation.tuning.lists.has_warp_tasks = false;
  emulation.tuning.lists.winners_worth_launches = 1 << 20;
  return emulation;
}

TEST_CASE("rows by lanes") {
  for (const Kind kind : kinds) {
    for (const Index k : {2, 7, 16})
      CHECK(check_rows({}, 300, 27 + 5 * k, k, kind).has("select::lane_tasks"));
    CHECK(check_rows<Kokkos::LayoutLeft>({}, 400, 401, 5, kind).has("select::lane_tasks"));
  }
}

TEST_CASE("rows by lanes, with keys of 64 bits at both ends of their range") {
  auto items = random_items<Index>(300 * 99, -3, 30);
  for (Index& item : items) item = item == -3 ? INT64_MIN : item > 0 ? INT64_MAX : item;
  const auto matrix = to_matrix<Host, Kokkos::LayoutRight>(items, 300, 99);
  const Kernels kernels = Emulation{}.run([&] {
    const auto best = winnow::smallest_k_per_row(Host(), matrix, 13);
    check_winners(items, 99, best.values, best.indices);
  });
  CHECK(kernels.has("select::lane_tasks"));
}

TEST_CASE("computed rows by lanes, where the function takes an int from below zero") {
  constexpr int length = 401;
  Emulation emulation;
  emulation.tuning.lists.threads_per_computed_row = 1000;
  emulation.tuning.costs = never_storing;
  using Policy =
      Kokkos::MDRangePolicy<Host, Kokkos::Rank<2, Kokkos::Iterate::Right, Kokkos::Iterate::Right>,
                            Kokkos::IndexType<int>>;
  for (const Kind kind : kinds) {
    const auto items = items_of(kind, 7 * length);
    const auto rows =
        winnow::computed(Policy({0, -90}, {7, length - 90}),
                         [&](int row, int column) { return items[row * length + column + 90]; });
    const Kernels kernels = emulation.run([&] {
      const auto best = winnow::largest_k_per_row(Host(), rows, 6);
      check_winners(items, length, best.values, best.indices, true);
    });
    CHECK(kernels.has("select::lane_tasks"));
  }
}

TEST_CASE("the one best of each row, by lanes and by warps") {
  for (const Kind kind : kinds) {
    CHECK(check_rows({}, 300, 37, 1, kind).has("select::row_bests"));
    CHECK(check_rows({}, 9, 1101, 1, kind).has("select::row_bests"));
    CHECK(check_rows<Kokkos::LayoutLeft>({}, 400, 70, 1, kind).has("select::row_bests"));
  }
}

TEST_CASE("computed rows in bundles") {
  Emulation emulation;
  emulation.tuning.lists.threads_per_bundled_row = 1000;
  emulation.tuning.lists.least_bundled_per_winner = 0;
  for (const Kind kind : kinds) {
    for (const auto& [columns, k] : {std::pair{1101, 8}, {17, 16}, {128, 2}}) {
      const Index length = columns;
      const Index winners = k;
      const auto items = items_of(kind, 7 * length);
      const auto rows = winnow::computed(
          7, length, [&](Index row, Index column) { return items[row * length + column]; });
      const Kernels kernels = emulation.run([&] {
        const auto best = winnow::largest_k_per_row(Host(), rows, winners);
        check_winners(items, length, best.values, best.indices, true);
      });
      CHECK(kernels.has("select::bundled_rows"));
    }
  }
}

TEST_CASE("rows by warps, which sort by merging or by spreading") {
  const Kernels few = check_rows({}, 21, 1025, 40, Kind::zeros_and_nans);
  CHECK(few.has("select::warp_tasks"));
  CHECK(few.passed_barrier_in("merge_sort.hpp"));
  const Kernels many = check_rows({}, 11, 1000, 300);
  CHECK(many.has("select::warp_tasks"));
  CHECK(many.passed_barrier_in("spread_sort.hpp"));
}

TEST_CASE("rows by teams, which sort by merging or by spreading") {
  const Kernels few = check_rows(without_warp_tasks(), 11, 3001, 70);
  CHECK(few.count("select::team_tasks") == 1);
  CHECK(few.passed_barrier_in("merge_sort.hpp"));
  const Kernels many = check_rows(without_warp_tasks(), 3, 7001, 900, Kind::two_values);
  CHECK(many.count("select::team_tasks") == 1);
  CHECK(many.passed_barrier_in("spread_sort.hpp"));
}

TEST_CASE("rows of 64-bit keys, by warps and by teams") {
  const auto items = random_items<double>(9 * 1500, -(Index{1} << 50), Index{1} << 50);
  const auto matrix = to_matrix<Host, Kokkos::LayoutRight>(items, 9, 1500);
  const auto check = [&] {
    const auto best = winnow::largest_k_per_row(Host(), matrix, 30);
    check_winners(items, 1500, best.values, best.indices, true);
  };
  CHECK(Emulation().run(check).has("select::warp_tasks"));
  CHECK(without_warp_tasks().run(check).has("select::team_tasks"));
}

TEST_CASE("rows in pieces") {
  CHECK(check_rows({}, 2, 30'001, 20).count("select::team_tasks") == 2);
}

TEST_CASE("long rows that keep improving take their first bound from their end") {
  CHECK(check_rows(without_warp_tasks(), 8, 17'001, 1025).count("select::team_tasks") == 1);
}

TEST_CASE("rows by large teams") {
  CHECK(check_rows(without_warp_tasks(), 2, 7001, 3000).first("select::team_tasks").team_size ==
        detail::tuned::large_task_team.size);
}

TEST_CASE("rows whose winners outgrow a team's memory, in rounds and in large buffers") {
  constexpr Index columns = 9001;
  constexpr Index k = 7000;
  Emulation emulation = without_warp_tasks();
  emulation.device = small_gpu(64);
  for (const bool in_rounds : {false, true}) {
    emulation.tuning.lists.reread_by_large_team = in_rounds ? 100 : 0;
    emulation.run_once(1, [&] {
      const auto plan =
          detail::plan_tasks<detail::FlatSource<float>>(Host(), detail::Rows{2, columns, k}.load());
      CHECK(plan.room < detail::buffer_entries(k));
      CHECK((plan.large_buffer_entries == 0) == in_rounds);
    });
    CHECK(check_rows(emulation, 2, columns, k, Kind::two_values).has("select::team_tasks"));
  }
}

TEST_CASE("column-major rows, staged or copied") {
  CHECK(check_rows<Kokkos::LayoutLeft>({}, 19, 1500, 20).has("select::staged_rows"));
  Emulation copying = without_warp_tasks();
  copying.tuning.lists.stages_rows = false;
  CHECK(check_rows<Kokkos::LayoutLeft>(copying, 35, 700, 20).has("select::transpose"));
}

TEST_CASE("segments by lanes, warps, teams and pieces in one call") {
  Indices lengths = random_items<Index>(2500, 0, 9);
  const Indices longer{65, 127, 1000, 2049, 5000, 40'001};
  for (Index i = 0; i < std::ssize(longer); ++i) lengths[i * 400] = longer[i];
  Indices offsets(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), offsets.begin() + 1);
  const auto items = items_of(Kind::random, offsets.back());
  for (const Index k : {3, 100}) {
    const Indices expected = serial_winners(items, offsets, [&](Index /*segment*/) { return k; });
    const Kernels kernels = Emulation().run([&] {
      const auto best =
          winnow::smallest_k_per_segment(Host(), to_view<Host>(offsets), to_view<Host>(items), k);
      CHECK(identical(to_vector(best.indices), expected));
      CHECK(identical(to_vector(best.values), gather(items, expected)));
    });
    CHECK(kernels.has("select::lane_tasks"));
    CHECK(kernels.has("select::warp_tasks"));
    CHECK(kernels.count("select::team_tasks") == 2);
  }

  Indices expected;
  for (std::size_t s = 0; s < lengths.size(); ++s) {
    const Indices best =
        serial_winners(items, {offsets[s], offsets[s + 1]}, [](Index) { return 1; });
    expected.push_back(best.empty() ? winnow::no_index : best[0]);
  }
  const Kernels kernels = Emulation().run([&] {
    const auto best =
        winnow::argmin_per_segment(Host(), to_view<Host>(offsets), to_view<Host>(items));
    CHECK(identical(to_vector(best.indices), expected));
  });
  CHECK(kernels.has("select::segment_bests"));
}

}  // namespace test
