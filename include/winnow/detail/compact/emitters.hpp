// What the public calls do with each hit. emit.hpp documents the interface.
#pragma once

#include <winnow/detail/arguments/outputs.hpp>
#include <winnow/detail/tuning/compact.hpp>

namespace winnow::detail {

/// The part of an emitter that needs a hit's index alone.
struct FetchIndex {
  static constexpr int fetches_in_flight = 1;

  KOKKOS_FORCEINLINE_FUNCTION static index_t fetch(index_t index) { return index; }
};

template <class Index>
struct EmitIndices : FetchIndex {
  StridedArray<Index> out;

  KOKKOS_FORCEINLINE_FUNCTION index_t capacity() const { return out.size; }
  KOKKOS_FORCEINLINE_FUNCTION void store(index_t slot, index_t index) const {
    out[slot] = static_cast<Index>(index);
  }
};

template <class Index, int Rank>
struct EmitCoordinates : FetchIndex {
  Grid<Rank> grid;
  StridedArray<Index> first_column;
  index_t column_stride;

  KOKKOS_FORCEINLINE_FUNCTION index_t capacity() const { return first_column.size; }
  KOKKOS_FORCEINLINE_FUNCTION void store(index_t slot, index_t index) const {
    const Point<Rank> point = grid.locate(index);
    WINNOW_UNROLL
    for (int d = 0; d < Rank; ++d) {
      (&first_column[slot])[d * column_stride] = static_cast<Index>(grid.origin[d] + point[d]);
    }
  }
};

template <int Rank, AnyView View>
EmitCoordinates<item_t<View>, Rank> emit_coordinates(const Grid<Rank>& grid, const View& out) {
  const auto stride = [&](int d) { return static_cast<index_t>(out.stride(d)); };
  return {
      {}, grid, {array_of(out).data, stride(0), static_cast<index_t>(out.extent(0))}, stride(1)};
}

template <class Items>
struct EmitValues {
  using T = typename Items::value_type;
  static constexpr int fetches_in_flight =
      items_within(tuned::gpu_batch_bytes, sizeof(T), tuned::most_fetched_values);

  Items items;
  StridedArray<T> out;

  KOKKOS_FORCEINLINE_FUNCTION index_t capacity() const { return out.size; }
  KOKKOS_FORCEINLINE_FUNCTION T fetch(index_t index) const { return items(index); }
  KOKKOS_FORCEINLINE_FUNCTION void store(index_t slot, const T& value) const { out[slot] = value; }
};

template <class Emit>
struct EmitByFunctor : FetchIndex {
  Emit emit;

  KOKKOS_FORCEINLINE_FUNCTION static index_t capacity() { return most_items; }
  KOKKOS_FORCEINLINE_FUNCTION void store(index_t slot, index_t index) const { emit(slot, index); }
};

}  // namespace winnow::detail
