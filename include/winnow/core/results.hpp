// What the returning forms return.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <type_traits>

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

namespace detail {
/// The data type of a View with Rank extents that are set at run time.
template <class T, int Rank>
struct ViewData : ViewData<T*, Rank - 1> {};
template <class T>
struct ViewData<T, 0> : std::type_identity<T> {};
}  // namespace detail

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
