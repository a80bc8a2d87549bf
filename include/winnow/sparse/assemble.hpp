// assemble: a matrix with sorted rows from triplets in any order. Triplets of the same position are
// summed, and zeros stay as entries. The result has the same bits on every back end. Its type is
// Named, or else `default_matrix_t`.
//
// Both forms wait for `exec`. They throw `std::out_of_range` naming the first triplet outside the
// matrix, and `std::invalid_argument` if the lengths differ or the result does not fit its type.
#pragma once

#include <winnow/detail/sparse/assemble.hpp>

namespace winnow::sparse {

/// Up to 256 triplets of one position are added in their order, and more are summed exactly.
template <detail::crs::MatrixOrDefault Named = void, ExecutionSpace Exec, Source Rows,
          Source Columns, Source Values>
detail::crs::chosen_matrix_t<Named, Values, Exec> assemble(const Exec& exec, std::int64_t n_rows,
                                                           std::int64_t n_columns, const Rows& rows,
                                                           const Columns& columns,
                                                           const Values& values) {
  using namespace detail::crs;
  return assemble_triplets<chosen_matrix_t<Named, Values, Exec>>(Sum{}, exec, {n_rows, n_columns},
                                                                 rows, columns, values);
}

/// With `exact`, each entry is the true sum of its triplets, rounded once. With that or a
/// `fixed_point`, their order does not matter. Throws `std::overflow_error` if an integer entry
/// cannot hold its sum, or a value or sum does not fit the `fixed_point`.
template <detail::crs::MatrixOrDefault Named = void, ExecutionSpace Exec, Source Rows,
          Source Columns, Source Values, Repeatable Mode>
detail::crs::chosen_matrix_t<Named, Values, Exec> assemble(const Exec& exec, std::int64_t n_rows,
                                                           std::int64_t n_columns, const Rows& rows,
                                                           const Columns& columns,
                                                           const Values& values, Mode mode) {
  using namespace detail::crs;
  return assemble_triplets<chosen_matrix_t<Named, Values, Exec>>(mode, exec, {n_rows, n_columns},
                                                                 rows, columns, values);
}

}  // namespace winnow::sparse
