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
/// `n_columns` is negative for bins without columns. `context` follows the range in the message.
[[noreturn]] void throw_bins_out_of_range(const char* call, std::int64_t count,
                                          const std::string& example, std::int64_t n_bins,
                                          std::int64_t n_columns, const std::string& context);

/// Throws `std::overflow_error` for `count` entries whose counts or exact sums have wrapped around.
/// With a `resolution` they are the values and sums that do not fit a fixed-point sum.
[[noreturn]] void throw_target_overflow(const char* call, std::int64_t count, std::int64_t bad_bins,
                                        const std::string& context, double resolution = 0);

/// Throws `std::overflow_error` for a `number` above the `most` that an output holds.
[[noreturn]] void throw_not_held(const char* call, const std::string& output, std::int64_t number,
                                 std::int64_t most);

/// Throws `std::length_error` for an AppendQueue that was offered `attempted` items.
[[noreturn]] void throw_queue_overflow(const std::string& label, std::int64_t capacity,
                                       std::int64_t attempted);

}  // namespace winnow::detail
