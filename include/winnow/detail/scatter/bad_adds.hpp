// One thread's count of the adds whose entries do not exist, and an example for the message.
#pragma once

#include <winnow/detail/scatter/errors.hpp>

namespace winnow::detail {

/// Each instruction here counts against a compiler's limit for unrolling the user's loops. A CPU
/// looks only at bad adds. A GPU sees all without a branch: a negative offset counts as large, so
/// the largest of a dimension is bad if any is.
class BadAdds {
 public:
  template <int... D, class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION void see(bool is_valid, const IndexMap& map, Indices... indices) {
    if (!is_device_code && is_valid) [[likely]]
      return;
    count_ += is_valid ? 0 : 1;
    (see_index<D>(map, indices), ...);
  }

  KOKKOS_FORCEINLINE_FUNCTION void see_count_of_indices(int count) {
    counts_of_indices_ |= 1U << count;
  }
  KOKKOS_FORCEINLINE_FUNCTION void see_bad_row(int indices, int length) {
    bad_row_ = ScatterErrors::row_code(indices, length);
  }

  KOKKOS_FORCEINLINE_FUNCTION void report(const IndexMap& map, ScatterErrors* errors) const {
    if (count_ == 0) [[likely]]
      return;
    Kokkos::atomic_add(&errors->bad_adds, static_cast<index_t>(count_));
    if ((counts_of_indices_ & low_bits(map.least_indices)) != 0)
      store_relaxed(&errors->too_few_indices, lowest_bit(counts_of_indices_));
    if (bad_row_ != 0) store_relaxed(&errors->bad_row, bad_row_);
    WINNOW_UNROLL
    for (int d = 0; d < most_target_rank; ++d) {
      const std::uint32_t extent = map.dimensions[d].extent;
      if (int_offsets_[d] != 0 && int_offsets_[d] >= extent)
        store_relaxed(errors->int_offsets + d, int_offsets_[d]);
      if (long_offsets_[d] == 0 ||
          long_offsets_[d] < static_cast<std::uint64_t>(d == 0 ? map.first_extent : extent))
        continue;
      store_relaxed(errors->long_offsets + d, long_offsets_[d]);
      if (is_unsigned_[d]) store_relaxed(errors->is_unsigned + d, 1);
    }
  }

 private:
  template <class Offset>
  KOKKOS_FORCEINLINE_FUNCTION static void keep(Offset& kept, Offset offset) {
    kept = is_device_code ? max(kept, offset) : offset;
  }

  template <int D, class Index>
  KOKKOS_FORCEINLINE_FUNCTION void see_index(const IndexMap& map, Index index) {
    if constexpr (IndexMap::fits_int<Index>) {
      keep(int_offsets_[D], map.offset<D>(index));
    } else {
      keep(long_offsets_[D], map.offset<D>(index));
      is_unsigned_[D] = std::is_unsigned_v<Index>;
    }
  }

  // Those that a body never changes take no register.
  index_t count_ = 0;
  std::uint32_t int_offsets_[most_target_rank]{};
  std::uint64_t long_offsets_[most_target_rank]{};
  bool is_unsigned_[most_target_rank]{};
  unsigned counts_of_indices_ = 0;  ///< a bit for each
  int bad_row_ = 0;
};

}  // namespace winnow::detail
