// smallest_k_per_row and largest_k_per_row: the k best of each row of a source of rank 2, in the
// order of `smallest_k` or `largest_k`. The indices are columns.
#pragma once

#include <winnow/detail/select/lists/row_engine.hpp>

namespace winnow {

template <class T, class MemorySpace>
struct RowSelection {
  Kokkos::View<T**, MemorySpace> values;
  Kokkos::View<std::int64_t**, MemorySpace> indices;
};

namespace detail {

template <class S, class Exec>
using row_selection_t = RowSelection<item_t<S>, typename Exec::memory_space>;

/// Returns the numbers of rows and of columns.
template <class Exec, Source S>
Point<2> check_matrix(const Call<Exec>& call, const S& source) {
  static_assert(rank_of<S> == 2, "winnow: selection per row needs a source of rank 2");
  call.check_source(source);
  if constexpr (AnyView<S>) {
    // A View without columns has no data either, but it still has its rows.
    if (source.extent(1) == 0) return {static_cast<index_t>(source.extent(0)), 0};
  }
  return {grid_of(source).extents[0], grid_of(source).extents[1]};
}

template <Direction Best, class Exec, Source S, AnyView Values, AnyView Indices>
void fill_rows(const Exec& exec, const S& source, Point<2> extents, const Values& values,
               const Indices& indices) {
  using Order = order_t<S, Best>;
  const auto places = static_cast<index_t>(values.extent(1));
  const Rows rows{extents[0], extents[1], min(places, extents[1])};
  const auto out = lines_of(values, indices);
  fill_unused_places<Order>(exec, out, rows, places);
  if (rows.rows == 0 || rows.k == 0) return;
  with_items(source, [&](const auto& items) { select_rows<Order>(exec, items, rows, out); });
}

template <Direction Best, class Exec, Source S>
row_selection_t<S, Exec> best_per_row(const char* name, const Exec& exec, const S& source,
                                      index_t k) {
  const Call<Exec> call(name);
  require_in_range(name, "k", k, highest<index_t>);
  const Point<2> extents = check_matrix(call, source);
  const index_t places = min(k, extents[1]);
  row_selection_t<S, Exec> best{
      allocate<matrix_t<item_t<S>, Exec>>(exec, call.label("values"), extents[0], places),
      allocate<matrix_t<index_t, Exec>>(exec, call.label("indices"), extents[0], places)};
  fill_rows<Best>(exec, source, extents, best.values, best.indices);
  wait_for(exec);
  return best;
}

template <Direction Best, class Exec, Source S, AnyView Values, AnyView Indices>
void best_per_row(const char* name, const Exec& exec, const S& source, const Values& values,
                  const Indices& indices) {
  const Call<Exec> call(name);
  const Point<2> extents = check_matrix(call, source);
  check_values<2>(call, source, values);
  call.template check_index_output<2>(indices, extents[1] - 1, source, values);
  call.check_same_shape(values, indices);
  const auto places = static_cast<index_t>(values.extent(1));
  if (places == 0) return;
  call.check_extent(values, 0, extents[0], [&] { return "the rows of " + describe(source); });
  if (places > extents[1]) call.check_holds(indices, no_index);
  fill_rows<Best>(exec, source, extents, values, indices);
}

}  // namespace detail

/// Returns Views of shape (rows, min(k, columns)). Waits for `exec`.
/// Throws `std::invalid_argument` for a negative k.
template <ExecutionSpace Exec, Source S>
detail::row_selection_t<S, Exec> smallest_k_per_row(const Exec& exec, const S& source,
                                                    std::int64_t k) {
  return detail::best_per_row<detail::Direction::smallest>("winnow::smallest_k_per_row", exec,
                                                           source, k);
}

/// Enqueues the filling of two Views of shape (rows, k). Places past the last column get
/// `no_index`. Throws `std::invalid_argument` if a shape is wrong, the type of `indices` is too
/// narrow, or arguments overlap.
template <ExecutionSpace Exec, Source S, AnyView Values, AnyView Indices>
void smallest_k_per_row(const Exec& exec, const S& source, const Values& values,
                        const Indices& indices) {
  detail::best_per_row<detail::Direction::smallest>("winnow::smallest_k_per_row", exec, source,
                                                    values, indices);
}

/// The mirrors of `smallest_k_per_row`.
template <ExecutionSpace Exec, Source S>
detail::row_selection_t<S, Exec> largest_k_per_row(const Exec& exec, const S& source,
                                                   std::int64_t k) {
  return detail::best_per_row<detail::Direction::largest>("winnow::largest_k_per_row", exec, source,
                                                          k);
}

template <ExecutionSpace Exec, Source S, AnyView Values, AnyView Indices>
void largest_k_per_row(const Exec& exec, const S& source, const Values& values,
                       const Indices& indices) {
  detail::best_per_row<detail::Direction::largest>("winnow::largest_k_per_row", exec, source,
                                                   values, indices);
}

}  // namespace winnow
