// Sorts a long list of entries by one group, in a few passes whatever its length. A histogram of
// the keys predicts each entry's place, and a look at its neighbours there corrects that.
#pragma once

#include <winnow/detail/primitives/merge_sort.hpp>

namespace winnow::detail {

/// Shorter lists are merged faster.
template <AnyGroup Group>
inline constexpr int least_spread = max(tuned::least_spread, Group::size);

/// Gives each key a slot. A worse key never has an earlier one, and slots fill about evenly.
template <class Key>
struct KeySpread {
  static constexpr int density_bits = 4;

  Key best;
  int unused_bits;  ///< at the top of every key's distance from the best
  int cell_bits;
  int density;  ///< the slots for 2^density_bits entries
  int* cell_firsts;

  /// The key's place in the range of all keys, as a fraction of 2^32.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t fraction(Key key) const {
    return static_cast<std::uint32_t>((key - best) << unused_bits >> (8 * sizeof(Key) - word_bits));
  }

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t cell(Key key) const {
    return fraction(key) >> (word_bits - cell_bits);
  }

  KOKKOS_FORCEINLINE_FUNCTION int slot(Key key) const {
    const int first = cell_firsts[cell(key)];
    const auto count = static_cast<std::uint32_t>(cell_firsts[cell(key) + 1] - first);
    const std::uint32_t into_cell = fraction(key) << cell_bits;
    const int place = first + static_cast<int>(std::uint64_t{into_cell} * count >> word_bits);
    return place * density >> density_bits;
  }
};

/// Sets `firsts[c]` to the number of entries whose `class_of(key)` is below c, for each c below
/// `classes`. Returns the size of the largest class that this thread has seen.
template <AnyGroup Group, class Entry, class ClassOf>
KOKKOS_FORCEINLINE_FUNCTION int count_classes(const Group& group, const Entry* entries, int size,
                                              int* firsts, int classes, const ClassOf& class_of) {
  for_each_strided(group, classes, [&](int at) { firsts[at] = 0; });
  group.barrier();
  for_each_strided(group, size,
                   [&](int at) { Group::fetch_add(firsts + class_of(entries[at].key), 1); });
  group.barrier();
  int largest = 0;
  const auto count = [&](index_t at) {
    largest = max(largest, firsts[at]);
    return firsts[at];
  };
  scan_counts(group, {0, classes}, 0, count, [&](index_t at, int sum) { firsts[at] = sum; });
  group.barrier();
  return largest;
}

/// Sorts `entries[0, size)` in place, with the help of the rest of `room`. Returns false, with the
/// entries as they were, if they are too few or too many, or if many keys are nearly equal. It
/// needs a barrier before it, and ends with one.
template <AnyGroup Group, class Entry>
KOKKOS_FORCEINLINE_FUNCTION bool sort_by_spreading(const Group& group, Entry* entries, int size,
                                                   int room) {
  using Key = decltype(Entry::key);
  using Spread = KeySpread<Key>;
  constexpr int most_spread = 1 << 24;
  constexpr int counters_per_entry = sizeof(Entry) / sizeof(int);
  if (size < least_spread<Group> || size > most_spread) return false;

  const int cell_bits = highest_bit(size / tuned::entries_per_spread_cell);
  const int cells = (1 << cell_bits) + 1;
  const int counters = min(room - 2 * size, size) * counters_per_entry - cells;
  const int density = (min(counters, size) << Spread::density_bits) / size;

  Key best = highest<Key>;
  Key worst = 0;
  for_each_strided(group, size, [&](int at) {
    best = min(best, entries[at].key);
    worst = max(worst, entries[at].key);
  });
  best = group.least(best);
  worst = greatest(group, worst);
  if (density <= 0 || best == worst) return false;

  Entry* spread_entries = entries + size;
  const Spread spread{best, highest_bit(highest<Key>) - highest_bit(worst - best), cell_bits,
                      density, reinterpret_cast<int*>(spread_entries + size)};
  int* next_places = spread.cell_firsts + cells;
  count_classes(group, entries, size, spread.cell_firsts, cells,
                [&](Key key) { return spread.cell(key); });
  const int fullest = count_classes(group, entries, size, next_places,
                                    ((size - 1) * density >> Spread::density_bits) + 1,
                                    [&](Key key) { return spread.slot(key); });
  const auto per_slot = static_cast<int>(greatest(group, static_cast<std::uint32_t>(fullest)));
  if (per_slot > tuned::most_per_spread_slot) return false;

  for_each_strided(group, size, [&](int at) {
    const Entry own = entries[at];
    spread_entries[Group::fetch_add(next_places + spread.slot(own.key), 1)] = own;
  });
  group.barrier();
  for_each_strided(group, size, [&](int at) {
    place_among(spread_entries, at, max(at + 1 - per_slot, 0), min(at + per_slot, size), entries);
  });
  group.barrier();
  return true;
}

}  // namespace winnow::detail
