// A box of integer points, numbered in row-major order.
#pragma once

#include <winnow/detail/base/compiler.hpp>
#include <winnow/detail/base/numbers.hpp>

namespace winnow::detail {

template <int Rank>
struct Point {
  index_t coordinates[Rank];

  KOKKOS_FORCEINLINE_FUNCTION index_t& operator[](int d) { return coordinates[d]; }
  KOKKOS_FORCEINLINE_FUNCTION index_t operator[](int d) const { return coordinates[d]; }
};

template <int Rank>
KOKKOS_FORCEINLINE_FUNCTION index_t offset_of(const Point<Rank>& point,
                                              const Point<Rank>& strides) {
  index_t offset = 0;
  WINNOW_UNROLL
  for (int d = 0; d < Rank; ++d) offset += point[d] * strides[d];
  return offset;
}

template <int Rank>
struct Grid {
  static constexpr int rank = Rank;
  static constexpr int last = Rank - 1;

  Point<Rank> extents;

  /// The coordinates that the user's code knows the first point by.
  Point<Rank> origin{};

  /// The dimension along which neighbours are nearest in memory.
  int fastest = last;

  /// The number of points, over the dimensions from `first_dimension` on.
  KOKKOS_FORCEINLINE_FUNCTION index_t size(int first_dimension = 0) const {
    index_t product = 1;
    WINNOW_UNROLL
    for (int d = 0; d < Rank; ++d) product *= d < first_dimension ? 1 : extents[d];
    return product;
  }

  /// The point with this number, counted from the first point. The grid must not be empty, and
  /// Unsigned must hold its size.
  template <class Unsigned = std::uint64_t>
  KOKKOS_FORCEINLINE_FUNCTION Point<Rank> locate(index_t number) const {
    Point<Rank> point;
    WINNOW_UNROLL
    for (int d = last; d > 0; --d) {
      const auto higher =
          static_cast<index_t>(static_cast<Unsigned>(number) / static_cast<Unsigned>(extents[d]));
      point[d] = number - higher * extents[d];
      number = higher;
    }
    point[0] = number;
    return point;
  }

  /// Adds the numbers of two points, by carrying instead of dividing.
  KOKKOS_FORCEINLINE_FUNCTION void advance(Point<Rank>& point, const Point<Rank>& step) const {
    int carry = 0;
    WINNOW_UNROLL
    for (int d = last; d > 0; --d) {
      point[d] += step[d] + carry;
      carry = point[d] >= extents[d] ? 1 : 0;
      if (carry != 0) point[d] -= extents[d];
    }
    point[0] += step[0] + carry;
  }
};

}  // namespace winnow::detail
