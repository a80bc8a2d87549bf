// The slot of each entry of a target, and the entry of each slot.
#pragma once

#include <winnow/detail/base/compiler.hpp>
#include <winnow/detail/base/kokkos_versions.hpp>
#include <winnow/detail/base/totals.hpp>

namespace winnow::detail {

inline constexpr int most_target_rank = 4;

/// Turns indices into a slot. Dimensions past the rank have the one index 0.
struct IndexMap {
  struct Dimension {
    int begin = 0;
    std::uint32_t extent = 0;  ///< at most 2^31, which is all that an `int` can reach
    std::uint32_t step = 0;
  };

  Dimension dimensions[most_target_rank]{};
  index_t first_extent = 0;  ///< in full
  int rank = 0;
  int least_indices = 0;  ///< an `add` may leave out the column of a matrix, and means 0

  /// The distance of an index from the first, which is only of use if `has` it.
  template <int D, class Index>
  KOKKOS_FORCEINLINE_FUNCTION auto offset(Index index) const {
    using Unsigned = std::conditional_t<fits_int<Index>, std::uint32_t, std::uint64_t>;
    return static_cast<Unsigned>(static_cast<Unsigned>(index) -
                                 static_cast<Unsigned>(dimensions[D].begin));
  }

  template <int D, class Index>
  KOKKOS_FORCEINLINE_FUNCTION bool has(Index index) const {
    if constexpr (D == 0 && !fits_int<Index>) {
      return offset<D>(index) < static_cast<std::uint64_t>(first_extent);
    } else {
      return offset<D>(index) < dimensions[D].extent;
    }
  }

  template <int D, class Index>
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t distance(Index index) const {
    if constexpr (D == 0) {
      return std::uint64_t{offset<D>(index)} * dimensions[D].step;
    } else {
      return std::uint64_t{static_cast<std::uint32_t>(offset<D>(index))} * dimensions[D].step;
    }
  }

  /// A GPU works on 32 bits in half the time of 64.
  template <class Index>
  static constexpr bool fits_int = sizeof(Index) < sizeof(int) || std::same_as<Index, int>;
};

/// A target's extents and strides, in real numbers. The two parts of a complex entry are
/// neighbours.
struct TargetGeometry {
  int rank;
  int parts;
  index_t begins[most_target_rank]{};
  index_t extents[most_target_rank]{1, 1, 1, 1};
  index_t strides[most_target_rank]{};
};

/// Such as "[-1, 9) x [0, 3)".
std::string ranges_of(const TargetGeometry& geometry);

/// Throws `std::out_of_range` for `count` items whose bins do not exist, such as `item`.
[[noreturn]] void throw_bad_coordinates(const char* call, index_t count, index_t item,
                                        const TargetGeometry& geometry, const std::string& context);

/// Finds the number in the target that a slot of separate totals stands for.
struct SlotMap {
  /// From the fastest dimension to the slowest. There are none if slots follow the memory.
  int dimensions = 0;
  index_t extents[most_target_rank + 1]{};
  index_t strides[most_target_rank + 1]{};

  KOKKOS_FORCEINLINE_FUNCTION index_t operator()(index_t slot) const {
    if (dimensions == 0) return slot;
    index_t distance = 0;
    WINNOW_UNROLL
    for (int d = 0; d <= most_target_rank; ++d) {
      if (d >= dimensions) break;
      distance += slot % extents[d] * strides[d];
      slot /= extents[d];
    }
    return distance;
  }
};

template <class Real>
struct TargetEntries {
  Real* data;
  SlotMap map;

  KOKKOS_FORCEINLINE_FUNCTION Real& operator[](index_t slot) const { return data[map(slot)]; }
};

enum class SlotOrder {
  in_place,   ///< slots are the target's own memory, if it has few gaps; or else as `of_memory`
  of_memory,  ///< the same order, without gaps
  padded,    ///< that, but rows of three take four slots, so that each lies in one sector of memory
  row_major  ///< the same on every process, whatever the layout
};

struct ScatterLayout {
  IndexMap indices;
  SlotMap entries;
  index_t slots;
  bool is_in_place;
  bool has_gaps;  ///< some slots are not the target's, and must not be written
};

/// Throws `std::invalid_argument` in the name of `call` for a target that is too large.
ScatterLayout lay_out(const char* call, const TargetGeometry& geometry, SlotOrder order);

template <AnyTarget View>
decltype(auto) plain_view(const View& target) {
  if constexpr (AnyOffsetView<View>) {
    return target.view();
  } else {
    return target;
  }
}

template <AnyTarget View>
using plain_view_t = std::remove_cvref_t<decltype(plain_view(std::declval<const View&>()))>;

template <AnyTarget View>
using entry_t = item_t<plain_view_t<View>>;

template <AnyTarget View>
inline constexpr int target_rank = view_rank<plain_view_t<View>>;

/// The same map, with constants for what the type of its target tells. Its order must not be
/// `row_major`.
template <AnyTarget View>
KOKKOS_FORCEINLINE_FUNCTION IndexMap with_constants(IndexMap map) {
  using Layout = typename plain_view_t<View>::array_layout;
  constexpr int rank = min(target_rank<View>, most_target_rank);
  map.rank = rank;
  map.least_indices = rank == 2 && map.least_indices == 1 ? 1 : rank;
  WINNOW_UNROLL
  for (int d = 0; d < most_target_rank; ++d) {
    if (d >= rank) map.dimensions[d] = {0, 1, 0};
    if (!AnyOffsetView<View>) map.dimensions[d].begin = 0;
    if ((std::same_as<Layout, Kokkos::LayoutRight> && d == rank - 1) ||
        (std::same_as<Layout, Kokkos::LayoutLeft> && d == 0))
      map.dimensions[d].step = Parts<entry_t<View>>::count;
  }
  return map;
}

template <AnyTarget View>
TargetGeometry geometry_of(const View& target) {
  const auto& view = plain_view(target);
  TargetGeometry geometry{min(target_rank<View>, most_target_rank), Parts<entry_t<View>>::count};
  for (int d = 0; d < geometry.rank; ++d) {
    if constexpr (AnyOffsetView<View>)
      geometry.begins[d] = view.data() == nullptr ? 0 : target.begin(d);
    geometry.extents[d] = static_cast<index_t>(view.extent(d));
    geometry.strides[d] = geometry.parts * static_cast<index_t>(view.stride(d));
  }
  if (view.data() == nullptr && view.size() != 0) geometry.extents[0] = 0;
  return geometry;
}

}  // namespace winnow::detail
