// Reports a sparse matrix's entries over a threshold, its k smallest, and its totals per column.
// Usage: matrix_report file.mtx [threshold [k]]. Rows and columns count from 0.
#include "example.hpp"
#include "matrix_market.hpp"

#include <winnow/winnow.hpp>

#include <charconv>

using Matrix = KokkosSparse::CrsMatrix<double, int, Exec, void, int>;

template <class T>
T argument_or(const Arguments& arguments, std::size_t place, T fallback) {
  if (place >= arguments.size()) return fallback;
  const std::string& text = arguments[place];
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), fallback);
  if (error == std::errc() && end == text.data() + text.size()) return fallback;
  throw std::runtime_error("\"" + text + "\" is not a valid " + (place == 1 ? "threshold" : "k"));
}

/// The fewest digits that give the value back.
std::string digits(double value) {
  char text[32];
  return {text, std::to_chars(text, text + sizeof(text), value).ptr};
}

void print_entries(const Matrix& matrix, const Kokkos::View<Index*>& entries) {
  const auto row_map = on_host(matrix.graph.row_map);
  const auto columns = on_host(matrix.graph.entries);
  const auto values = on_host(matrix.values);
  const auto listed = on_host(entries);
  for (std::size_t i = 0; i < listed.size(); ++i) {
    const Index entry = listed(i);
    const int* next_row = std::upper_bound(row_map.data(), row_map.data() + row_map.size(), entry);
    std::printf("  (%td, %d) %s\n", next_row - row_map.data() - 1, columns(entry),
                digits(values(entry)).c_str());
  }
}

int matrix_report(const Arguments& arguments) {
  if (arguments.empty() || arguments.size() > 3) {
    throw std::runtime_error("usage: matrix_report file.mtx [threshold [k]]");
  }
  const double threshold = argument_or(arguments, 1, 1000.0);
  const Index k = argument_or(arguments, 2, Index{3});
  const auto matrix = read_matrix_market<Matrix>(arguments[0]);

  const Exec exec;
  const auto hits = winnow::find_indices(
      exec, matrix.values, KOKKOS_LAMBDA(double value) { return fabs(value) > threshold; });
  const auto smallest = winnow::smallest_k(exec, matrix.values, k);
  const Kokkos::View<double*> totals("totals", matrix.numCols());
  winnow::scatter_add(exec, matrix.graph.entries, matrix.values, totals, winnow::exact);

  std::printf("%d rows and %zu entries, on %s\n", matrix.numRows(), matrix.values.size(),
              Exec::name());
  std::printf("%zu entries of magnitude over %s\n", hits.size(), digits(threshold).c_str());
  print_entries(matrix, hits);
  std::printf("The %zu smallest entries\n", smallest.indices.size());
  print_entries(matrix, smallest.indices);
  std::printf("The exact sum is %s\n", digits(winnow::exact_sum(exec, matrix.values)).c_str());
  std::printf("Totals of %zu columns\n", totals.size());
  const auto host_totals = on_host(totals);
  for (std::size_t column = 0; column < totals.size(); ++column) {
    std::printf("  %zu: %s\n", column, digits(host_totals(column)).c_str());
  }
  return 0;
}

int main(int argc, char** argv) { return run_example(argc, argv, matrix_report); }
