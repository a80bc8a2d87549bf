// The tasks of equally long lists, which follow from their number alone.
#pragma once

#include <winnow/detail/select/lists/pieces.hpp>

namespace winnow::detail {

struct Rows {
  index_t rows;
  index_t length;
  index_t k;
  index_t pieces = 1;  ///< per row

  KOKKOS_FORCEINLINE_FUNCTION index_t count() const { return rows * pieces; }

  KOKKOS_FORCEINLINE_FUNCTION Task whole(index_t row) const {
    return {row * length, length, k, row, 0};
  }

  KOKKOS_FORCEINLINE_FUNCTION TeamTask piece(index_t row, index_t piece) const {
    if (pieces == 1) return {whole(row), false, row * k};
    const Task task = piece_of(whole(row), piece, pieces, row * pieces * k);
    return {task, true, task.out_row};
  }

  /// The tasks that merge the winners of the pieces.
  Rows merging() const { return {rows, pieces * k, k}; }

  index_t piece_winners() const { return pieces == 1 ? 0 : count() * k; }
  TeamLoad load() const { return {count(), k, count() * k, ceil_div(length, pieces)}; }
};

/// All rows go the same way, so none is deferred.
struct WarpRows : Rows {
  static constexpr bool within_rows = true;

  KOKKOS_FORCEINLINE_FUNCTION Task operator[](index_t row) const { return whole(row); }
  KOKKOS_FORCEINLINE_FUNCTION static void defer(const Task& /*task*/) {}
};

struct TeamRows : Rows {
  static constexpr bool within_rows = true;
  static constexpr bool may_have_large_k = true;

  /// Neighbouring tasks read neighbouring rows, which in a column-major source share cache lines.
  KOKKOS_FORCEINLINE_FUNCTION TeamTask operator[](index_t at) const {
    return pieces == 1 ? piece(at, 0) : piece(at % rows, at / rows);
  }
};

template <class Order>
struct FillUnusedPlaces {
  OutputRows<typename Order::Value> out;
  index_t first_unused;
  index_t unused;  ///< per row

  KOKKOS_FUNCTION void operator()(index_t at) const {
    const auto out_row = out.from(at / unused);
    store_no_item<Order>(out_row.values, out_row.indices, first_unused + at % unused);
  }
};

/// Enqueues the filling of each row's places past its k winners.
template <class Order, class Exec>
void fill_unused_places(const Exec& exec, const OutputRows<typename Order::Value>& out,
                        const Rows& rows, index_t places) {
  launch_range(exec, "winnow::select::fill_unused", rows.rows * (places - rows.k),
               FillUnusedPlaces<Order>{out, rows.k, places - rows.k});
}

}  // namespace winnow::detail
