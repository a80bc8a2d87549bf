// The rows of bincount and histogram.
#include "cub_peers.hpp"
#include "data.hpp"
#include "scatter_view_peer.hpp"

#include <winnow/accumulate.hpp>

namespace perf {

struct CountOne {
  const int* bins;

  template <class To>
  KOKKOS_FUNCTION void operator()(Index i, To& to) const {
    to.add(bins[i], Index{1});
  }
};

void count_row(Contest& contest, Index n, int n_bins, Pattern pattern) {
  const auto bins = make_values<int>(n, pattern, n_bins, 2);
  const Vector<Index> counts("counts", n_bins);
  const Vector<Index> outliers("outliers", 3);
  const Kokkos::View<int> rejected("rejected");
  const auto check = time_scatter_view(contest, counts, n, CountOne{bins.data()});
  contest.time(
      "winnow", [&] { winnow::bincount(Exec(), bins, counts, rejected); }, check);

  const Vector<float> items("items", n);
  Kokkos::parallel_for(
      Range(0, n), KOKKOS_LAMBDA(Index i) { items(i) = static_cast<float>(bins(i)) + 0.5F; });
  const auto axis = winnow::uniform_bins(n_bins, 0, n_bins);
  contest.time(
      "winnow histogram", [&] { winnow::histogram(Exec(), items, axis, counts, outliers); }, check);
  const auto edges = Vector<float>("edges", n_bins + 1);
  Kokkos::parallel_for(
      Range(0, n_bins + 1), KOKKOS_LAMBDA(Index i) { edges(i) = static_cast<float>(i); });
  contest.time(
      "winnow edges",
      [&] { winnow::histogram(Exec(), items, winnow::bin_edges(edges), counts, outliers); }, check);
  contest.time_floor(n * 4, 0);
  if constexpr (cub_peer::available) {
    const Vector<int> narrow("narrow", n_bins);
    contest.reset_with([] {});
    contest.time("cub", cub_peer::bincount(bins.data(), n, n_bins, narrow.data()), [&] {
      Kokkos::deep_copy(counts, narrow);
      return check();
    });
  }
}

void add_count_rows() {
  const auto add = [](const std::string& id, Index n, int n_bins,
                      Pattern pattern = Pattern::random) {
    add_row(id, [=](Contest& c) { count_row(c, n, n_bins, pattern); });
  };
  for (const int n_bins : {256, 4096, 65536}) add("count-" + std::to_string(n_bins), large, n_bins);
  add("other-count-4096-zipf", large, 4096, Pattern::skewed);
  add("other-count-30000-runs", large, 30'000, Pattern::in_runs);
  add("other-count-300000", large, 300'000);
  add("other-count-1e4", 10'007, 50);
  add("other-count-1e6", 1'000'003, 1000);
}

}  // namespace perf
