// The checks of the offsets that callers pass for segments.
#pragma once

#include <winnow/detail/arguments/call.hpp>
#include <winnow/detail/arguments/outputs.hpp>

namespace winnow::detail {

/// The count is `no_index` if a segment is bad. `bad_entry` then gets the place of one, if wanted.
struct SegmentReport {
  IndexArray count;
  IndexArray bad_entry;
};

/// Whether an entry of the offsets keeps them ascending from 0 to the number of items.
template <class Offsets>
KOKKOS_FORCEINLINE_FUNCTION bool is_valid_offset(const Offsets& offsets, index_t entry,
                                                 index_t items) {
  const auto offset = static_cast<index_t>(offsets(entry));
  if (entry == 0 && offset != 0) return false;
  return entry + 1 == offsets.size() ? offset == items
                                     : offset <= static_cast<index_t>(offsets(entry + 1));
}

template <class Exec, Source Offsets, Source S>
void check_segments(const Call<Exec>& call, const Offsets& offsets, const S& source) {
  static_assert(rank_of<Offsets> == 1 && IndexNumber<item_t<Offsets>>,
                "winnow: offsets must be integers, in a source of rank 1");
  // Kokkos Kernels gives a matrix with no rows no offsets.
  if (call.check_source(offsets) == 0 && call.check_source(source) != 0) {
    call.refuse(describe(offsets) + " holds no offsets, but " + describe(source) + " holds " +
                std::to_string(size_of(source)) + " items");
  }
}

template <class Exec, Source Offsets, Source S>
[[noreturn]] void refuse_offsets(const Call<Exec>& call, const Offsets& offsets, const S& source,
                                 index_t bad_entry) {
  call.refuse("the offsets in " + describe(offsets) + " must ascend from 0 to " +
              std::to_string(size_of(source)) + ", the size of " + describe(source) +
              ", but do not at entry " + std::to_string(bad_entry));
}

}  // namespace winnow::detail
