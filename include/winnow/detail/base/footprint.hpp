// The bytes that a View covers, for telling whether two arguments overlap.
#pragma once

#include <winnow/detail/base/kokkos_versions.hpp>
#include <winnow/detail/base/numbers.hpp>

#include <array>

namespace winnow::detail {

struct Footprint {
  static constexpr int most_dimensions = 8;
  struct Dimension {
    index_t extent = 1;
    index_t stride_bytes = 0;
  };

  const void* address = nullptr;
  index_t item_bytes = 0;  ///< zero for an argument that covers no memory
  std::array<Dimension, most_dimensions> dimensions{};
};

/// False if the two lie apart, or interleave like different columns of one matrix.
bool may_overlap(const Footprint& left, const Footprint& right);

template <class View>
Footprint footprint_of_view(const View& view) {
  Footprint footprint;
  if (view.size() == 0) return footprint;
  footprint.address = view.data();
  footprint.item_bytes = sizeof(typename View::value_type);
  if constexpr (view_rank<View> != 0) {
    for (int d = 0; d < view_rank<View>; ++d) {
      footprint.dimensions[d] = {static_cast<index_t>(view.extent(d)),
                                 static_cast<index_t>(view.stride(d)) * footprint.item_bytes};
    }
  }
  return footprint;
}

}  // namespace winnow::detail
