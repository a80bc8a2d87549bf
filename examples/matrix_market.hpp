// Reads a Matrix Market file into a CrsMatrix, with Kokkos Kernels.
#pragma once

#include <KokkosSparse_CrsMatrix.hpp>

#if __has_include(<KokkosSparse_IOUtils.hpp>)
#include <KokkosSparse_IOUtils.hpp>
namespace matrix_io = KokkosSparse::Impl;
#else
#include <KokkosKernels_IOUtils.hpp>
namespace matrix_io = KokkosKernels::Impl;
#endif

#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

/// Kokkos Kernels trusts every line after the banner, and makes a wrong matrix of a file that is
/// cut short or has a stray line. So those are refused first.
inline void check_matrix_market(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot open this file");
  std::string banner;
  std::getline(file, banner);
  if (!banner.starts_with("%%MatrixMarket matrix coordinate")) {
    throw std::runtime_error(
        "line 1: expected \"%%MatrixMarket matrix coordinate\", in ASCII and this case");
  }
  if (banner.find('\r') < banner.size() - 1)
    throw std::runtime_error("lines end in a carriage return alone, but need a line feed");
  if (banner.find("complex") != std::string::npos)
    throw std::runtime_error("line 1: complex entries have no order");
  const bool has_values = banner.find("pattern") == std::string::npos;

  std::string line;
  long number = 1;
  const auto next_line = [&] {
    ++number;
    if (!std::getline(file, line)) line.clear();
    return std::istringstream(line);
  };
  const auto expect = [&](bool holds, const std::string& what) {
    if (holds) return;
    throw std::runtime_error("line " + std::to_string(number) + ": expected " + what +
                             ", but found \"" + line + "\"");
  };
  const auto ends = [](std::istream& fields) {
    return fields && (fields.eof() || (fields >> std::ws).eof());
  };

  std::istringstream fields = next_line();
  while (line.starts_with('%')) fields = next_line();
  int rows = 0;
  int columns = 0;
  int entries = 0;
  expect(ends(fields >> rows >> columns >> entries) && rows >= 0 && columns >= 0 && entries >= 0 &&
             entries < 1 << 30,
         "the numbers of rows, columns and entries, the last below 2^30");
  expect(entries > 0, "at least one entry");
  for (int entry = 0; entry < entries; ++entry) {
    int row = 0;
    int column = 0;
    double value = 0;
    fields = next_line();
    fields >> row >> column;
    expect(ends(has_values ? fields >> value : fields), "a row, a column and a value");
    expect(row >= 1 && row <= rows && column >= 1 && column <= columns, "a position in the matrix");
  }
  while (file) {
    fields = next_line();
    expect(ends(fields) || line.starts_with('%'),
           "no more than " + std::to_string(entries) + " entries");
  }
}

template <class Matrix>
Matrix read_matrix_market(const std::string& path) {
  try {
    if (!path.ends_with(".mtx") && !path.ends_with(".mm")) {
      throw std::runtime_error("Kokkos Kernels needs a name that ends in .mtx or .mm");
    }
    check_matrix_market(path);
    return matrix_io::read_kokkos_crst_matrix<Matrix>(path.c_str());
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
}
