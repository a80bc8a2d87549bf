// The rows of assemble and from_dense. Every time includes allocating the result and freeing the
// one before.
#include "matrices.hpp"

#include <winnow/core/predicates.hpp>
#include <winnow/sparse/assemble.hpp>
#include <winnow/sparse/from_dense.hpp>

#if defined(PERF_HAS_RECENT_KERNELS)
#include <KokkosSparse_coo2crs.hpp>
#endif

#if __has_include(<KokkosSparse_SortCrs.hpp>)
#include <KokkosSparse_SortCrs.hpp>
using KokkosSparse::sort_and_merge_matrix;
#else
#include <KokkosKernels_SparseUtils.hpp>
using KokkosKernels::Impl::sort_and_merge_matrix;
#endif

namespace perf {

template <class... Exact>
Matrix assemble(const Triplets& triplets, Exact... exact) {
  return winnow::sparse::assemble<Matrix>(Exec(), triplets.n_rows, triplets.n_columns,
                                          triplets.rows, triplets.columns, triplets.values,
                                          exact...);
}

Matrix make_matrix(Shape shape, Index entries) {
  Matrix matrix =
      assemble(make_triplets(shape, shape == Shape::stencil ? entries * 64 / 27 : entries));
  const auto values = matrix.values;
  Kokkos::parallel_for(
      Range(0, matrix.nnz()), KOKKOS_LAMBDA(Index i) { values(i) = 2 * uniform(i) - 1; });
  return matrix;
}

/// What sort_and_merge_matrix takes: the triplets grouped by row, here by atomics into arrays that
/// are allocated once.
class Grouping {
 public:
  explicit Grouping(const Triplets& triplets) : triplets_(triplets) {}

  Matrix group() const {
    const Triplets triplets = triplets_;
    const auto offsets = offsets_;
    const auto places = places_;
    const auto columns = columns_;
    const auto values = values_;
    const Range all(0, std::ssize(values));
    Kokkos::deep_copy(Exec(), offsets, 0);
    Kokkos::parallel_for(
        all, KOKKOS_LAMBDA(Index i) {
          places(i) = Kokkos::atomic_fetch_add(&offsets(triplets.rows(i)), 1);
        });
    const int entries = counts_to_offsets(offsets);
    Kokkos::parallel_for(
        all, KOKKOS_LAMBDA(Index i) {
          const int slot = offsets(triplets.rows(i)) + places(i);
          columns(slot) = triplets.columns(i);
          values(slot) = triplets.values(i);
        });
    return {"grouped", triplets.n_rows, triplets.n_columns, entries, values, offsets, columns};
  }

 private:
  Triplets triplets_;
  Vector<int> offsets_{"offsets", triplets_.n_rows + std::size_t{1}};
  Vector<int> places_{"places", triplets_.values.size()};
  Vector<int> columns_{"columns", triplets_.values.size()};
  Vector<double> values_{"values", triplets_.values.size()};
};

void assemble_row(Contest& contest, const Triplets& triplets, [[maybe_unused]] bool with_coo2crs) {
  constexpr double tolerance = 1e-12;
  const Grouping grouping(triplets);
  const Matrix expected = sort_and_merge_matrix(Matrix("copy", grouping.group()));
  Matrix result;
  const auto check = [&] { return same_matrix(result, expected, tolerance); };
  contest.reset_with([&] { result = Matrix(); });
  contest.time(
      "winnow", [&] { result = assemble(triplets); }, check);
  contest.time(
      "winnow exact", [&] { result = assemble(triplets, winnow::exact); }, check);
  contest.time(
      "group + sort_and_merge", [&] { result = sort_and_merge_matrix(grouping.group()); }, check);
#if defined(PERF_HAS_RECENT_KERNELS)
  if (!with_coo2crs) return;
  contest.time(
      "coo2crs",
      [&] {
        result = KokkosSparse::coo2crs(triplets.n_rows, triplets.n_columns, triplets.rows,
                                       triplets.columns, triplets.values);
      },
      check);
#endif
}

using Dense = Kokkos::View<double**>;

struct ListBelow {
  Dense dense;
  double limit;

  template <class Use>
  KOKKOS_FUNCTION void operator()(Index row, const Use& use) const {
    for (int column = 0; column < dense.extent_int(1); ++column) {
      if (dense(row, column) < limit) use(column, dense(row, column));
    }
  }
};

void dense_row(Contest& contest, int side) {
  constexpr double limit = 0.1;
  const auto items = make_values<double>(Index{side} * side);
  const Dense dense(items.data(), side, side);
  const auto by_rows = [&] { return matrix_by_rows(side, side, ListBelow{dense, limit}); };
  const Matrix expected = by_rows();
  Matrix result;
  const auto check = [&] { return same_matrix(result, expected); };
  contest.reset_with([&] { result = Matrix(); });
  contest.time(
      "winnow",
      [&] { result = winnow::sparse::from_dense<Matrix>(Exec(), dense, winnow::less_than(limit)); },
      check);
  contest.time(
      "thread per row", [&] { result = by_rows(); }, check);
}

void add_making_rows() {
  const auto add = [](const std::string& id, Shape shape, Index count) {
    add_row(id, [=](Contest& c) { assemble_row(c, make_triplets(shape, count), false); });
  };
  add("sparse-assemble-stencil", Shape::stencil, usual_size);
  add("sparse-assemble-power", Shape::power_law, usual_size);
  if (on_gpu) add("sparse-assemble-stencil-1e8", Shape::stencil, 10 * usual_size);
  if (on_gpu) add("sparse-assemble-power-1e8", Shape::power_law, 10 * usual_size);

  // coo2crs allocates a hash table per row and tries every column in it, so it needs few of both.
  add_row("sparse-coo-stencil",
          [](Contest& c) { assemble_row(c, stencil_triplets(10, usual_size), true); });
  add_row("sparse-coo-power",
          [](Contest& c) { assemble_row(c, power_law_triplets(1000, 4000, usual_size), true); });
  add_row("sparse-from-dense", [](Contest& c) { dense_row(c, on_gpu ? 10'240 : 4000); });
}

}  // namespace perf
