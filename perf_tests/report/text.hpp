// Text files, and the fields and numbers in their lines.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace report {

using Strings = std::vector<std::string>;

/// The lines of a file, with no line ends and no byte order marks. Throws if it cannot be read.
Strings read_lines(const std::filesystem::path& file);

/// Throws if the file cannot be written.
void write_lines(const std::filesystem::path& file, const Strings& lines);

/// The fields between the separators, with no blanks around them.
Strings split(std::string_view line, char separator);

/// The runs of characters between blanks.
Strings words_of(const std::string& text);

/// Nothing, unless the whole text is a finite number.
std::optional<double> number_in(std::string_view text);

std::string with_decimals(double number, int decimals);

}  // namespace report
