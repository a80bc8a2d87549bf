// Compacts a dense source into a matrix.
#pragma once

#include <winnow/detail/sparse/matrix_hits.hpp>

namespace winnow::detail::crs {

struct DenseRows {
  index_t count;
  index_t length;

  KOKKOS_FORCEINLINE_FUNCTION index_t first(index_t row) const { return row * length; }
};

template <class Ordinal, class Items>
struct DenseEntries {
  Items items;
  Grid<2> grid;

  KOKKOS_FORCEINLINE_FUNCTION Entry<Ordinal, typename Items::value_type> operator()(
      const Point<1>& item) const {
    return {static_cast<Ordinal>(grid.locate(item[0])[1]), items(item[0])};
  }
};

template <class Matrix, class Exec, class Items, class Marker>
Matrix compress(const Call<Exec>& call, const Exec& exec, const Grid<2>& grid, const Items& items,
                const Marker& marker) {
  using From = DenseEntries<ordinal_t<Matrix>, Items>;
  const DenseRows rows{grid.extents[0], grid.extents[1]};
  const MatrixHits<Exec> hits(exec, marker);
  const auto result = hits.template start_matrix<Matrix>(call, rows, rows.length, hits.count());
  hits.emit(CopyEntries<ordinal_t<Matrix>, value_t<Matrix>, From>{result.entries(), {items, grid}});
  wait_for(exec);
  return result.matrix();
}

}  // namespace winnow::detail::crs
