// Sums over all ranks give the serial result for the concatenated input.
#include "grid_support.hpp"
#include "mpi_support.hpp"
#include "sums_support.hpp"

#include <winnow/mpi.hpp>

namespace test {

namespace mpi = winnow::mpi;

template <class T>
std::vector<T> serial_totals(const std::vector<int>& bins, const std::vector<double>& values,
                             std::vector<T> totals) {
  for (std::size_t i = 0; i < bins.size(); ++i) {
    if (bins[i] >= 0 && bins[i] < std::ssize(totals)) totals[bins[i]] += static_cast<T>(values[i]);
  }
  return totals;
}

/// Returns what a target that held `old` holds after `scatter_add`.
template <class Exec, class T, class... Mode>
std::vector<T> added(const std::vector<int>& bins, const std::vector<double>& values,
                     const std::vector<T>& old, Split split, Mode... exact) {
  const auto target = to_view<Exec>(old);
  mpi::scatter_add(world, Exec(), own_view<Exec>(bins, split), own_view<Exec>(values, split),
                   target, exact...);
  return to_vector(target);
}

SPACE_TEST("scatter_add adds every rank's items once to each rank's own target") {
  for (const Index n_bins : {1, 300, 1'100'000}) {
    const auto bins = random_items<int>(20'000, 0, n_bins - 1);
    const auto values = random_items<double>(20'000, -100, 100);
    auto old = random_items<float>(n_bins, -9, 9, rank_in());
    std::replace(old.begin(), old.end(), 0.0F, -0.0F);
    for (const Split split : splits) {
      CHECK(identical(added<TestType>(bins, values, old, split), serial_totals(bins, values, old)));
    }
  }
}

SPACE_TEST("A float bin is rounded once, to the same bits on every rank") {
  std::vector<double> ones(5, 1);
  ones[0] = 0x1p24;
  CHECK(added<TestType>({0, 0, 0, 0, 0}, ones, std::vector{2.0F}, Split::uneven)[0] == 0x1p24F + 6);

  // In double these sums depend on the order of the ranks.
  const Index n = 4000;
  const auto bins = random_items<int>(n, 0, 99);
  auto values = spread_values<double>(n, 0, 70);
  std::vector<int> twice = bins;
  twice.insert(twice.end(), bins.begin(), bins.end());
  for (Index i = 0; i < n; ++i) values.push_back(-values[i]);
  const auto totals = added<TestType>(twice, values, std::vector<float>(100), Split::uneven);
  auto of_rank_0 = totals;
  MPI_Bcast(of_rank_0.data(), 100, MPI_FLOAT, 0, world);
  CHECK(identical(totals, of_rank_0));
}

SPACE_TEST("A count or an exact sum that wraps around on one rank throws on all") {
  const TestType exec;
  const bool is_last = rank_in() == ranks_in() - 1;
  const Vector<int, TestType> zero("zero", 1);
  const auto one = to_view<TestType, int>({1});
  const auto wraps =
      failed_on(ranks_in() - 1, "scatter_add") + "the integer type has wrapped around";
  for (const int excess : {0, 1}) {
    const int old = is_last ? std::numeric_limits<int>::max() - ranks_in() + excess : 0;
    const auto total = to_view<TestType, int>({old});
    const std::string summed = message_of<std::overflow_error>(
        [&] { mpi::scatter_add(world, exec, zero, one, total, winnow::exact); });
    CHECK(summed.starts_with(excess == 0 ? "nothing was thrown" : wraps));
    CHECK(static_cast<unsigned>(to_vector(total)[0]) == static_cast<unsigned>(old) + ranks_in());
    const std::string counted = message_of<std::overflow_error>([&] {
      mpi::histogram(world, exec, zero, winnow::uniform_bins(1, 0, 1),
                     to_view<TestType, int>({old}), Vector<int, TestType>("outliers", 3));
    });
    CHECK((counted == "nothing was thrown") == (excess == 0));
  }
}

SPACE_TEST("Rows reach targets whose layout differs from rank to rank, and integers wrap") {
  using Strided = Matrix<std::int8_t, TestType, Kokkos::LayoutStride>;
  const Index n = 500;
  const Index columns = 3;
  const auto bins = random_items<int>(n, 0, 6);
  const auto values = random_items<int>(n * columns, 0, 99);
  const Index steps[][2] = {{3, 1}, {1, 7}, {30, 2}};
  const auto [bin_step, column_step] = steps[rank_in() % 3];
  std::vector<std::int8_t> expected(210, 1);
  const auto memory = to_view<TestType>(expected);
  for (Index i = 0; i < n * columns; ++i) {
    std::int8_t& entry = expected[bins[i / columns] * bin_step + i % columns * column_step];
    entry = static_cast<std::int8_t>(entry + values[i]);
  }
  const Share share(n, Split::uneven);
  mpi::scatter_add(world, TestType(), to_view<TestType>(share.of(bins)),
                   to_matrix<TestType, Kokkos::LayoutLeft>(share.of(values, columns),
                                                           share.last - share.first, columns),
                   Strided(memory.data(), Kokkos::LayoutStride(7, bin_step, columns, column_step)));
  CHECK(identical(to_vector(memory), expected));
}

SPACE_TEST("Fixed-point sums reach a grid with ghost cells, whatever its layout on each rank") {
  Script script{{{-1, -2, 0}, {4, 5, 6}}};
  const auto values = spread_values<double>(900, -12, 8);
  for (const Index corner : random_items<Index>(900, 0, 119))
    script.add_item(corner, {1, 1, 1}, [&] { return values[script.items()]; });
  std::vector<int> indices;
  for (const Add& add : script.adds) indices.insert(indices.end(), add.at, add.at + 3);
  const Share share(900, Split::uneven);
  const auto bins =
      to_matrix<TestType, Kokkos::LayoutRight>(share.of(indices, 3), share.last - share.first, 3);
  const auto add_to = [&](const auto& grid, double resolution) {
    mpi::scatter_add(world, TestType(), bins, to_view<TestType>(share.of(values)), grid,
                     winnow::fixed_point(resolution));
    return entries_of(grid.view());
  };
  const auto sums = rank_in() % 2 == 0
                        ? add_to(script.box.grid<double, TestType>(), 0x1p-8)
                        : add_to(script.box.grid<double, TestType, Kokkos::LayoutLeft>(), 0x1p-8);
  CHECK(identical(sums, script.fixed_sums(0x1p-8)));

  if (ranks_in() == 1) return;
  CHECK_THROWS_AS(add_to(script.box.grid<double, TestType>(), rank_in() == 0 ? 1 : 2),
                  std::invalid_argument);
  script.box.begins[2] = rank_in();
  CHECK_THROWS_AS(add_to(script.box.grid<double, TestType>(), 1), std::invalid_argument);
}

SPACE_TEST("A fixed-point value that does not fit on one rank throws on all") {
  const auto total = to_view<TestType, double>({0});
  const auto value = to_view<TestType, double>({rank_in() == 0 ? 1e30 : 2});
  CHECK_THROWS_AS(mpi::scatter_add(world, TestType(), to_view<TestType, int>({0}), value, total,
                                   winnow::fixed_point(1)),
                  std::overflow_error);
  CHECK(to_vector(total)[0] == 2 * (ranks_in() - 1));
}

SPACE_TEST("Exact bins have the serial bits however the items are split") {
  const auto check = [](Index n_bins, int low, int high, Split split) {
    CAPTURE(n_bins, low, high, split);
    auto bins = random_items<int>(6000, 0, std::min<Index>(n_bins, 2000) - 1);
    for (int& bin : bins) bin = static_cast<int>(n_bins - 1 - bin * (n_bins / 2001 + 1) % n_bins);
    const auto values = spread_values<double>(6000, low, high);
    const auto old = spread_values<double>(n_bins, -5, 5);
    CHECK(identical(added<TestType>(bins, values, old, split, winnow::exact),
                    serial_exact(bins, values, old)));
  };
  for (const Split split : splits) {
    check(7, -30, 30, split);
    check(100, -1074, 1000, split);
  }
  // The parts in use must be found first; and then they do not fit in one section either.
  check(400'000, -30, 30, Split::gaps);
  check(150'000, -1074, 1000, Split::uneven);
}

SPACE_TEST("Exact bins cancel, overflow and meet infinities across ranks") {
  const double most = std::numeric_limits<double>::max();
  const std::vector<int> bins{0, 1, 2, 3, 4, 5, 0, 3, 4, 0, 1, 2, 3, 4, 5};
  const std::vector<double> values{1e300, inf,    inf, most, most,  5, 1e-300, most,
                                   most,  -1e300, 1,   -inf, -most, 0, -5};
  for (const Split split : splits) {
    auto totals = added<TestType>(bins, values, std::vector(7, -0.0), split, winnow::exact);
    CHECK(std::isnan(totals[2]));
    totals[2] = 0;
    CHECK(identical(totals, {1e-300, inf, 0, most, inf, -0.0, -0.0}));
  }
}

SPACE_TEST("exact_sum rounds the true sum once") {
  const auto sum = [](const std::vector<double>& all, Split split) {
    return mpi::exact_sum(world, TestType(), own_view<TestType>(all, split));
  };
  for (const Split split : splits) {
    for (const int high : {-1040, 0, 1000}) {
      const auto all = spread_values<double>(30'000, -1074, high);
      ReferenceSum expected;
      for (const double item : all) expected.add(item);
      CHECK(same_bits(sum(all, split), expected.rounded<double>()));
    }
    CHECK(sum({-1e16, -1, 1e16}, split) == -1);
    CHECK(sum({1, 0x1p-53, 0x1p-1074}, split) == 1 + 0x1p-52);
    CHECK(std::isnan(sum({1, nan, 2}, split)));
    CHECK(same_bits(sum({}, split), 0.0));
  }
}

SPACE_TEST("Exact sums lose nothing to cancellation, wherever the ranks part the items") {
  const auto values = cancelling_values();
  const std::vector<int> bins(values.size());
  const auto everything = winnow::bin_edges(to_view<TestType>(std::vector{-1e17, 1e17}));
  for (const Split split : splits) {
    const auto own = own_view<TestType>(values, split);
    CHECK(mpi::exact_sum(world, TestType(), own) == 100'000);
    CHECK(added<TestType>(bins, values, std::vector{0.0}, split, winnow::exact)[0] == 100'000);
    const auto found = mpi::histogram(world, TestType(), own, everything, own, winnow::exact);
    CHECK(to_vector(found.counts)[0] == 100'000);
  }
}

SPACE_TEST("Each bin is accurate at its own scale, and no items leave it as it was") {
  const TwoScales<double> scales;
  CHECK(scales.sum_to(
      added<TestType>(scales.bins, scales.values, std::vector<float>(2), Split::uneven)));
  CHECK(added<TestType>({}, {}, std::vector{77.0F}, Split::uneven)[0] == 77);
  CHECK(added<TestType>({}, {}, std::vector{77.0}, Split::uneven, winnow::exact)[0] == 77);
}

SPACE_TEST("A histogram has the bins that NumPy gives, and is zero without items") {
  const auto counts_of = [](const std::vector<double>& all, const winnow::UniformBins& axis) {
    return to_vector(
        mpi::histogram(world, TestType(), own_view<TestType>(all, Split::uneven), axis).counts);
  };
  const auto tenths = winnow::uniform_bins(10, 0, 1);
  CHECK(counts_of({0.3, 0.6, 0.7, 1.0}, tenths) == Indices{0, 0, 1, 0, 0, 1, 1, 0, 0, 1});
  CHECK(counts_of({}, tenths) == Indices(10));
}

SPACE_TEST("The two parts of a complex bin are summed apart") {
  using Complex = Kokkos::complex<double>;
  const std::vector<Complex> values{{1e16, 1}, {1, -1e30}, {2, 3}, {-1e16, 1e30}};
  const auto target = to_view<TestType>(std::vector<Complex>(3, {0.5, 0.25}));
  mpi::scatter_add(world, TestType(), own_view<TestType>(std::vector{2, 2, 0, 2}, Split::uneven),
                   own_view<TestType>(values, Split::uneven), target, winnow::exact);
  CHECK(identical(to_vector(target), {{2.5, 3.25}, {0.5, 0.25}, {1.5, 1.25}}));
}

SPACE_TEST("Histograms hold the items and the outliers of all ranks") {
  const TestType exec;
  const Index n = 9000;
  auto items = random_items<double>(n, -2, 13);
  std::replace(items.begin(), items.end(), 13.0, double{nan});
  std::vector<int> places;
  places.reserve(n);
  for (const double item : items) {
    places.push_back(std::isnan(item) ? 7
                     : item < 0       ? 5
                     : item > 10      ? 6
                                      : std::min(static_cast<int>(item) / 2, 4));
  }
  const auto weights = spread_values<double>(n, -60, 60);
  const auto entries = [](const auto& histogram) {
    auto all = to_vector(histogram.counts);
    all.insert(all.end(), {histogram.below, histogram.above, histogram.nan});
    return all;
  };
  const auto even = winnow::uniform_bins(5, 0, 10);
  const auto edges = winnow::bin_edges(to_view<TestType>(std::vector<double>{0, 2, 4, 6, 8, 10}));
  const std::vector<double> ones(n, 1);
  for (const Split split : splits) {
    const auto own = own_view<TestType>(items, split);
    CHECK(entries(mpi::histogram(world, exec, own, even)) ==
          serial_totals(places, ones, Indices(8)));
    CHECK(identical(entries(mpi::histogram(world, exec, own, edges,
                                           own_view<TestType>(weights, split), winnow::exact)),
                    serial_exact(places, weights, std::vector<double>(8))));

    const auto both = to_view<TestType>(Indices(8, 100));
    mpi::histogram(world, exec, own, even, Kokkos::subview(both, Kokkos::make_pair(0, 5)),
                   Kokkos::subview(both, Kokkos::make_pair(5, 8)));
    CHECK(to_vector(both) == serial_totals(places, ones, Indices(8, 100)));
  }
}

SPACE_TEST("A histogram's counts must hold the number of items on all ranks") {
  const Vector<std::int8_t, TestType> counts("counts", 4);
  const Vector<std::int8_t, TestType> outliers("outliers", 3);
  const auto own = own_view<TestType>(std::vector<double>(128), Split::uneven);
  CHECK(message_of([&] {
          mpi::histogram(world, TestType(), own, winnow::uniform_bins(4, 0, 1), counts, outliers);
        }).ends_with("holds numbers from -128 to 127, but the call may write 128"));
}

SPACE_TEST("Bins out of range are counted over all ranks, and the other items arrive") {
  const bool has_stray = rank_in() >= ranks_in() / 2;
  const int strays = ranks_in() - ranks_in() / 2;
  const auto bins = to_view<TestType>(std::vector{1, has_stray ? 9 : 0});
  const auto values = to_view<TestType>(std::vector{1.0, 2.0});
  const auto check = [&](auto old, auto... exact) {
    const auto target = to_view<TestType>(std::vector(2, old), "totals");
    const std::string message = message_of<std::out_of_range>(
        [&] { mpi::scatter_add(world, TestType(), bins, values, target, exact...); });
    CHECK(message.starts_with(failed_on(ranks_in() / 2, "scatter_add") + std::to_string(strays) +
                              " item"));
    CHECK(message.find("such as 9, outside [0, 2) of View \"totals\"") != std::string::npos);
    CHECK(to_vector<int>(target) == std::vector{2 * (ranks_in() - strays), ranks_in()});

    const decltype(target) empty;
    CHECK(message_of<std::out_of_range>([&] {
            mpi::scatter_add(world, TestType(), bins, values, empty, exact...);
          }).starts_with(failed_on(0, "scatter_add") + std::to_string(2 * ranks_in()) + " items"));
  };
  check(0.0F);
  check(0.0, winnow::exact);
}

SPACE_TEST("Wrong arguments on one rank leave every target untouched") {
  const TestType exec;
  const bool is_last = rank_in() == last_rank();
  const auto bins = to_view<TestType>(std::vector{0, 1});
  const auto values = to_view<TestType>(std::vector{1.0, 2.0});
  const Vector<double, TestType> fewer(values.data(), 1);
  const Vector<float, TestType> target("target", is_last ? 3 : 2);
  const Vector<double, TestType> wide("wide", 2);
  CHECK(message_of([&] {
          mpi::scatter_add(world, exec, bins, is_last ? fewer : values, wide, winnow::exact);
        }).starts_with(failed_on(last_rank(), "scatter_add") + "extent 0 of "));

  const auto refusal_of_edge = [&](double edge) {
    const auto edges = to_view<TestType>(std::vector{0.0, edge}, "edges");
    return message_of([&] {
      mpi::histogram(world, exec, values, winnow::bin_edges(edges), values, winnow::exact);
    });
  };
  CHECK(refusal_of_edge(-1).ends_with(" in View \"edges\" is below the one before it, or is NaN"));
  if (ranks_in() == 1) return;
  const std::string last = "rank " + std::to_string(last_rank());
  const std::string differs = "the axis, or the use of weights, differs between rank 0 and " + last;
  CHECK(refusal_of_edge(is_last ? 2 : 1).ends_with(differs));
  CHECK(message_of([&] {
          mpi::histogram(world, exec, values, winnow::uniform_bins(4, 0, is_last ? 2 : 1));
        }).ends_with(differs));
  const auto vast = winnow::uniform_bins(4, 0, (Index{1} << 60) + (is_last ? 1 : 0));
  CHECK(message_of([&] { mpi::histogram(world, exec, values, vast); }).ends_with(differs));
  CHECK(message_of([&] {
          const auto axis = winnow::uniform_bins(4, 0, 1);
          if (is_last) mpi::histogram(world, exec, values, axis, bins);
          if (!is_last) mpi::histogram(world, exec, values, axis);
        }).ends_with(differs));
  CHECK(message_of([&] {
          mpi::scatter_add(world, exec, bins, values, target);
        }).ends_with("the number of bins differs between 2 on rank 0 and 3 on " + last));
  CHECK(message_of([&] {
          if (is_last) mpi::scatter_add(world, exec, bins, values, wide, winnow::exact);
          if (!is_last) mpi::scatter_add(world, exec, bins, values, target);
        })
            .ends_with(
                "the use of winnow::exact or winnow::fixed_point, differs between rank 0 and " +
                last));
  CHECK(to_vector(target) == std::vector<float>(target.size()));
  CHECK(to_vector(wide) == std::vector<double>(2));
}

SPACE_TEST("A sum's traffic grows with the bins, and not with the items or the ranks") {
  const Index flags = 4 * 73;
  for (const auto& sizes :
       std::vector<std::pair<int, int>>{{1000, 10}, {200'000, 10}, {1000, 5000}}) {
    const Index n_bins = sizes.second;
    const auto bins = random_items<int>(sizes.first, 0, n_bins - 1);
    // Every sum of these has one part.
    const std::vector<double> values(sizes.first, -0x1p-12);
    const auto own = own_view<TestType>(values, Split::uneven);
    const auto axis = winnow::uniform_bins(n_bins, -1, 1);
    CHECK(traffic_of([&] {
            added<TestType>(bins, values, std::vector<float>(n_bins), Split::uneven);
          }) == stated(2, 2, 16 * n_bins));
    CHECK(traffic_of([&] {
            added<TestType>(bins, values, std::vector<double>(n_bins), Split::uneven,
                            winnow::exact);
          }) == stated(3, 2, flags + 8 * n_bins));
    CHECK(traffic_of([&] { mpi::histogram(world, TestType(), own, axis); }) ==
          stated(3, 1, 8 * (n_bins + 3)));
    CHECK(traffic_of([&] { mpi::exact_sum(world, TestType(), own); }) == stated(3, 2, flags + 8));
  }
}

}  // namespace test
