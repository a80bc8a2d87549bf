// Merge sort by one group. An entry is a Candidate or a ListEntry, and no two are equal.
#pragma once

#include <winnow/detail/primitives/scan.hpp>
#include <winnow/detail/tuning/lists.hpp>

namespace winnow::detail {

/// Copies `entries[at]` to the place in `sorted` that it has among `entries[first, last)`.
template <class Entry>
KOKKOS_FORCEINLINE_FUNCTION void place_among(const Entry* entries, int at, int first, int last,
                                             Entry* sorted) {
  const Entry own = entries[at];
  int place = first;
  int other = first;
  WINNOW_DO_NOT_UNROLL
  for (; other + tuned::counted_at_once <= last; other += tuned::counted_at_once) {
    WINNOW_UNROLL
    for (int j = 0; j < tuned::counted_at_once; ++j) place += entries[other + j].beats(own) ? 1 : 0;
  }
  WINNOW_DO_NOT_UNROLL
  for (; other < last; ++other) place += entries[other].beats(own) ? 1 : 0;
  sorted[place] = own;
}

/// Writes `count` entries of the merger of two sorted runs, from place `first` on.
template <class Entry>
KOKKOS_FORCEINLINE_FUNCTION void merge_part(const Entry* runs, int left_size, int size, int first,
                                            int count, Entry* merged) {
  int left = max(first - (size - left_size), 0);
  for (int most = min(first, left_size); left < most;) {
    const int middle = left + (most - left) / 2;
    if (runs[middle].beats(runs[left_size + first - 1 - middle])) {
      left = middle + 1;
    } else {
      most = middle;
    }
  }
  int right = left_size + first - left;
  const Entry padding = Entry::none();
  Entry from_left = left < left_size ? runs[left] : padding;
  Entry from_right = right < size ? runs[right] : padding;
  WINNOW_DO_NOT_UNROLL
  for (int place = first; place < first + count; ++place) {
    const bool takes_left = from_left.beats(from_right);
    merged[place] = takes_left ? from_left : from_right;
    left += takes_left ? 1 : 0;
    right += takes_left ? 0 : 1;
    const int next = takes_left ? left : right;
    const Entry entry = next < (takes_left ? left_size : size) ? runs[next] : padding;
    from_left = takes_left ? entry : from_left;
    from_right = takes_left ? from_right : entry;
  }
}

/// Enough for the threads to merge all pairs of runs in one turn, up to a limit. An odd number
/// keeps their stores on different banks of a GPU's shared memory.
template <AnyGroup Group>
KOKKOS_FORCEINLINE_FUNCTION int merged_per_thread(int size, int pair_size) {
  if (Group::is_serial) return pair_size;
  const int pairs = ((size - 1) >> lowest_bit(pair_size)) + 1;
  const int busy = max(Group::size - pairs + 1, 1);  // the last thread of a pair may have less
  return min((size + busy - 1) / busy, tuned::counted_run) | 1;
}

/// Sorts `entries[0, size)` with the help of as many entries after them, and returns the half that
/// holds the result. It starts by sorting runs of `first_run`, a power of two, by counting each
/// entry's betters. It needs a barrier before it, and ends with one.
template <AnyGroup Group, class Entry>
KOKKOS_FORCEINLINE_FUNCTION const Entry* sort_by_merging(const Group& group, Entry* entries,
                                                         int size,
                                                         int first_run = tuned::counted_run) {
  for_each_strided(group, size, [&](int at) {
    const int first = at & -first_run;
    place_among(entries, at, first, min(first + first_run, size), entries + size);
  });
  group.barrier();

  int sorted = size;
  for (int run = first_run; run < size; run *= 2) {
    const int each = merged_per_thread<Group>(size, 2 * run);
    const int parts = (2 * run - 1) / each + 1;
    for (int part = group.rank();; part += Group::size) {
      const int pair = part / parts * 2 * run;
      const int first = part % parts * each;
      const int in_pair = min(2 * run, size - pair);
      if (first >= in_pair) break;
      merge_part(entries + sorted + pair, min(run, in_pair), in_pair, first,
                 min(each, in_pair - first), entries + (size - sorted) + pair);
    }
    group.barrier();
    sorted = size - sorted;
  }
  return entries + sorted;
}

}  // namespace winnow::detail
