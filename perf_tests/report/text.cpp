#include "text.hpp"

#include <charconv>
#include <cmath>
#include <fstream>
#include <iomanip>
#include <iterator>
#include <sstream>
#include <stdexcept>

namespace report {

Strings read_lines(const std::filesystem::path& file) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::ifstream in(file);
  Strings lines;
  for (std::string line; std::getline(in, line);) {
    if (line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
    if (line.ends_with('\r')) line.pop_back();
    lines.push_back(line);
  }
  if (!in.eof()) throw std::runtime_error(file.string() + ": cannot read this file");
  return lines;
}

void write_lines(const std::filesystem::path& file, const Strings& lines) {
  std::ofstream out(file);
  for (const std::string& line : lines) out << line << '\n';
  if (!out.flush()) throw std::runtime_error(file.string() + ": cannot write this file");
}

Strings split(std::string_view line, char separator) {
  constexpr std::string_view blanks = " \t";
  Strings fields;
  while (true) {
    const std::size_t end = line.find(separator);
    std::string& field = fields.emplace_back(line.substr(0, end));
    field.erase(field.find_last_not_of(blanks) + 1);
    field.erase(0, field.find_first_not_of(blanks));
    if (end == std::string_view::npos) return fields;
    line.remove_prefix(end + 1);
  }
}

Strings words_of(const std::string& text) {
  std::istringstream in(text);
  return {std::istream_iterator<std::string>(in), std::istream_iterator<std::string>()};
}

std::optional<double> number_in(std::string_view text) {
  double number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc() || stop != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::string with_decimals(double number, int decimals) {
  std::ostringstream out;
  out << std::fixed << std::setprecision(decimals) << number;
  return out.str();
}

}  // namespace report
