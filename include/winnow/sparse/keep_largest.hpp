// keep_largest and keep_largest_per_row: a new matrix of the same shape, with sorted rows, that
// holds the entries of largest magnitude. A NaN is larger than any number. Ties go to the lower row
// and then to the lower column, whatever the order within the input's rows. With `keep_diagonal` or
// `lump_onto_diagonal` as the last argument, the diagonal stays and is not counted.
//
// Both wait for `exec`. They throw `std::invalid_argument` for a negative count, and as `filter`.
#pragma once

#include <winnow/detail/sparse/keep_entries.hpp>
#include <winnow/detail/sparse/keep_largest.hpp>

namespace winnow::sparse {

/// Keeps `entries` entries of the whole matrix, or all if it has fewer.
template <ExecutionSpace Exec, AnyCrsMatrix Matrix, Diagonal OnDiagonal = Diagonal::like_others>
result_t<Matrix> keep_largest(const Exec& exec, const Matrix& matrix, std::int64_t entries,
                              DiagonalOption<OnDiagonal> /*diagonal*/ = {}) {
  using namespace detail::crs;
  static_assert(HasMagnitude<value_t<Matrix>>,
                "winnow::sparse::keep_largest: values must be floating-point or complex");
  using Key = magnitude_key_t<value_t<Matrix>>;
  const detail::Call<Exec> call("winnow::sparse::keep_largest");
  detail::require_in_range(call.name(), "entries", entries, detail::highest<std::int64_t>);
  return detail::making_room([&] {
    Input<Exec, Matrix> input(call, exec, matrix);
    const std::int64_t n = input.arrays().rows.items;
    const detail::Scratch<Key, Exec> keys(exec, n);
    write_keys<OnDiagonal>(input, keys.data());
    return keep_entries<OnDiagonal>(
        input, find_cutoff(exec, detail::FlatSource<Key>{keys.data(), n}, entries));
  });
}

/// Keeps k entries of each row, or all of a row that has fewer.
template <ExecutionSpace Exec, AnyCrsMatrix Matrix, Diagonal OnDiagonal = Diagonal::like_others>
result_t<Matrix> keep_largest_per_row(const Exec& exec, const Matrix& matrix, std::int64_t k,
                                      DiagonalOption<OnDiagonal> /*diagonal*/ = {}) {
  using namespace detail::crs;
  static_assert(HasMagnitude<value_t<Matrix>>,
                "winnow::sparse::keep_largest_per_row: values must be floating-point or complex");
  const detail::Call<Exec> call("winnow::sparse::keep_largest_per_row");
  detail::require_in_range(call.name(), "k", k, detail::highest<std::int64_t>);
  return detail::making_room([&] {
    Input<Exec, Matrix> input(call, exec, matrix);
    const auto rows = input.arrays().rows;
    const detail::Scratch<magnitude_key_t<value_t<Matrix>>, Exec> keys(exec, rows.items);
    const detail::Scratch<std::uint32_t, Exec> winners(exec, detail::word_count(rows.items));
    write_keys<OnDiagonal>(input, keys.data());
    mark_largest_per_row(call, exec, rows, keys, k, winners.data());
    return keep_entries<OnDiagonal>(input, IsMarked{{winners.data()}});
  });
}

}  // namespace winnow::sparse
