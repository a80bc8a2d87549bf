// The items of a list that a group holds in its registers at one time.
#pragma once

#include <winnow/detail/backend/groups.hpp>

namespace winnow::detail {

/// A chunk is Count items per thread, where the threads take turns at one item each.
template <class T, int Count>
struct Chunk {
  static constexpr int count = Count;

  T items[Count];
  int rounds;  ///< no thread has more items than this

  /// Calls `use(j)` for each round and perhaps a few more, with a constant j on a GPU.
  template <AnyGroup Group, class Use>
  KOKKOS_FORCEINLINE_FUNCTION void for_rounds(const Use& use) const {
    if constexpr (Group::is_serial) {
      for (int j = 0; j < rounds; ++j) use(j);
    } else {
      for_rounds_from<0>(use);
    }
  }

  template <int First, class Use>
  KOKKOS_FORCEINLINE_FUNCTION void for_rounds_from(const Use& use) const {
    constexpr int last = min(First < 8 ? First + 4 : First + 8, Count);
    WINNOW_UNROLL
    for (int j = First; j < last; ++j) use(j);
    if constexpr (last < Count) {
      if (rounds > last) for_rounds_from<last>(use);
    }
  }
};

}  // namespace winnow::detail
