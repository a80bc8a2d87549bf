// Reads a Matrix Market file into a CrsMatrix of doubles, and names the line of any error.
#pragma once

#include "example.hpp"

#include <winnow/sparse/assemble.hpp>

#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <stdexcept>
#include <string_view>

namespace matrix_market {

/// A file as lines of words.
class Lines {
 public:
  explicit Lines(const std::string& path) : path_(path), file_(path) {}

  /// Returns false at the end of the file.
  bool next() {
    ++number_;
    words_.clear();
    if (!std::getline(file_, line_)) {
      if (!file_.eof()) throw std::runtime_error(path_ + ": cannot read this file");
      return false;
    }
    for (std::size_t at = line_.find_first_not_of(blanks); at != std::string::npos;) {
      const std::size_t end = line_.find_first_of(blanks, at);
      words_.push_back(line_.substr(at, end - at));
      at = line_.find_first_not_of(blanks, end);
    }
    return true;
  }

  /// As `next`, but passes over blank lines and comments.
  bool next_data() {
    while (next()) {
      if (!words_.empty() && !words_[0].starts_with('%')) return true;
    }
    return false;
  }

  const std::vector<std::string>& words() const { return words_; }
  bool has_inner_return() const { return line_.find('\r') < line_.find_last_not_of(blanks); }

  [[noreturn]] void expected(const std::string& what) const {
    throw std::runtime_error(path_ + ": line " + std::to_string(number_) + ": expected " + what +
                             ", but found " + (file_ ? quoted_line() : "the end of the file"));
  }

  Index integer(std::size_t place, const char* what, Index least, Index most) const {
    const std::string& word = words_[place];
    // from_chars takes no plus sign.
    const char* first = word.data() + (word.starts_with('+') && !word.starts_with("+-") ? 1 : 0);
    const char* last = word.data() + word.size();
    Index number = 0;
    const auto [end, error] = std::from_chars(first, last, number);
    if (error != std::errc() || end != last || number < least || number > most) {
      expected(what + (" from " + std::to_string(least)) + " to " + std::to_string(most));
    }
    return number;
  }

  /// Unlike from_chars, strtod rounds a number beyond the range of double to infinity or zero.
  double real(std::size_t place) const {
    const std::string& word = words_[place];
    char* end = nullptr;
    const double number = std::strtod(word.c_str(), &end);
    if (end != word.c_str() + word.size()) expected("a value such as -1.5e3");
    return number;
  }

 private:
  static constexpr const char* blanks = " \t\r";

  /// Escapes show what an editor hides, such as a byte order mark, and keep binary files off the
  /// terminal.
  std::string quoted_line() const {
    constexpr std::size_t longest = 80;
    std::string_view line = line_;
    if (line.ends_with('\r')) line.remove_suffix(1);
    std::string text = "\"";
    for (const unsigned char byte : line.substr(0, longest)) {
      char shown[8];
      std::snprintf(shown, sizeof(shown), std::isprint(byte) || byte == '\t' ? "%c" : "\\x%02x",
                    byte);
      text += shown;
    }
    return text + (line.size() > longest ? "\"..." : "\"");
  }

  std::string path_;
  std::ifstream file_;
  Index number_ = 0;
  std::string line_;
  std::vector<std::string> words_;
};

enum class Field { real, integer, pattern };
enum class Symmetry { general, symmetric, skew };

struct Header {
  bool is_array = false;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  Index n_rows = 0;
  Index n_columns = 0;
  Index n_entries = 0;  ///< stated by the coordinate format alone
};

inline Header read_banner(Lines& lines) {
  lines.next();
  if (lines.has_inner_return()) lines.expected("lines that end in LF or CRLF, not in CR alone");
  std::vector<std::string> words = lines.words();
  for (std::string& word : words) {
    for (char& letter : word)
      letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  if (words.size() != 5 || (words[0] != "%%matrixmarket" && words[0] != "%matrixmarket") ||
      words[1] != "matrix") {
    lines.expected("a banner such as \"%%MatrixMarket matrix coordinate real general\"");
  }
  const std::string& format = words[2];
  const std::string& field = words[3];
  const std::string& symmetry = words[4];

  Header header;
  header.is_array = format == "array";
  if (!header.is_array && format != "coordinate") lines.expected("the format coordinate or array");

  if (field == "integer" || field == "unsigned-integer") {
    header.field = Field::integer;
  } else if (field == "pattern") {
    if (header.is_array) lines.expected("the format coordinate for a pattern");
    header.field = Field::pattern;
  } else if (field == "complex") {
    lines.expected("a real matrix, since complex values are not supported");
  } else if (field != "real" && field != "double") {
    lines.expected("the field real, integer or pattern");
  }

  // A real Hermitian matrix is symmetric.
  if (symmetry == "symmetric" || symmetry == "hermitian") {
    header.symmetry = Symmetry::symmetric;
  } else if (symmetry == "skew-symmetric") {
    header.symmetry = Symmetry::skew;
  } else if (symmetry != "general") {
    lines.expected("the symmetry general, symmetric or skew-symmetric");
  }
  return header;
}

/// `most` is the limit on rows and on columns.
inline Header read_header(Lines& lines, Index most) {
  Header header = read_banner(lines);
  lines.next_data();
  if (lines.words().size() != (header.is_array ? 2U : 3U)) {
    lines.expected(header.is_array ? "the numbers of rows and columns"
                                   : "the numbers of rows, columns and entries");
  }
  header.n_rows = lines.integer(0, "a number of rows", 0, most);
  header.n_columns = lines.integer(1, "a number of columns", 0, most);
  if (!header.is_array) {
    header.n_entries =
        lines.integer(2, "a number of entries", 0, std::numeric_limits<Index>::max());
  }
  if (header.symmetry != Symmetry::general && header.n_rows != header.n_columns) {
    lines.expected("a square matrix, as the banner's symmetry needs");
  }
  return header;
}

/// The value that ends the current line.
inline double read_value(const Lines& lines, Field field) {
  if (field == Field::pattern) return 1;
  const double value = lines.real(lines.words().size() - 1);
  if (field == Field::integer && value != std::trunc(value)) {
    lines.expected("an integer value, as the banner says");
  }
  return value;
}

struct Triplets {
  std::vector<Index> rows;
  std::vector<Index> columns;
  std::vector<double> values;

  /// Adds the mirror image too, if the symmetry implies one.
  void add(Index row, Index column, double value, Symmetry symmetry) {
    rows.push_back(row);
    columns.push_back(column);
    values.push_back(value);
    if (symmetry == Symmetry::general || row == column) return;
    rows.push_back(column);
    columns.push_back(row);
    values.push_back(symmetry == Symmetry::skew ? -value : value);
  }
};

inline Triplets read_coordinates(Lines& lines, const Header& header) {
  const bool has_values = header.field != Field::pattern;
  Triplets triplets;
  for (Index entry = 0; entry < header.n_entries; ++entry) {
    lines.next_data();
    if (lines.words().size() != (has_values ? 3U : 2U)) {
      lines.expected(has_values ? "a row, a column and a value" : "a row and a column");
    }
    const Index row = lines.integer(0, "a row", 1, header.n_rows);
    const Index column = lines.integer(1, "a column", 1, header.n_columns);
    triplets.add(row - 1, column - 1, read_value(lines, header.field), header.symmetry);
  }
  return triplets;
}

/// An array goes down each column in turn. With a symmetry it holds the lower triangle alone, and a
/// skew-symmetric one leaves out the diagonal too.
inline Triplets read_array(Lines& lines, const Header& header) {
  const Index below_diagonal = header.symmetry == Symmetry::skew ? 1 : 0;
  Triplets triplets;
  for (Index column = 0; column < header.n_columns; ++column) {
    const Index first = header.symmetry == Symmetry::general ? 0 : column + below_diagonal;
    for (Index row = first; row < header.n_rows; ++row) {
      lines.next_data();
      if (lines.words().size() != 1) lines.expected("one value");
      const double value = read_value(lines, header.field);
      if (value != 0) triplets.add(row, column, value, header.symmetry);
    }
  }
  return triplets;
}

template <class T>
auto on_device(const std::vector<T>& items) {
  const Kokkos::View<const T*, Kokkos::HostSpace> host(items.data(), items.size());
  Kokkos::View<T*, Exec> device("triplets", items.size());
  Kokkos::deep_copy(device, host);
  return device;
}

}  // namespace matrix_market

/// Entries of the same position are summed exactly. Zeros stay as entries, except those of an
/// array.
template <class Matrix>
Matrix read_matrix_market(const std::string& path) {
  using namespace matrix_market;
  Lines lines(path);
  const Header header =
      read_header(lines, std::numeric_limits<typename Matrix::ordinal_type>::max());
  const Triplets triplets =
      header.is_array ? read_array(lines, header) : read_coordinates(lines, header);
  if (lines.next_data()) lines.expected("no more entries than the sizes state");
  return winnow::sparse::assemble<Matrix>(Exec(), header.n_rows, header.n_columns,
                                          on_device(triplets.rows), on_device(triplets.columns),
                                          on_device(triplets.values), winnow::exact);
}
