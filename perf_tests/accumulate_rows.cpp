// The rows of scatter_add, scatter, Accumulator and bincount.
#include "cub_peers.hpp"
#include "data.hpp"
#include "scatter_view_peer.hpp"

#include <winnow/accumulate.hpp>

namespace perf {

void add_row_of(Contest& contest, Index n, int n_bins, Pattern pattern, bool exact = false) {
  const auto bins = make_values<int>(n, pattern, n_bins, 2);
  const auto values = make_values<double>(n);
  const Vector<double> totals("totals", n_bins);
  const Kokkos::View<int> rejected("rejected");
  const AddOne<double> add_one{bins.data(), values.data()};
  const auto check = time_scatter_view(contest, totals, n, add_one);
  if (exact) {
    contest.time(
        "winnow",
        [&] { winnow::scatter_add(Exec(), bins, values, totals, rejected, winnow::exact); }, check);
  } else {
    contest.time(
        "winnow", [&] { winnow::scatter_add(Exec(), bins, values, totals, rejected); }, check);
  }
  contest.time_floor(n * 12 + std::min<Index>(n_bins, n) * 8, std::min<Index>(n_bins, n) * 8);
  if constexpr (cub_peer::available) {
    contest.time("cub sort",
                 cub_peer::scatter_add(bins.data(), values.data(), n, n_bins, totals.data()),
                 check);
  }
}

struct AddForce {
  const int* bins;
  const double* forces;

  template <class To>
  KOKKOS_FUNCTION void operator()(Index i, To& to) const {
    for (int axis = 0; axis < 3; ++axis) to.add(3 * bins[i] + axis, forces[3 * i + axis]);
  }
};

void forces_row(Contest& contest, Index n, int n_bins) {
  using Rows = Kokkos::View<double**, Kokkos::LayoutRight>;
  const auto bins = make_values<int>(n, Pattern::random, n_bins, 2);
  const auto forces = make_values<double>(3 * n);
  const Vector<double> totals("totals", 3 * n_bins);
  const Kokkos::View<int> rejected("rejected");
  const auto check = time_scatter_view(contest, totals, n, AddForce{bins.data(), forces.data()});
  contest.time(
      "winnow",
      [&] {
        winnow::scatter_add(Exec(), bins, Rows(forces.data(), n, 3), Rows(totals.data(), n_bins, 3),
                            rejected);
      },
      check);
  contest.time_floor(n * 28, 0);
}

void exact_sum_row(Contest& contest, Index n) {
  const auto values = make_values<double>(n);
  const Kokkos::View<double> sum("sum");
  double rounded = 0;
  const auto add = KOKKOS_LAMBDA(Index i, double& partial) { partial += values(i); };
  contest.time(
      "parallel_reduce", [&] { Kokkos::parallel_reduce(Range(0, n), add, rounded); },
      [&] { return rounded > 0; });
  contest.time(
      "winnow", [&] { winnow::exact_sum(Exec(), values, sum); },
      [&] { return std::abs(value_of(sum) / rounded - 1) < 1e-10; });
  contest.time_floor(n * 8, 0);
}

void add_accumulate_rows() {
  const auto add = [](const std::string& id, Index n, int n_bins,
                      Pattern pattern = Pattern::random) {
    add_row(id, [=](Contest& c) { add_row_of(c, n, n_bins, pattern); });
  };
  for (const int n_bins : {1, 16, 256, 4096, 65536})
    add("add-" + std::to_string(n_bins), large, n_bins);
  add("add-4096-zipf", large, 4096, Pattern::skewed);
  add("add-1m", large, 1 << 20);
  add("add-1m-zipf", large, 1 << 20, Pattern::skewed);
  add("add-1m-sorted", large, 1 << 20, Pattern::descending);
  add("add-64m", large, 1 << 26);
  add_row("exact-4096", [](Contest& c) { add_row_of(c, large, 4096, Pattern::random, true); });
  add_row("exact-1m", [](Contest& c) { add_row_of(c, large, 1 << 20, Pattern::random, true); });

  add_row("other-exact-sum", [](Contest& c) { exact_sum_row(c, large); });
  add_row("other-exact-100-zipf",
          [](Contest& c) { add_row_of(c, large / 4, 100, Pattern::skewed, true); });
  add_row("other-exact-65536-runs",
          [](Contest& c) { add_row_of(c, large, 65536, Pattern::in_runs, true); });
  add_row("other-forces-1000", [](Contest& c) { forces_row(c, large / 4, 1000); });
  add_row("other-forces-1e6", [](Contest& c) { forces_row(c, large / 4, 1'000'000); });

  for (const Index n : {1000, 100'003, 10'000'019}) {
    for (const int n_bins : {3, 1000, 20'000, 200'000, 1 << 26}) {
      const std::string id = "sweep-add-" + std::to_string(n) + "-into-" + std::to_string(n_bins);
      add(id, n, n_bins);
      if (n < 1'000'000) continue;
      add(id + "-zipf", n, n_bins, Pattern::skewed);
      add(id + "-runs", n, n_bins, Pattern::in_runs);
      add(id + "-few", n, n_bins, Pattern::few_values);
    }
  }
}

}  // namespace perf
