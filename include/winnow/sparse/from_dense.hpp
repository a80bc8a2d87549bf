// from_dense: the sparse matrix of the hits of a source of rank 2.
#pragma once

#include <winnow/detail/compact/calls/copy_if.hpp>
#include <winnow/detail/sparse/from_dense.hpp>

namespace winnow::sparse {

/// Returns a matrix of the source's shape, with sorted rows, that holds the items which pass
/// `predicate`, or without one the nonzero items. Its type is Named, or else `default_matrix_t`.
/// Waits for `exec`. Throws `std::invalid_argument` if the result does not fit that type.
template <detail::crs::MatrixOrDefault Named = void, ExecutionSpace Exec, Source S,
          Functor Predicate = detail::Nonzero>
detail::crs::chosen_matrix_t<Named, S, Exec> from_dense(const Exec& exec, const S& dense,
                                                        const Predicate& predicate = {}) {
  using Matrix = detail::crs::chosen_matrix_t<Named, S, Exec>;
  static_assert(detail::rank_of<S> == 2, "winnow::sparse::from_dense: the source needs rank 2");
  const detail::Call<Exec> call("winnow::sparse::from_dense");
  call.check_source(dense);
  const detail::Grid<2> grid{
      {{static_cast<std::int64_t>(dense.extent(0)), static_cast<std::int64_t>(dense.extent(1))}}};
  detail::crs::check_result<Matrix, S>(call, grid.extents[0], grid.extents[1]);
  if (grid.size() != detail::size_of(dense)) call.refuse("the source is not allocated");
  return detail::making_room([&] {
    Matrix result;
    detail::with_items_and_marker(
        exec, dense, predicate, [&](const auto& items, const auto& marker) {
          result = detail::crs::compress<Matrix>(call, exec, grid, items, marker);
        });
    return result;
  });
}

}  // namespace winnow::sparse
