// What the returning forms return.
#pragma once

#include <winnow/detail/traits.hpp>

#include <cstdint>

namespace winnow {

template <class T, class MemorySpace>
struct Selection {
  Kokkos::View<T*, MemorySpace> values;
  Kokkos::View<std::int64_t*, MemorySpace> indices;
};

/// List s is `indices[offsets(s), offsets(s + 1))`.
template <class MemorySpace>
struct Segments {
  Kokkos::View<std::int64_t*, MemorySpace> offsets;
  Kokkos::View<std::int64_t*, MemorySpace> indices;
};

/// List i is `values[offsets(i), offsets(i + 1))`.
template <class T, class MemorySpace>
struct Lists {
  Kokkos::View<std::int64_t*, MemorySpace> offsets;
  Kokkos::View<T*, MemorySpace> values;
};

template <class T>
struct ValueAndIndex {
  T value;
  std::int64_t index;
};

template <class T, class MemorySpace>
struct RowSelection {
  Kokkos::View<T**, MemorySpace> values;
  Kokkos::View<std::int64_t**, MemorySpace> indices;
};

template <class T, int Rank, class MemorySpace>
struct AxisSelection {
  Kokkos::View<typename detail::ViewData<T, Rank>::type, MemorySpace> values;
  Kokkos::View<typename detail::ViewData<std::int64_t, Rank>::type, MemorySpace> indices;
};

/// The winners of segment s are those from `offsets(s)` up to `offsets(s + 1)`.
template <class T, class MemorySpace>
struct SegmentSelection {
  Kokkos::View<std::int64_t*, MemorySpace> offsets;
  Kokkos::View<T*, MemorySpace> values;
  Kokkos::View<std::int64_t*, MemorySpace> indices;
};

/// `counts` has an entry per bin. The other three are for the items that fit none.
template <class Counts>
struct Histogram {
  Counts counts;
  typename Counts::value_type below;
  typename Counts::value_type above;
  typename Counts::value_type nan;
};

}  // namespace winnow
