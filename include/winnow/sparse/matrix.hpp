// The matrix types that the calls take and return.
#pragma once

#include <winnow/concepts.hpp>
#include <winnow/detail/sparse/traits.hpp>

namespace winnow::sparse {

template <class T>
concept AnyCrsMatrix = requires {
  typename detail::crs::Owning<T>::type;
};

/// The type of a matrix made from a Matrix: the same, but not const and with no memory traits.
template <AnyCrsMatrix Matrix>
using result_t = typename detail::crs::Owning<Matrix>::type;

/// What `from_dense` and `assemble` return unless a type is named.
template <class Value, ExecutionSpace Exec>
using default_matrix_t = KokkosSparse::CrsMatrix<Value, int, typename Exec::device_type>;

}  // namespace winnow::sparse
