// What smallest_k_per_row and largest_k_per_row share.
#pragma once

#include <winnow/core/results.hpp>
#include <winnow/detail/memory/allocate.hpp>
#include <winnow/detail/select/engine.hpp>
#include <winnow/detail/select/lists/row_engine.hpp>

namespace winnow::detail {

template <class S, class Exec>
using row_selection_t = RowSelection<item_t<S>, typename Exec::memory_space>;

/// Returns the numbers of rows and of columns.
template <class Exec, Source S>
Point<2> check_matrix(const Call<Exec>& call, const S& source) {
  static_assert(rank_of<S> == 2, "winnow: selection per row needs a source of rank 2");
  call.check_source(source);
  return {shape_of(source)[0], shape_of(source)[rank_of<S> - 1]};
}

template <Direction Best, class Exec, Source S, AnyView Values, AnyView Indices>
void fill_rows(const Exec& exec, const S& source, Point<2> extents, const Values& values,
               const Indices& indices) {
  using Order = order_t<S, Best>;
  const auto places = static_cast<index_t>(values.extent(1));
  const Rows rows{extents[0], extents[1], min(places, extents[1])};
  const auto out = rows_of(values, indices);
  fill_unused_places<Order>(exec, out, rows, places);
  if (rows.rows == 0 || rows.k == 0) return;
  with_evaluated(exec, source,
                 [&](const auto& items) { select_rows<Order>(exec, items, rows, out); });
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
  if (places > extents[1]) call.check_fits(indices, no_index);
  fill_rows<Best>(exec, source, extents, values, indices);
}

}  // namespace winnow::detail
