// The rows of scatter_add and scatter.
#include "cub_peers.hpp"
#include "data.hpp"

#include <winnow/accumulate.hpp>

#include <Kokkos_ScatterView.hpp>

namespace perf {

struct AddOne {
  const int* bins;
  const double* values;

  KOKKOS_FUNCTION void operator()(Index i, winnow::Sink<double>& sink) const {
    sink.add(bins[i], values[i]);
  }
};

void add_row_of(Contest& contest, Index n, int n_bins, Pattern pattern = Pattern::random) {
  const auto bins = make_values<int>(n, pattern, n_bins, 2);
  const auto values = make_values<double>(n);
  Vector<double> totals("totals", n_bins);
  const Vector<double> expected("expected", n_bins);
  const Kokkos::View<int> rejected("rejected");
  contest.reset_with([&] { Kokkos::deep_copy(totals, 0.0); });

  auto scatter_view = Kokkos::Experimental::create_scatter_view(totals);
  const auto add_one = KOKKOS_LAMBDA(Index i) {
    auto access = scatter_view.access();
    access(bins(i)) += values(i);
  };
  contest.time(
      "ScatterView",
      [&] {
        scatter_view.reset_except(totals);
        Kokkos::parallel_for(Range(0, n), add_one);
        Kokkos::Experimental::contribute(totals, scatter_view);
      },
      [&] {
        // This first result is the one that all others must match.
        Kokkos::deep_copy(expected, totals);
        return true;
      });

  const auto check = [&] { return agree(totals, expected, n_bins, 1e-10); };
  contest.time(
      "winnow", [&] { winnow::scatter_add(Exec(), bins, values, totals, rejected); }, check);
  contest.time(
      "winnow scatter",
      [&] {
        winnow::scatter(Exec(), Range(0, n), totals, winnow::Sum{},
                        AddOne{bins.data(), values.data()}, rejected);
      },
      check);
  contest.time_floor(n * static_cast<Index>(sizeof(int) + sizeof(double)),
                     n_bins * static_cast<Index>(sizeof(double)));
  if constexpr (cub_peer::available) {
    contest.time("cub sort",
                 cub_peer::scatter_add(bins.data(), values.data(), n, n_bins, totals.data()),
                 check);
  }
}

void add_accumulate_rows() {
  add_row("add-16", [](Contest& c) { add_row_of(c, large, 16); });
  add_row("add-256", [](Contest& c) { add_row_of(c, large, 256); });
  add_row("add-4096", [](Contest& c) { add_row_of(c, large, 4096); });
  add_row("add-4096-zipf", [](Contest& c) { add_row_of(c, large, 4096, Pattern::skewed); });
  add_row("add-65536", [](Contest& c) { add_row_of(c, large, 65536); });
  add_row("add-1m", [](Contest& c) { add_row_of(c, large, 1 << 20); });
  add_row("add-1m-sorted", [](Contest& c) { add_row_of(c, large, 1 << 20, Pattern::descending); });

  add_row("other-add-1e4", [](Contest& c) { add_row_of(c, 10'007, 50); });
  add_row("other-add-1e6", [](Contest& c) { add_row_of(c, 1'000'003, 1000); });
}

}  // namespace perf
