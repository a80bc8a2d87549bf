// Compaction into a matrix. Items are compacted with no regard to rows, so no row's length affects
// the balance, and each row then starts at the number of hits before its first item.
#pragma once

#include <winnow/detail/compact/ranked_hits.hpp>
#include <winnow/detail/sparse/new_matrix.hpp>

namespace winnow::detail::crs {

template <class Rows, class Offset>
struct WriteRowMap {
  Rows rows;
  HitsBefore hits_before;
  Offset* offsets;

  KOKKOS_FUNCTION void operator()(index_t row) const {
    offsets[row] = static_cast<Offset>(hits_before(rows.first(row)));
  }
};

template <class Exec>
class MatrixHits {
 public:
  /// Enqueues the marking and the counting.
  template <class Marker>
  MatrixHits(const Exec& exec, const Marker& marker)
      : exec_(exec), count_(exec), hits_(exec, marker, IndexArray(count_.data())) {}

  HitsBefore before() const { return hits_.before(); }

  /// Waits for `exec`.
  index_t count() const { return count_.wait(); }

  /// Allocates a matrix for the `count` hits, and enqueues the writing of its row map. Row r starts
  /// at item `rows.first(r)`, for an r up to `rows.count`.
  template <class Matrix, class Rows>
  NewMatrix<Matrix> start_matrix(const Call<Exec>& call, const Rows& rows, index_t n_columns,
                                 index_t count) const {
    NewMatrix<Matrix> result(call, exec_, rows.count, n_columns, count);
    launch_range(exec_, "winnow::sparse::write_row_map", rows.count + 1,
                 WriteRowMap<Rows, offset_t<Matrix>>{rows, before(), result.offsets()});
    return result;
  }

  template <class Emitter>
  void emit(const Emitter& emitter) const {
    hits_.emit(emitter);
  }

 private:
  const Exec& exec_;
  Readback<index_t, Exec> count_;
  RankedHits<Exec> hits_;
};

}  // namespace winnow::detail::crs
