// Candidates with a short index, and their merge sort by one group.
#pragma once

#include <winnow/detail/backend/intrinsics.hpp>

namespace winnow::detail {

/// An item of a list of at most 2^31.
template <class Key>
struct alignas(2 * sizeof(Key)) Entry {
  std::uint32_t index;
  Key key;

  KOKKOS_FORCEINLINE_FUNCTION bool beats(const Entry& other) const {
    if constexpr (sizeof(Key) == sizeof(index)) {
      return (std::uint64_t{key} << word_bits | index) <
             (std::uint64_t{other.key} << word_bits | other.index);
    } else {
      return key == other.key ? index < other.index : key < other.key;
    }
  }
};

/// Runs of this length are sorted by counting each entry's betters.
inline constexpr int counted_run = 32;

/// Calls `use(at)` for this thread's part of [0, count).
template <class Group, class Use>
KOKKOS_FORCEINLINE_FUNCTION void for_own(const Group& group, int count, const Use& use) {
  WINNOW_DO_NOT_UNROLL
  for (int at = group.rank(); at < count; at += Group::size) use(at);
}

/// Copies `entries[at]` to the place in `sorted` that it has among `entries[first, last)`.
template <class E>
KOKKOS_FORCEINLINE_FUNCTION void place_among(const E* entries, int at, int first, int last,
                                             E* sorted) {
  constexpr int at_once = 4;
  const E own = entries[at];
  int place = first;
  int other = first;
  WINNOW_DO_NOT_UNROLL
  for (; other + at_once <= last; other += at_once) {
    WINNOW_UNROLL
    for (int j = 0; j < at_once; ++j) place += entries[other + j].beats(own) ? 1 : 0;
  }
  WINNOW_DO_NOT_UNROLL
  for (; other < last; ++other) place += entries[other].beats(own) ? 1 : 0;
  sorted[place] = own;
}

/// Writes `count` entries of the merger of two sorted runs, from place `first` on.
template <class E>
KOKKOS_FORCEINLINE_FUNCTION void merge_part(const E* runs, int left_size, int size, int first,
                                            int count, E* merged) {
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
  const E padding{highest<std::uint32_t>, highest<decltype(E::key)>};
  E from_left = left < left_size ? runs[left] : padding;
  E from_right = right < size ? runs[right] : padding;
  WINNOW_DO_NOT_UNROLL
  for (int place = first; place < first + count; ++place) {
    const bool takes_left = from_left.beats(from_right);
    merged[place] = takes_left ? from_left : from_right;
    left += takes_left ? 1 : 0;
    right += takes_left ? 0 : 1;
    const int next = takes_left ? left : right;
    const E entry = next < (takes_left ? left_size : size) ? runs[next] : padding;
    from_left = takes_left ? entry : from_left;
    from_right = takes_left ? from_right : entry;
  }
}

/// Enough for the threads to merge all pairs of runs in one turn, up to a limit. An odd number
/// keeps their stores on different banks of a GPU's shared memory.
template <class Group>
KOKKOS_FORCEINLINE_FUNCTION int merged_per_thread(int size, int pair_size) {
  if (Group::size == 1) return pair_size;
  const int pairs = ((size - 1) >> lowest_bit(pair_size)) + 1;
  const int busy = max(Group::size - pairs + 1, 1);  // the last thread of a pair may have less
  return min((size + busy - 1) / busy, counted_run) | 1;
}

/// Sorts `entries[0, size)` with the help of as many entries after them, and returns the half that
/// holds the result. It needs a barrier before it, and ends with one.
template <class Group, class E>
KOKKOS_FORCEINLINE_FUNCTION const E* sort_by_merging(const Group& group, E* entries, int size) {
  for_own(group, size, [&](int at) {
    const int first = at & -counted_run;
    place_among(entries, at, first, min(first + counted_run, size), entries + size);
  });
  group.barrier();

  int sorted = size;
  for (int run = counted_run; run < size; run *= 2) {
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
