// filter and drop_below: a new matrix of the same shape, with sorted rows, that holds some of the
// entries. `keep_diagonal` or `lump_onto_diagonal` may follow as the last argument.
//
// Both wait for `exec`. They throw `std::out_of_range` naming the first entry whose column is
// outside the matrix, and `std::invalid_argument` if the matrix's arrays do not agree with each
// other, or for lumping if it has more rows than columns.
#pragma once

#include <winnow/core/predicates.hpp>
#include <winnow/detail/sparse/keep_entries.hpp>
#include <winnow/detail/sparse/magnitude.hpp>

namespace winnow::sparse {

/// Keeps the entries for which `keep(row, column, value)` holds.
/// Also throws `std::invalid_argument` if its parameters cannot hold every row and column.
template <ExecutionSpace Exec, AnyCrsMatrix Matrix, Functor Keep,
          Diagonal OnDiagonal = Diagonal::like_others>
result_t<Matrix> filter(const Exec& exec, const Matrix& matrix, const Keep& keep,
                        DiagonalOption<OnDiagonal> /*diagonal*/ = {}) {
  using Ordinal = detail::crs::ordinal_t<Matrix>;
  static_assert(detail::is_functor_class<Keep>());
  static_assert(std::invocable<const Keep&, Ordinal, Ordinal, detail::crs::value_t<Matrix>>,
                "winnow::sparse::filter: the predicate must take a row, a column and a value");
  const detail::Call<Exec> call("winnow::sparse::filter");
  const detail::crs::Input<Exec, Matrix> input(call, exec, matrix);
  detail::require_coordinates_fit<Keep, const detail::crs::value_t<Matrix>>(
      call.name(), detail::Grid<2>{{static_cast<std::int64_t>(matrix.numRows()),
                                    static_cast<std::int64_t>(matrix.numCols())}});
  return detail::making_room([&] {
    return detail::crs::keep_entries<OnDiagonal>(input, detail::crs::ByPosition<Keep>{keep});
  });
}

/// Drops the entries whose magnitude is less than `tolerance`, which that of a NaN is not.
/// Also throws `std::invalid_argument` for a tolerance that is negative or NaN.
template <ExecutionSpace Exec, AnyCrsMatrix Matrix, Diagonal OnDiagonal = Diagonal::like_others>
result_t<Matrix> drop_below(const Exec& exec, const Matrix& matrix, double tolerance,
                            DiagonalOption<OnDiagonal> /*diagonal*/ = {}) {
  using Value = detail::crs::value_t<Matrix>;
  static_assert(detail::crs::HasMagnitude<Value>,
                "winnow::sparse::drop_below: values must be floating-point or complex");
  const detail::Call<Exec> call("winnow::sparse::drop_below");
  if (detail::is_nan(tolerance) || tolerance < 0) {
    call.refuse(std::string("the tolerance is ") + (tolerance < 0 ? "negative" : "NaN"));
  }
  using Magnitude = detail::crs::magnitude_t<Value>;
  const auto least =
      detail::convert<Magnitude>(detail::bind_to<Magnitude>(at_least(tolerance)).limit);
  const detail::crs::Cutoff<detail::crs::magnitude_key_t<Value>> cutoff{
      detail::crs::magnitude_key(least)};
  const detail::crs::Input<Exec, Matrix> input(call, exec, matrix);
  return detail::making_room([&] { return detail::crs::keep_entries<OnDiagonal>(input, cutoff); });
}

}  // namespace winnow::sparse
