#include <winnow/detail/base/errors.hpp>

#include <cmath>
#include <stdexcept>

namespace winnow::detail {

void throw_invalid_argument(const char* call, const std::string& problem) {
  throw std::invalid_argument(std::string(call) + ": " + problem);
}

void require_in_range(const char* call, const char* name, std::int64_t number, std::int64_t most) {
  if (number >= 0 && number <= most) return;
  throw_invalid_argument(call, std::string(name) + " is " + std::to_string(number) +
                                   (number < 0 ? ", but must not be negative"
                                               : ", but must be at most " + std::to_string(most)));
}

void throw_bins_out_of_range(const char* call, std::int64_t count, const std::string& example,
                             std::int64_t n_bins, std::int64_t n_columns,
                             const std::string& context) {
  throw std::out_of_range(std::string(call) + ": " + std::to_string(count) +
                          (count == 1 ? " item has" : " items have") +
                          (n_columns < 0 ? " a bin" : " a bin or a column") + ", such as " +
                          example + ", outside [0, " + std::to_string(n_bins) + ") " +
                          (n_columns < 0 ? "" : "x [0, " + std::to_string(n_columns) + ") ") +
                          context);
}

void throw_target_overflow(const char* call, std::int64_t count, std::int64_t bad_bins,
                           const std::string& context, double resolution) {
  const std::string what = resolution == 0
                               ? "the integer type has wrapped around in " + std::to_string(count) +
                                     (count == 1 ? " entry " : " entries ")
                               : "at a resolution of 2^" + std::to_string(std::ilogb(resolution)) +
                                     ", " + std::to_string(count) +
                                     (count == 1 ? " value or sum is not finite or does"
                                                 : " values or sums are not finite or do") +
                                     " not fit 64 bits, for the entries ";
  throw std::overflow_error(
      std::string(call) + ": " + what + context +
      (bad_bins == 0 ? "" : ", but for " + std::to_string(bad_bins) + " whose bin does not exist"));
}

void throw_not_held(const char* call, const std::string& output, std::int64_t number,
                    std::int64_t most) {
  throw std::overflow_error(std::string(call) + ": " + output + " holds numbers up to " +
                            std::to_string(most) + ", but must hold " + std::to_string(number));
}

void throw_queue_overflow(const std::string& label, std::int64_t capacity, std::int64_t attempted) {
  throw std::length_error("winnow::AppendQueue::items: \"" + label + "\" has a capacity of " +
                          std::to_string(capacity) + ", but needed " + std::to_string(attempted));
}

}  // namespace winnow::detail
