// The tables of figures in a Markdown page.
#pragma once

#include "text.hpp"

namespace report {

/// A line of a table of figures, which is a table whose first heading is "Row" or "Call".
struct TableRow {
  std::size_t line;  ///< its place in the page, from 0
  Strings headings;
  Strings cells;  ///< one for each heading

  /// The first cell, without backticks.
  std::string id() const;

  /// The number under a heading, if the table has that heading and the cell a number.
  std::optional<double> figure(const std::string& heading) const;

  std::string markdown() const;
};

struct Page {
  std::filesystem::path file;
  Strings lines;
  std::vector<TableRow> rows;

  /// Throws if the file cannot be read, or if a row has too few or too many cells.
  explicit Page(const std::filesystem::path& path);

  /// Writes the file again, with the cells that `rows` hold now.
  void save();
};

}  // namespace report
