// Accumulation at each size, with a cell for every hundred items.
#include "../scatter_view_peer.hpp"
#include "scaling.hpp"

#include <winnow/accumulate.hpp>

namespace perf::scaling {

struct Particles {
  explicit Particles(Index n)
      : n_cells(n / 100), cells(make_cells(n, n_cells)), charges(make_field(n)) {}

  Index n_cells;
  Vector<int> cells;
  Vector<float> charges;
  Vector<float> totals{"totals", static_cast<std::size_t>(n_cells)};
  Kokkos::View<int> rejected{"rejected"};
};

/// `scatter(cells, charges, totals, rejected...)` is a call that adds to its target in both forms.
template <class Scatter>
Forms time_scatter(Contest& contest, const Particles& all, const Scatter& scatter) {
  const auto call = [&](const auto& cells, const auto& charges) {
    scatter(cells, charges, all.totals, all.rejected);
  };
  const Forms forms(contest, all.totals, call, all.cells, all.charges);
  forms.time("winnow returning", all.totals, [&] { scatter(all.cells, all.charges, all.totals); });
  contest.time_floor(8 * std::ssize(all.cells), 4 * all.n_cells);
  return forms;
}

void add_row_of(Contest& contest, Index n) {
  const Particles all(n);
  const Forms forms = time_scatter(
      contest, all, [](const auto&... arguments) { winnow::scatter_add(Exec(), arguments...); });
  const AddOne<float> deposit{all.cells.data(), all.charges.data()};
  forms.time("winnow scatter", all.totals, [&] {
    winnow::scatter(Exec(), Range(0, n), all.totals, winnow::Sum{}, deposit, all.rejected);
  });
  const winnow::Accumulator accumulator(Exec(), all.totals);
  const auto accumulate = KOKKOS_LAMBDA(Index i) { deposit(i, accumulator); };
  forms.time("winnow Accumulator", all.totals, [&] {
    Kokkos::parallel_for(Range(0, n), accumulate);
    accumulator.finish(Exec(), all.rejected);
  });
  time_scatter_view(contest, all.totals, n, deposit);
}

void exact_row(Contest& contest, Index n) {
  time_scatter(contest, Particles(n), [](const auto&... arguments) {
    winnow::scatter_add(Exec(), arguments..., winnow::exact);
  });
}

void max_row(Contest& contest, Index n) {
  time_scatter(contest, Particles(n),
               [](const auto&... arguments) { winnow::scatter_max(Exec(), arguments...); });
}

void scatter_argmin_row(Contest& contest, Index n) {
  const Particles all(n);
  const Vector<int> indices("indices", all.n_cells);
  const auto call = [&](const auto& cells, const auto& charges) {
    winnow::scatter_argmin(Exec(), cells, charges, all.totals, indices, all.rejected);
  };
  const Forms forms(contest, indices, call, all.cells, all.charges);
  forms.time_returning(
      [&] { return winnow::scatter_argmin(Exec(), all.cells, all.charges, all.n_cells).indices; });
  contest.time_floor(8 * n, 8 * all.n_cells);
}

void bincount_row(Contest& contest, Index n) {
  const Particles all(n);
  const Vector<Index> counts("counts", all.n_cells);
  const auto call = [&](const auto& cells) {
    winnow::bincount(Exec(), cells, counts, all.rejected);
  };
  const Forms forms(contest, counts, call, all.cells);
  forms.time_returning([&] { return winnow::bincount(Exec(), all.cells, all.n_cells); });
  contest.time_floor(4 * n, 8 * all.n_cells);
}

void histogram_row(Contest& contest, Index n) {
  constexpr Index n_bins = 300;
  const auto field = make_field(n);
  const auto axis = winnow::log_bins(n_bins, 0.02, 1);
  const Vector<Index> counts("counts", n_bins);
  const Vector<Index> outliers("outliers", 3);
  const auto call = [&](const auto& in) { winnow::histogram(Exec(), in, axis, counts, outliers); };
  const Forms forms(contest, counts, call, field);
  forms.time_returning([&] { return winnow::histogram(Exec(), field, axis).counts; });
  contest.time_floor(4 * n, 0);
}

void histogram2d_row(Contest& contest, Index n) {
  constexpr Index side = 90;
  const auto xs = make_field(n);
  const auto ys = make_values<float>(n);
  const auto axis = winnow::uniform_bins(side, 0, 1);
  const Kokkos::View<Index**> counts("counts", side, side);
  const Vector<Index> outliers("outliers", 3);
  const auto call = [&](const auto& x, const auto& y) {
    winnow::histogram2d(Exec(), x, y, axis, axis, counts, outliers);
  };
  const Forms forms(contest, counts, call, xs, ys);
  forms.time_returning([&] { return winnow::histogram2d(Exec(), xs, ys, axis, axis).counts; });
  contest.time_floor(8 * n, 0);
}

void exact_sum_row(Contest& contest, Index n) {
  const auto field = make_field(n);
  const Kokkos::View<float> sum("sum");
  const auto call = [&](const auto& in) { winnow::exact_sum(Exec(), in, sum); };
  const Forms forms(contest, sum, call, field);
  forms.time_returning([&] { return winnow::exact_sum(Exec(), field); });
  contest.time_floor(4 * n, 0);
}

void add_accumulate_sizes() {
  add_sizes("scatter_add", add_row_of);
  add_sizes("scatter_add-exact", exact_row);
  add_sizes("scatter_max", max_row);
  add_sizes("scatter_argmin", scatter_argmin_row);
  add_sizes("bincount", bincount_row);
  add_sizes("histogram", histogram_row);
  add_sizes("histogram2d", histogram2d_row);
  add_sizes("exact_sum", exact_sum_row);
}

}  // namespace perf::scaling
