// The points of a policy's range, in the order in which they are handed out.
#pragma once

#include <winnow/detail/backend/intrinsics.hpp>
#include <winnow/detail/source/functions.hpp>

#include <algorithm>

namespace winnow::detail {

/// With IsReversed the grid's extents are in reverse order, so that the first coordinate runs
/// fastest.
template <int Rank, bool IsReversed>
struct Points {
  static constexpr int rank = Rank;

  Grid<Rank> grid;
  index_t size;

  KOKKOS_FORCEINLINE_FUNCTION Point<Rank> locate(index_t number) const {
    return size <= highest<std::uint32_t> ? grid.template locate<std::uint32_t>(number)
                                          : grid.locate(number);
  }

  /// A point of the grid as the body sees it.
  KOKKOS_FORCEINLINE_FUNCTION static Point<Rank> seen(const Point<Rank>& point) {
    Point<Rank> coordinates;
    WINNOW_UNROLL
    for (int d = 0; d < Rank; ++d) coordinates[d] = point[IsReversed ? Rank - 1 - d : d];
    return coordinates;
  }

  /// Calls `visit(point)` for the points of `range` that exist.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(Range range, const Visit& visit) const {
    range.last = min(range.last, size);
    if (range.first >= range.last) return;
    Point<Rank> point = locate(range.first);
    Point<Rank> step{};
    step[Rank - 1] = 1;
    using Count = std::conditional_t<is_device_code, int, index_t>;
    WINNOW_DO_NOT_UNROLL
    for (auto left = static_cast<Count>(range.last - range.first); left > 0; --left) {
      visit(seen(point));
      grid.advance(point, step);
    }
  }
};

template <IndexNumber Count>
Grid<1> grid_of_policy(const char* call, Count count) {
  require_in_range(call, "the number of items", static_cast<index_t>(count), most_items);
  return {{static_cast<index_t>(count)}};
}

template <class Policy, int Rank>
auto points_of(Grid<Rank> grid) {
  constexpr bool is_reversed = [] {
    if constexpr (is_md_range_policy<Policy>)
      return Policy::inner_direction == Kokkos::Iterate::Left;
    else
      return false;
  }();
  if (is_reversed) std::reverse(grid.extents.coordinates, grid.extents.coordinates + Rank);
  return Points<Rank, is_reversed>{grid, grid.size()};
}

template <class Policy>
struct TagOf {
  using type = typename Policy::work_tag;
};
template <IndexNumber Count>
struct TagOf<Count> {
  using type = void;
};

/// The body as Winnow's kernels call it: without a tag.
template <class Policy, class Body, class Tag = typename TagOf<Policy>::type>
using untagged_t = std::conditional_t<std::is_void_v<Tag>, Body, Tagged<Tag, Body>>;

}  // namespace winnow::detail
