// What the selections along an axis share.
#pragma once

#include <winnow/core/results.hpp>
#include <winnow/detail/memory/allocate.hpp>
#include <winnow/detail/select/engine.hpp>
#include <winnow/detail/select/lists/row_engine.hpp>
#include <winnow/detail/source/along_axis.hpp>

namespace winnow::detail {

/// The result of a selection that keeps its axis, or drops it.
template <Source S, class Exec, bool KeepsAxis>
using axis_selection_t =
    AxisSelection<item_t<S>, rank_of<S> - (KeepsAxis ? 0 : 1), typename Exec::memory_space>;

inline constexpr int most_axes = 4;

template <class Exec, Source S>
AxisRows<rank_of<S>> check_axis(const Call<Exec>& call, const S& source, index_t axis) {
  constexpr int rank = rank_of<S>;
  static_assert(rank >= 2 && rank <= most_axes,
                "winnow: selection along an axis needs a source of rank 2 to 4");
  call.check_source(source);
  if (axis < -rank || axis >= rank) {
    call.refuse("there is no axis " + std::to_string(axis) + " in " + describe(source) +
                ", whose rank is " + std::to_string(rank));
  }
  return {shape_of(source), strides_of(source), static_cast<int>(axis < 0 ? axis + rank : axis)};
}

/// The dimension of the source that an output's dimension stands for.
template <int Rank, AnyView Output>
int source_dimension(int dimension, int axis) {
  return dimension + (view_rank<Output> < Rank && dimension >= axis ? 1 : 0);
}

/// An output's strides, by the dimensions of the source.
template <int Rank, AnyView Output>
Point<Rank> output_strides(const Output& output, int axis) {
  Point<Rank> strides{};
  for (int d = 0; d < view_rank<Output>; ++d)
    strides[source_dimension<Rank, Output>(d, axis)] = static_cast<index_t>(output.stride(d));
  return strides;
}

/// Copies winners to outputs whose rows are not evenly spaced.
template <class T, int Rank>
struct PlaceWinners {
  AxisRows<Rank> rows;
  index_t places;
  bool is_by_place;  ///< the winners are in the order of their places, and then of their rows
  const T* found_values;
  const index_t* found_indices;
  T* values;
  Point<Rank> value_strides;
  IndexArray indices;
  Point<Rank> index_strides;

  KOKKOS_FUNCTION void operator()(index_t at) const {
    const index_t inner = is_by_place ? rows.count() : places;
    const Point<Rank> point =
        is_by_place ? rows.locate(at % inner, at / inner) : rows.locate(at / inner, at % inner);
    values[offset_of(point, value_strides)] = found_values[at];
    indices.store(offset_of(point, index_strides), found_indices[at]);
  }
};

template <Direction Best, class Exec, Source S, int Rank, AnyView Values, AnyView Indices>
void fill_along(const Exec& exec, const S& source, const AxisRows<Rank>& along, index_t places,
                const Values& values, const Indices& indices) {
  using T = item_t<S>;
  const Rows rows{along.count(), along.length, min(places, along.length)};
  if (rows.rows == 0 || places == 0) return;
  const auto select = [&](const OutputRows<T>& out) {
    fill_unused_places<order_t<S, Best>>(exec, out, rows, places);
    if (rows.k == 0) return;
    with_rows(exec, source, along,
              [&](const auto& items) { select_rows<order_t<S, Best>>(exec, items, rows, out); });
  };
  const Point<Rank> value_strides = output_strides<Rank>(values, along.axis);
  const Point<Rank> index_strides = output_strides<Rank>(indices, along.axis);
  const auto indices_at = [&](index_t stride) {
    return IndexArray(StridedArray<item_t<Indices>>{array_of(indices).data, stride});
  };
  const std::optional<index_t> value_step = along.step_in(value_strides);
  const std::optional<index_t> index_step = along.step_in(index_strides);
  if (value_step && index_step) {
    return select({{address_of<S>(values), value_strides[along.axis], places},
                   indices_at(index_strides[along.axis]),
                   *value_step,
                   *index_step});
  }
  const bool is_by_place = is_across_memory(values, along.axis);
  const Scratch<T, Exec> found_values(exec, rows.rows * places);
  const Scratch<index_t, Exec> found_indices(exec, rows.rows * places);
  const index_t stride = is_by_place ? rows.rows : 1;
  OutputRows<T> found{{found_values.data(), stride, places},
                      IndexArray(StridedArray<index_t>{found_indices.data(), stride})};
  found.value_step = found.index_step = is_by_place ? 1 : places;
  select(found);
  launch_range(
      exec, "winnow::select::place_winners", rows.rows * places,
      PlaceWinners<T, Rank>{along, places, is_by_place, found_values.data(), found_indices.data(),
                            address_of<S>(values), value_strides, indices_at(1), index_strides});
}

template <AnyView View, class Exec, int Rank, int... Dimensions>
View allocate_along(const Exec& exec, const std::string& label, const Point<Rank>& shape, int axis,
                    std::integer_sequence<int, Dimensions...> /*dimensions*/) {
  return allocate<View>(exec, label, shape[source_dimension<Rank, View>(Dimensions, axis)]...);
}

template <Direction Best, bool KeepsAxis, class Exec, Source S>
axis_selection_t<S, Exec, KeepsAxis> best_along(const char* name, const Exec& exec, const S& source,
                                                index_t axis, index_t k) {
  using Result = axis_selection_t<S, Exec, KeepsAxis>;
  const Call<Exec> call(name);
  require_in_range(name, "k", k, highest<index_t>);
  const auto along = check_axis(call, source, axis);
  auto shape = shape_of(source);
  shape[along.axis] = KeepsAxis ? min(k, along.length) : 1;
  const std::make_integer_sequence<int, view_rank<decltype(Result::values)>> dimensions;
  Result best{allocate_along<decltype(Result::values)>(exec, call.label("values"), shape,
                                                       along.axis, dimensions),
              allocate_along<decltype(Result::indices)>(exec, call.label("indices"), shape,
                                                        along.axis, dimensions)};
  fill_along<Best>(exec, source, along, shape[along.axis], best.values, best.indices);
  wait_for(exec);
  return best;
}

template <Direction Best, bool KeepsAxis, class Exec, Source S, AnyView Values, AnyView Indices>
void best_along(const char* name, const Exec& exec, const S& source, index_t axis,
                const Values& values, const Indices& indices) {
  constexpr int rank = rank_of<S> - (KeepsAxis ? 0 : 1);
  const Call<Exec> call(name);
  const auto along = check_axis(call, source, axis);
  check_values<rank>(call, source, values);
  call.template check_index_output<rank>(indices, along.length - 1, source, values);
  call.check_same_shape(values, indices);
  const index_t places = KeepsAxis ? shape_of(values)[along.axis] : 1;
  if (places == 0) return;
  for (int d = 0; d < rank; ++d) {
    const int from = source_dimension<rank_of<S>, Values>(d, along.axis);
    if (from == along.axis) continue;
    call.check_extent(values, d, shape_of(source)[from], [&] {
      return "as extent " + std::to_string(from) + " of " + describe(source) + " is";
    });
  }
  if (places > along.length) call.check_fits(indices, no_index);
  fill_along<Best>(exec, source, along, places, values, indices);
}

}  // namespace winnow::detail
