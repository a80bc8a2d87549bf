// The arrays of a sparse matrix as kernels see them, which is the same for every matrix type.
#pragma once

#include <winnow/detail/arguments/outputs.hpp>
#include <winnow/detail/memory/scratch.hpp>
#include <winnow/detail/tuning/compact.hpp>

namespace winnow::detail::crs {

template <class Ordinal, class Value>
struct Entry {
  Ordinal column;
  Value value;
};

template <class Ordinal, class Value>
struct ConstEntries {
  const Ordinal* columns;
  const Value* values;

  KOKKOS_FORCEINLINE_FUNCTION Entry<Ordinal, Value> operator()(const Point<1>& place) const {
    return {columns[place[0]], values[place[0]]};
  }
};

template <class Ordinal, class Value>
struct Entries {
  Ordinal* columns;
  Value* values;

  ConstEntries<Ordinal, Value> as_const() const { return {columns, values}; }

  KOKKOS_FORCEINLINE_FUNCTION void store(index_t slot, const Entry<Ordinal, Value>& entry) const {
    columns[slot] = entry.column;
    values[slot] = entry.value;
  }
};

/// An emitter of the entries that `from` gives.
template <class Ordinal, class Value, class From = ConstEntries<Ordinal, Value>>
struct CopyEntries : Entries<Ordinal, Value> {
  static constexpr int fetches_in_flight = tuned::fetched_pairs;

  From from;

  KOKKOS_FORCEINLINE_FUNCTION static index_t capacity() { return most_items; }
  KOKKOS_FORCEINLINE_FUNCTION Entry<Ordinal, Value> fetch(index_t index) const {
    return from(Point<1>{{index}});
  }
};

template <class Ordinal, class Value, class Exec>
class ScratchEntries {
 public:
  ScratchEntries(const Exec& exec, index_t count) : columns_(exec, count), values_(exec, count) {}

  Entries<Ordinal, Value> entries() const { return {columns_.data(), values_.data()}; }

 private:
  Scratch<Ordinal, Exec> columns_;
  Scratch<Value, Exec> values_;
};

/// `count` consecutive segments of `items` items: the rows of a matrix, or runs of duplicates.
template <class Offset>
struct Spans {
  const Offset* offsets;  ///< may be null if there are no segments
  index_t count;
  index_t items;

  KOKKOS_FORCEINLINE_FUNCTION index_t first(index_t segment) const {
    return segment == 0 ? 0 : static_cast<index_t>(offsets[segment]);
  }
  KOKKOS_FORCEINLINE_FUNCTION Range operator[](index_t segment) const {
    return {static_cast<index_t>(offsets[segment]), static_cast<index_t>(offsets[segment + 1])};
  }
};

template <class Offset, class Ordinal, class Value>
struct Arrays {
  Spans<Offset> rows;
  index_t n_columns;
  ConstEntries<Ordinal, Value> entries;
};

/// Views that lend scratch to the public calls of the three families.
template <class T, class Exec>
vector_t<T, Exec> view_of(const Scratch<T, Exec>& scratch, index_t count) {
  return vector_t<T, Exec>(scratch.data(), static_cast<std::size_t>(count));
}

}  // namespace winnow::detail::crs
