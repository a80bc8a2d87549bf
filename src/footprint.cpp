#include <winnow/detail/base/footprint.hpp>

#include <algorithm>

namespace winnow::detail {
namespace {

/// The bytes from a footprint's first to its last, leaving out the dimensions that step by a
/// multiple of `period`. A period of zero leaves out none.
index_t width(const Footprint& footprint, index_t period) {
  index_t bytes = footprint.item_bytes;
  for (const auto& dimension : footprint.dimensions) {
    if (period == 0 || dimension.stride_bytes % period != 0) {
      bytes += (dimension.extent - 1) * dimension.stride_bytes;
    }
  }
  return bytes;
}

}  // namespace

bool may_overlap(const Footprint& left, const Footprint& right) {
  if (left.item_bytes == 0 || right.item_bytes == 0) return false;
  const auto distance = static_cast<index_t>(reinterpret_cast<std::uintptr_t>(right.address) -
                                             reinterpret_cast<std::uintptr_t>(left.address));
  if (distance >= width(left, 0) || -distance >= width(right, 0)) return false;

  const auto separates = [&](const Footprint::Dimension& dimension) {
    const index_t period = dimension.stride_bytes;
    if (period == 0) return false;
    const index_t phase = (distance % period + period) % period;
    return phase >= width(left, period) && phase + width(right, period) <= period;
  };
  return std::none_of(left.dimensions.begin(), left.dimensions.end(), separates) &&
         std::none_of(right.dimensions.begin(), right.dimensions.end(), separates);
}

}  // namespace winnow::detail
