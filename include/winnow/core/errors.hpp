// Builds and throws the library's exceptions, out of line.
#pragma once

#include <cstdint>
#include <string>

namespace winnow::detail {

/// Throws `std::invalid_argument` with the text "call: problem".
[[noreturn]] void throw_invalid_argument(const char* call, const std::string& problem);

/// Refuses a number outside [0, most]. `name` is the argument's name in the documentation.
void require_in_range(const char* call, const char* name, std::int64_t number, std::int64_t most);

/// Throws `std::out_of_range` for `count` items whose bin, such as `example`, does not exist.
[[noreturn]] void throw_bins_out_of_range(const char* call, std::int64_t count,
                                          std::int64_t example, std::int64_t n_bins,
                                          const std::string& target);

}  // namespace winnow::detail
