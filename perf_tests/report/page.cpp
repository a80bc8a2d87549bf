#include "page.hpp"

#include <algorithm>
#include <stdexcept>

namespace report {
namespace {

/// Empty unless the line belongs to a table.
Strings cells_of(const std::string& line) {
  if (!line.starts_with('|')) return {};
  Strings cells = split(std::string_view(line).substr(1), '|');
  if (cells.back().empty()) cells.pop_back();
  return cells;
}

}  // namespace

std::string TableRow::id() const {
  std::string id = cells.front();
  std::erase(id, '`');
  return id;
}

std::optional<double> TableRow::figure(const std::string& heading) const {
  const auto column = std::find(headings.begin(), headings.end(), heading);
  if (column == headings.end()) return std::nullopt;
  return number_in(cells[column - headings.begin()]);
}

std::string TableRow::markdown() const {
  std::string text = "|";
  for (const std::string& cell : cells) text.append(" ").append(cell).append(" |");
  return text;
}

Page::Page(const std::filesystem::path& path) : file(path), lines(read_lines(path)) {
  Strings headings;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    const Strings cells = cells_of(lines[line]);
    if (cells.empty()) {
      headings.clear();
    } else if (headings.empty()) {
      headings = cells;
      ++line;  // the dashes under the headings
    } else if (headings.front() == "Row" || headings.front() == "Call") {
      if (cells.size() != headings.size()) {
        throw std::runtime_error(file.string() + ", line " + std::to_string(line + 1) +
                                 ": expected " + std::to_string(headings.size()) + " cells");
      }
      rows.push_back({line, headings, cells});
    }
  }
}

void Page::save() {
  for (const TableRow& row : rows) lines[row.line] = row.markdown();
  write_lines(file, lines);
}

}  // namespace report
