// Loops, reductions and prefix sums by the threads of one group.
#pragma once

#include <winnow/detail/backend/groups.hpp>
#include <winnow/detail/tuning/reading.hpp>

namespace winnow::detail {

/// Calls `use(at)` for this thread's part of [0, count).
template <AnyGroup Group, class Use>
KOKKOS_FORCEINLINE_FUNCTION void for_each_strided(const Group& group, int count, const Use& use) {
  WINNOW_DO_NOT_UNROLL
  for (int at = group.rank(); at < count; at += Group::size) use(at);
}

/// The greatest of a group's values, which are as for its `least`.
template <AnyGroup Group, std::unsigned_integral T>
KOKKOS_FORCEINLINE_FUNCTION T greatest(const Group& group, T value) {
  return ~group.least(static_cast<T>(~value));
}

/// Calls `store(i, sum)` with `carried` plus the sum of `count(j)` over the j in `range` before i.
/// Returns that sum for the end of the range. Each thread takes PerThread consecutive counts at
/// once.
template <int PerThread = tuned::scanned_per_thread, AnyGroup Group, class T, class Count,
          class Store>
KOKKOS_FUNCTION T scan_counts(const Group& group, Range range, T carried, const Count& count,
                              const Store& store) {
  for (index_t done = range.first; done < range.last; done += PerThread * Group::size) {
    const index_t first = done + PerThread * group.rank();
    T own[PerThread];
    T sum = 0;
    WINNOW_UNROLL
    for (int j = 0; j < PerThread; ++j) {
      own[j] = first + j < range.last ? count(first + j) : 0;
      sum += own[j];
    }
    const Prefix<T> prefix = group.scan(sum);
    T before = carried + prefix.before;
    WINNOW_UNROLL
    for (int j = 0; j < PerThread; ++j) {
      if (first + j < range.last) store(first + j, before);
      before += own[j];
    }
    carried += prefix.total;
  }
  return carried;
}

/// Replaces `counts[0, size)` by the sums of the counts before each, and returns the sum of all.
/// Every sum starts from `earlier`.
template <AnyGroup Group, class T>
KOKKOS_FUNCTION T scan_in_place(const Group& group, T* counts, index_t size, T earlier = 0) {
  return scan_counts(
      group, {0, size}, earlier, [&](index_t i) { return counts[i]; },
      [&](index_t i, T sum) { counts[i] = sum; });
}

/// As `scan_in_place`, and stores the sum of all at `counts[size]` too.
template <AnyGroup Group, class T>
KOKKOS_FUNCTION T counts_to_offsets(const Group& group, T* counts, index_t size, T earlier = 0) {
  const T total = scan_in_place(group, counts, size, earlier);
  if (group.rank() == 0) counts[size] = total;
  return total;
}

}  // namespace winnow::detail
