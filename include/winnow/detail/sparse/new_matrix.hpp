// Allocates the matrix that a call returns.
#pragma once

#include <winnow/detail/arguments/call.hpp>
#include <winnow/detail/memory/allocate.hpp>
#include <winnow/detail/sparse/arrays.hpp>
#include <winnow/sparse/matrix.hpp>

namespace winnow::detail::crs {

template <class T>
concept MatrixOrDefault = std::is_void_v<T> || sparse::AnyCrsMatrix<T>;

template <MatrixOrDefault Named, Source Values, class Exec>
using chosen_matrix_t =
    sparse::result_t<std::conditional_t<std::is_void_v<Named>,
                                        sparse::default_matrix_t<item_t<Values>, Exec>, Named>>;

template <class Matrix>
using offset_t = typename Matrix::non_const_size_type;
template <class Matrix>
using ordinal_t = typename Matrix::non_const_ordinal_type;
template <class Matrix>
using value_t = typename Matrix::non_const_value_type;
template <class Matrix>
using arrays_t = Arrays<offset_t<Matrix>, ordinal_t<Matrix>, value_t<Matrix>>;
template <class Matrix>
using entries_t = Entries<ordinal_t<Matrix>, value_t<Matrix>>;

/// Checks that a Matrix can have this shape, and hold the items of a source of type Values.
template <class Matrix, Source Values, class Exec>
void check_result(const Call<Exec>& call, index_t n_rows, index_t n_columns) {
  static_assert(can_reach<Exec, Matrix>,
                "winnow::sparse: the execution space cannot reach the memory of the result");
  static_assert(std::same_as<item_t<Values>, value_t<Matrix>>,
                "winnow::sparse: the result needs the item type of the values");
  constexpr index_t most = highest<ordinal_t<Matrix>>;
  require_in_range(call.name(), "the number of rows", n_rows, min(most, most_items));
  require_in_range(call.name(), "the number of columns", n_columns, most);
}

/// The uninitialised arrays of a result.
template <class Matrix>
class NewMatrix {
  using RowMap = typename Matrix::row_map_type::non_const_type;
  using Columns = typename Matrix::index_type;
  using Values = typename Matrix::values_type;

 public:
  template <class Exec>
  NewMatrix(const Call<Exec>& call, const Exec& exec, index_t n_rows, index_t n_columns,
            index_t count)
      : n_rows_(n_rows), n_columns_(n_columns), count_(count) {
    if (count > most_countable<RowMap>) {
      call.refuse("the result has " + std::to_string(count) +
                  " entries, but its type of offsets holds only " +
                  std::to_string(most_countable<RowMap>));
    }
    if constexpr (std::same_as<offset_t<Matrix>, ordinal_t<Matrix>>) {
      // On a GPU an allocation takes as long as filtering millions of entries, so these share one.
      constexpr index_t alignment = 64;
      const index_t split = ceil_div(count, alignment) * alignment;
      const auto graph = allocate<Columns>(exec, call.label("graph"), split + n_rows + 1);
      columns_ = Kokkos::subview(graph, std::pair(index_t{0}, count));
      row_map_ = Kokkos::subview(graph, std::pair(split, split + n_rows + 1));
    } else {
      columns_ = allocate<Columns>(exec, call.label("entries"), count);
      row_map_ = allocate<RowMap>(exec, call.label("row_map"), n_rows + 1);
    }
    values_ = allocate<Values>(exec, call.label("values"), count);
  }

  offset_t<Matrix>* offsets() const { return row_map_.data(); }
  entries_t<Matrix> entries() const { return {columns_.data(), values_.data()}; }
  arrays_t<Matrix> arrays() const {
    return {{offsets(), n_rows_, count_}, n_columns_, entries().as_const()};
  }

  /// This constructor of CrsMatrix launches nothing and waits for nothing.
  Matrix matrix() const {
    return Matrix(std::string(), static_cast<ordinal_t<Matrix>>(n_rows_),
                  static_cast<ordinal_t<Matrix>>(n_columns_), static_cast<offset_t<Matrix>>(count_),
                  values_, row_map_, columns_);
  }

 private:
  index_t n_rows_;
  index_t n_columns_;
  index_t count_;
  RowMap row_map_;
  Columns columns_;
  Values values_;
};

}  // namespace winnow::detail::crs
