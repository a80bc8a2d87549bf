#include <winnow/core/errors.hpp>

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

void throw_bins_out_of_range(const char* call, std::int64_t count, std::int64_t example,
                             std::int64_t n_bins, const std::string& target) {
  throw std::out_of_range(std::string(call) + ": " + std::to_string(count) +
                          (count == 1 ? " item has" : " items have") + " a bin outside [0, " +
                          std::to_string(n_bins) + ") of " + target + ", such as " +
                          std::to_string(example) + "; all other items arrived");
}

}  // namespace winnow::detail
