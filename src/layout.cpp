#include <winnow/detail/accumulate/layout.hpp>
#include <winnow/detail/base/errors.hpp>

#include <array>
#include <stdexcept>

namespace winnow::detail {

namespace {

std::string range_of(const TargetGeometry& geometry, int dimension) {
  return std::string("[").append(std::to_string(geometry.begins[dimension])) + ", " +
         std::to_string(geometry.begins[dimension] + geometry.extents[dimension]) + ")";
}

/// The dimensions from the fastest to the slowest.
std::array<int, most_target_rank> dimensions_in(const TargetGeometry& geometry, SlotOrder order) {
  std::array<int, most_target_rank> dimensions{};
  for (int d = 0; d < geometry.rank; ++d) {
    int at = d;
    const int next = geometry.rank - 1 - d;
    for (; order != SlotOrder::row_major && at > 0 &&
           geometry.strides[dimensions[at - 1]] > geometry.strides[next];
         --at)
      dimensions[at] = dimensions[at - 1];
    dimensions[at] = next;
  }
  return dimensions;
}

}  // namespace

ScatterLayout lay_out(const char* call, const TargetGeometry& geometry, SlotOrder order) {
  constexpr index_t most_int_extent = index_t{highest<int>} + 1;
  constexpr index_t most_slots_per_number = 4;  // beyond that, pages and lines would be mostly gaps
  index_t numbers = geometry.parts;
  index_t span = geometry.parts;
  bool has_short_strides = true;
  for (int d = 0; d < geometry.rank; ++d) {
    numbers *= geometry.extents[d];
    span += (geometry.extents[d] - 1) * geometry.strides[d];
    has_short_strides = has_short_strides && geometry.strides[d] <= highest<std::uint32_t>;
  }
  if (numbers == 0) span = 0;

  ScatterLayout layout{};
  layout.is_in_place =
      order == SlotOrder::in_place && has_short_strides && span <= most_slots_per_number * numbers;
  layout.slots = layout.is_in_place ? span : numbers;
  layout.has_gaps = layout.slots != numbers;
  IndexMap& indices = layout.indices;
  indices.rank = geometry.rank;
  indices.first_extent = geometry.extents[0];
  indices.least_indices =
      geometry.rank == 2 && geometry.begins[1] == 0 && geometry.extents[1] > 0 ? 1 : geometry.rank;
  for (IndexMap::Dimension& dimension : indices.dimensions) dimension.extent = 1;

  SlotMap& entries = layout.entries;
  entries = {geometry.parts - 1, {geometry.parts}, {1}};
  bool follows_memory = true;
  index_t step = geometry.parts;
  const auto dimensions = dimensions_in(geometry, order);
  for (int at = 0; at < geometry.rank; ++at) {
    const int d = dimensions[at];
    const index_t begin = geometry.begins[d];
    const index_t extent = geometry.extents[d];
    const index_t own_step = extent <= 1 ? 0 : layout.is_in_place ? geometry.strides[d] : step;
    if ((d > 0 && extent > most_int_extent) || own_step > highest<std::uint32_t>)
      throw_invalid_argument(
          call, "a target may have extents of up to 2^31 after its first, and strides below 2^32");
    if (begin != 0 && (begin < lowest<int> || begin + extent > most_int_extent))
      throw_invalid_argument(
          call, "the indices of an OffsetView must fit an int, but are " + range_of(geometry, d));
    indices.dimensions[d] = {static_cast<int>(begin),
                             static_cast<std::uint32_t>(min(extent, most_int_extent)),
                             static_cast<std::uint32_t>(own_step)};
    const bool is_padded = order == SlotOrder::padded && step == 1 && d > 0 && extent == 3;
    const index_t slots = is_padded ? extent + 1 : extent;
    if (is_padded) layout.slots = layout.slots / extent * slots;
    entries.extents[entries.dimensions] = slots;
    entries.strides[entries.dimensions++] = geometry.strides[d];
    follows_memory = follows_memory && !is_padded && (extent <= 1 || geometry.strides[d] == step);
    step *= slots;
  }
  if (follows_memory) entries.dimensions = 0;
  return layout;
}

std::string ranges_of(const TargetGeometry& geometry) {
  std::string ranges = range_of(geometry, 0);
  for (int d = 1; d < geometry.rank; ++d) ranges += " x " + range_of(geometry, d);
  return ranges;
}

void throw_bad_coordinates(const char* call, index_t count, index_t item,
                           const TargetGeometry& geometry, const std::string& context) {
  throw std::out_of_range(std::string(call) + ": " + std::to_string(count) +
                          (count == 1 ? " item has" : " items have") +
                          " a bin, such as that of item " + std::to_string(item) + ", outside " +
                          ranges_of(geometry) + " " + context);
}

}  // namespace winnow::detail
