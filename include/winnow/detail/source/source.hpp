// How each kind of source that users pass becomes one that the engines read.
#pragma once

#include <winnow/detail/base/footprint.hpp>
#include <winnow/detail/source/flat_source.hpp>
#include <winnow/detail/source/grid_source.hpp>

namespace winnow::detail {

template <Source S>
index_t size_of(const S& source) {
  // A View that was never allocated has no items, though one of rank 0 says it has one.
  if constexpr (AnyView<S>) {
    if (source.data() == nullptr) return 0;
  }
  return static_cast<index_t>(source.size());
}

/// A View of rank 0 counts as one of rank 1 with a single item.
template <Source S>
auto grid_of(const S& source) {
  if constexpr (is_computed<S>) {
    return source.impl_items().grid;
  } else if constexpr (AnyBitMask<S>) {
    return Grid<1>{{source.size()}};
  } else if constexpr (view_rank<S> <= 1) {
    return Grid<1>{{size_of(source)}};
  } else {
    Grid<view_rank<S>> grid{};
    std::size_t least_stride = highest<std::size_t>;
    for (int d = 0; d < view_rank<S>; ++d) {
      grid.extents[d] = static_cast<index_t>(source.extent(d));
      if (source.extent(d) > 1 && source.stride(d) <= least_stride) {
        least_stride = source.stride(d);
        grid.fastest = d;
      }
    }
    if (source.data() == nullptr) grid.extents[0] = 0;
    return grid;
  }
}

template <Source S>
inline constexpr int rank_of = decltype(grid_of(std::declval<S>()))::rank;

/// Unlike its grid, this keeps the other extents of a View that has a zero among them.
template <Source S>
Point<rank_of<S>> shape_of(const S& source) {
  Point<rank_of<S>> shape = grid_of(source).extents;
  if constexpr (AnyView<S>) {
    for (int d = 1; d < rank_of<S>; ++d) {
      if (shape[d] == 0) shape[0] = static_cast<index_t>(source.extent(0));
    }
  }
  return shape;
}

template <Source S>
Footprint footprint_of(const S& source) {
  if constexpr (AnyView<S>) {
    return size_of(source) == 0 ? Footprint{} : footprint_of_view(source);
  } else if constexpr (AnyBitMask<S>) {
    return footprint_of_view(source.words());
  } else {
    return {};
  }
}

/// How an error message names an argument.
template <Source S>
WINNOW_DO_NOT_INLINE std::string describe(const S& source) {
  if constexpr (is_computed<S>) {
    return "the computed source";
  } else {
    const std::string kind = AnyView<S> ? "View" : "BitMask";
    const std::string label = source.label();
    return label.empty() ? "an unlabelled " + kind : kind + " \"" + label + "\"";
  }
}

template <class Exec, class S>
inline constexpr bool can_reach = [] {
  if constexpr (is_computed<S>) {
    return true;
  } else {
    return static_cast<bool>(
        Kokkos::SpaceAccessibility<Exec, typename S::memory_space>::accessible);
  }
}();

struct MaskItems {
  static constexpr bool only_reads = true;

  const std::uint32_t* words;

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Point<1>& point) const {
    const auto i = static_cast<std::uint64_t>(point[0]);
    return ((words[i / word_bits] >> (i % word_bits)) & 1U) != 0;
  }
};

/// Calls `use(items)` with the FlatSource or GridSource that reads `source`. Views of the same item
/// type share these types, and so share their kernels.
template <Source S, class Use>
void with_items(const S& source, Use&& use) {
  using T = item_t<S>;
  if constexpr (is_computed<S>) {
    use(source.impl_items());
  } else if constexpr (AnyBitMask<S>) {
    use(GridSource<bool, 1, MaskItems, false>{grid_of(source), {source.words().data()}});
  } else {
    constexpr int rank = view_rank<S>;
    constexpr bool left = std::is_same_v<typename S::array_layout, Kokkos::LayoutLeft>;
    constexpr bool right = std::is_same_v<typename S::array_layout, Kokkos::LayoutRight>;
    const FlatSource<T> flat{source.data(), size_of(source)};
    if constexpr (rank == 0 || (rank == 1 && (left || right))) {
      use(flat);
    } else {
      if constexpr (right) {
        if (source.span_is_contiguous()) return use(flat);
      }
      StridedItems<T, rank> items{source.data(), {}};
      for (int d = 0; d < rank; ++d) items.strides[d] = static_cast<index_t>(source.stride(d));
      use(GridSource<T, rank, StridedItems<T, rank>, !right>{grid_of(source), items});
    }
  }
}

}  // namespace winnow::detail
