#include <winnow/detail/accumulate/layout.hpp>
#include <winnow/detail/scatter/errors.hpp>

#include <stdexcept>

namespace winnow::detail {

namespace {

std::string counted(index_t count, const char* one, const char* several) {
  return std::to_string(count) + (count == 1 ? one : several);
}

std::string describe_bad_adds(const ScatterErrors& errors, const TargetGeometry& geometry,
                              const std::string& target) {
  const std::string ranges = ranges_of(geometry);
  const std::string adds = counted(errors.bad_adds, " add has", " adds have");
  if (errors.has_carried != 0) return adds + " no entry in " + target;
  if (errors.too_few_indices != 0 || errors.bad_row != 0) {
    const bool is_row = errors.bad_row != 0;
    const int indices = is_row ? errors.bad_row % most_target_rank : errors.too_few_indices;
    return adds + " no entry, such as one with " + counted(indices, " index", " indices") +
           (is_row ? " and a row of " + std::to_string(errors.bad_row / most_target_rank) : "") +
           ", in " + ranges + " of " + target;
  }
  // An offset of zero is bad only in an empty dimension.
  int d = 0;
  while (d + 1 < most_target_rank && errors.int_offsets[d] == 0 && errors.long_offsets[d] == 0 &&
         geometry.extents[d] != 0)
    ++d;
  const std::uint64_t index = errors.long_offsets[d] + geometry.begins[d];
  const std::string example =
      errors.long_offsets[d] == 0  ? std::to_string(static_cast<int>(errors.int_offsets[d] + index))
      : errors.is_unsigned[d] != 0 ? std::to_string(index)
                                   : std::to_string(static_cast<index_t>(index));
  const bool is_bin = geometry.rank == 1 && d == 0;
  return adds + (is_bin ? " a bin" : " an index") + ", such as " + example +
         (is_bin ? "" : " in dimension " + std::to_string(d)) + ", outside " + ranges + " of " +
         target;
}

}  // namespace

void throw_scatter_errors(const char* call, const ScatterErrors& errors,
                          const TargetGeometry& geometry, const std::string& bound,
                          double resolution) {
  const std::string target =
      errors.has_carried == 0 ? bound : bound + " or the target before rebind";
  const std::string start = std::string(call) + ": ";
  if (errors.without_room != 0) {
    throw std::length_error(start + "the exact sums for " + target +
                            " span too many binades for so many bins, and it was left unchanged; "
                            "scatter_add has no such limit");
  }
  if (errors.overflows.count != 0)
    throw_target_overflow(call, errors.overflows.count, errors.bad_adds,
                          "of " + target + "; all other adds arrived", resolution);
  throw std::out_of_range(start + describe_bad_adds(errors, geometry, target) +
                          "; all other adds arrived");
}

}  // namespace winnow::detail
