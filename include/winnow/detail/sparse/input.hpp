// A call on a matrix that the user passed, and the checks of that matrix.
#pragma once

#include <winnow/detail/arguments/segments.hpp>
#include <winnow/detail/sparse/new_matrix.hpp>
#include <winnow/detail/sparse/sort_rows.hpp>

#include <optional>

namespace winnow::detail::crs {

struct Faults {
  index_t bad_offset = no_index;
  bool any_outside = false;
};

template <class Offset>
struct CheckOffsets {
  FlatSource<Offset> offsets;
  index_t items;
  index_t* bad_entry;

  KOKKOS_FUNCTION void operator()(index_t entry) const {
    if (!is_valid_offset(offsets, entry, items)) store_relaxed(bad_entry, entry);
  }
};

template <class Exec, class Matrix>
class Input {
  static_assert(can_reach<Exec, Matrix>,
                "winnow::sparse: the execution space cannot reach the memory of this matrix");

 public:
  /// Enqueues the check of the offsets. Until `require_valid`, only a SegmentMap may rely on them.
  Input(const Call<Exec>& call, const Exec& exec, const Matrix& matrix)
      : call_(call),
        exec_(exec),
        matrix_(matrix),
        arrays_{{matrix.graph.row_map.data(), max(size_of(matrix.graph.row_map) - 1, 0),
                 call.check_source(matrix.graph.entries)},
                matrix.numCols(),
                {matrix.graph.entries.data(), matrix.values.data()}},
        faults_(exec, Faults{}) {
    const Spans<offset_t<Matrix>>& rows = arrays_.rows;
    check_result<sparse::result_t<Matrix>, typename Matrix::values_type>(call, rows.count,
                                                                         arrays_.n_columns);
    call.check_same_shape(matrix.graph.entries, matrix.values);
    if (rows.count == 0 && rows.items != 0) {
      call.refuse("the matrix has no rows, but " + describe(matrix.graph.entries) + " holds " +
                  std::to_string(rows.items) + " entries");
    }
    const FlatSource<offset_t<Matrix>> offsets{rows.offsets, size_of(matrix.graph.row_map)};
    launch_range(exec, "winnow::sparse::check_offsets", offsets.size(),
                 CheckOffsets<offset_t<Matrix>>{offsets, rows.items, &faults_.data()->bad_offset});
  }

  const Call<Exec>& call() const { return call_; }
  const Exec& exec() const { return exec_; }
  const arrays_t<Matrix>& arrays() const { return arrays_; }
  bool is_known_sorted() const { return is_known_sorted_; }

  /// Each call shows every column to this, in the first kernel that reads them.
  ColumnGuard guard() const { return {arrays_.n_columns, &faults_.data()->any_outside}; }

  /// Throws for bad offsets, or if the guard has met a column outside. Waits for `exec`.
  void require_valid() const {
    const Faults faults = faults_.wait();
    if (faults.bad_offset != no_index) {
      refuse_offsets(call_, matrix_.graph.row_map, matrix_.graph.entries, faults.bad_offset);
    }
    if (faults.any_outside) refuse_columns(call_, exec_, arrays_, describe(matrix_.graph.entries));
  }

  /// As `require_valid`. If a row is unsorted, `arrays` gives a sorted copy from then on.
  void require_sorted() {
    const bool is_sorted = RowOrderCheck<Exec>(exec_, arrays_, guard()).are_sorted();
    require_valid();
    is_known_sorted_ = true;
    if (is_sorted) return;
    sort_rows(exec_, arrays_, copy_.emplace(exec_, arrays_.rows.items).entries());
    arrays_.entries = copy_->entries().as_const();
  }

 private:
  const Call<Exec>& call_;
  const Exec& exec_;
  const Matrix& matrix_;
  arrays_t<Matrix> arrays_;
  PresetReadback<Faults, Exec> faults_;
  std::optional<ScratchEntries<ordinal_t<Matrix>, value_t<Matrix>, Exec>> copy_;
  bool is_known_sorted_ = false;
};

}  // namespace winnow::detail::crs
