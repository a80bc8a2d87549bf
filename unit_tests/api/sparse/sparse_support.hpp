// Sparse matrices as lists of triplets on the host, and seeded patterns of them.
#pragma once

#include "exact_support.hpp"

#include <winnow/sparse.hpp>

#include <catch2/matchers/catch_matchers_string.hpp>

#include <numeric>
#include <set>
#include <thread>

namespace test {

namespace sparse = winnow::sparse;
using Catch::Matchers::ContainsSubstring;
using Complex = Kokkos::complex<double>;

template <class T, class Exec, class Ordinal = int, class Offset = int>
using Crs = KokkosSparse::CrsMatrix<T, Ordinal, typename Exec::device_type, void, Offset>;

template <class T>
struct Triplet {
  Index row;
  Index column;
  T value;

  std::pair<Index, Index> position() const { return {row, column}; }
};

template <class T>
struct Listed {
  Index n_rows;
  Index n_columns;
  std::vector<Triplet<T>> triplets;

  Index size() const { return std::ssize(triplets); }

  template <class As, class Member>
  std::vector<As> field(Member Triplet<T>::*member) const {
    std::vector<As> items;
    for (const Triplet<T>& triplet : triplets) items.push_back(static_cast<As>(triplet.*member));
    return items;
  }
};

template <class T>
Listed<T> sorted(Listed<T> listed) {
  const Indices order = stable_order(listed.triplets, [](const auto& left, const auto& right) {
    return left.position() < right.position();
  });
  listed.triplets = gather(listed.triplets, order);
  return listed;
}

template <class T>
std::vector<Index> row_map_of(const Listed<T>& listed) {
  std::vector<Index> offsets(listed.n_rows + 1);
  for (const Triplet<T>& triplet : listed.triplets) ++offsets[triplet.row + 1];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return offsets;
}

/// The triplets must be grouped by row.
template <class Exec, class Ordinal = int, class Offset = int, class T>
Crs<T, Exec, Ordinal, Offset> to_crs(const Listed<T>& listed) {
  const Indices offsets = row_map_of(listed);
  return {"matrix",
          static_cast<Ordinal>(listed.n_rows),
          static_cast<Ordinal>(listed.n_columns),
          static_cast<Offset>(listed.size()),
          to_view<Exec>(listed.template field<T>(&Triplet<T>::value), "values"),
          to_view<Exec>(std::vector<Offset>(offsets.begin(), offsets.end()), "row_map"),
          to_view<Exec>(listed.template field<Ordinal>(&Triplet<T>::column), "entries")};
}

/// Whether the matrix holds exactly these entries, in this order and bit for bit.
template <class Matrix, class T>
bool holds(const Matrix& matrix, const Listed<T>& expected) {
  const auto offsets = to_vector(matrix.graph.row_map);
  const auto columns = to_vector(matrix.graph.entries);
  return matrix.numRows() == expected.n_rows && matrix.numCols() == expected.n_columns &&
         Indices(offsets.begin(), offsets.end()) == row_map_of(expected) &&
         Indices(columns.begin(), columns.end()) ==
             expected.template field<Index>(&Triplet<T>::column) &&
         identical(to_vector(matrix.values), expected.template field<T>(&Triplet<T>::value));
}

/// Row r has `length(r)` distinct columns in random order, among them the diagonal in two of three
/// rows. Values are multiples of 0.1 from -2 to 2, so that magnitudes tie and sums are inexact.
template <class Length>
Listed<double> random_matrix(Index n_rows, Index n_columns, const Length& length) {
  std::mt19937_64 generator(n_rows);
  const auto below = [&](Index limit) { return static_cast<Index>(generator() % limit); };
  Listed<double> listed{n_rows, n_columns, {}};
  for (Index row = 0; row < n_rows; ++row) {
    std::set<Index> columns;
    if (length(row) > 0 && row % 3 != 0 && row < n_columns) columns.insert(row);
    while (std::ssize(columns) < length(row)) columns.insert(below(n_columns));
    for (const Index column : columns) {
      listed.triplets.push_back({row, column, 0.1 * static_cast<double>(below(41) - 20)});
    }
    std::shuffle(listed.triplets.end() - length(row), listed.triplets.end(), generator);
  }
  return listed;
}

/// None has more rows than columns. Each comes with unsorted and with sorted rows.
inline std::vector<Listed<double>> patterns() {
  std::vector<Listed<double>> all{
      {0, 0, {}},
      {0, 5, {}},
      {4, 4, {}},
      {1, 1, {{0, 0, 1.5}}},
      random_matrix(3001, 3001, [](Index) { return 7; }),
      random_matrix(9000, 9001, [](Index row) { return row % 701 > 650 ? row % 40 : 0; }),
      random_matrix(40, 700, [](Index row) { return 240 + row; }),
      random_matrix(4000, 90'000, [](Index row) { return row == 1500 ? 20'000 : 5; }),
      random_matrix(2000, 5000, [](Index row) { return 2000 / (1 + row * 37 % 2000); })};
  for (std::size_t i = 4, unsorted = all.size(); i < unsorted; ++i) all.push_back(sorted(all[i]));
  return all;
}

/// Runs `make(i)` for each i below `count`, as many at once as this Kokkos allows.
template <class Make>
auto made_at_once(std::size_t count, const Make& make) {
  std::vector<decltype(make(0))> made(count);
#if KOKKOS_VERSION >= 40000
  std::vector<std::thread> threads;
  for (std::size_t i = 0; i < count; ++i) threads.emplace_back([&, i] { made[i] = make(i); });
  for (auto& thread : threads) thread.join();
#else
  for (std::size_t i = 0; i < count; ++i) made[i] = make(i);
#endif
  return made;
}

}  // namespace test
