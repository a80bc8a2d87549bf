// Lanes save atomics by working together, if their whole warp happens to be at the same line.
// Otherwise each lane does the plain thing.
#pragma once

#include <winnow/detail/backend/device_info.hpp>
#include <winnow/detail/backend/own_warp.hpp>
#include <winnow/detail/tuning/accumulate.hpp>

namespace winnow::detail {

/// What a lane learns by comparing its key with that of the next lane.
struct Neighbours {
  bool repeats = false;  ///< this lane's key is the next one's
  bool any_repeats = false;
  bool have_runs = false;  ///< so many repeat that merging them pays
};

/// A valid key must not be all ones.
KOKKOS_FORCEINLINE_FUNCTION Neighbours compare_neighbours(bool is_valid, std::uint32_t key) {
  if (!OwnWarp::is_whole()) return {};
  const bool repeats =
      OwnWarp::shuffle(is_valid ? key : ~0U, OwnWarp::lane() + 1) == key && is_valid;
  const LaneMask repeating = OwnWarp::ballot(repeats);
  return {repeats, repeating.any(), repeating.count() >= tuned::least_merged_lanes};
}

/// If enough neighbouring lanes have equal keys, combines their values under Rule into the first of
/// them, and clears `is_valid` in the others. Returns whether the low word of this lane's key was
/// that of the next lane's.
template <class Rule, class Key, class T>
KOKKOS_FORCEINLINE_FUNCTION bool merge_lanes(bool& is_valid, Key key, T& value) {
  static_assert(OwnWarp::lanes <= most_lanes, "a rule's `can_grow` leaves room for no more lanes");
  const Neighbours neighbours = compare_neighbours(is_valid, static_cast<std::uint32_t>(key));
  if (!neighbours.have_runs) return neighbours.repeats;
  const bool joins =
      (sizeof(Key) == sizeof(std::uint32_t) || OwnWarp::from_later_lane(key, 1) == key) &&
      neighbours.repeats;
  const LaneMask joins_next = OwnWarp::ballot(joins) & LaneMask::before(OwnWarp::lanes - 1);
  const int followers = joins_next.run_from(OwnWarp::lane());
  WINNOW_DO_NOT_UNROLL
  for (int distance = 1; distance < OwnWarp::lanes; distance *= 2) {
    const T later = OwnWarp::from_later_lane(value, distance);
    if (distance <= followers) value = Rule::combine(value, later);
  }
  is_valid = is_valid && !joins_next.has_lane_before(OwnWarp::lane());
  return neighbours.repeats;
}

/// For each key that two neighbouring lanes share, combines the values of all lanes with that key
/// into one of them, and clears `is_valid` in the others.
template <class Rule>
KOKKOS_FORCEINLINE_FUNCTION void merge_crowds(bool& is_valid, std::uint32_t key,
                                              typename Rule::Partial& value) {
  if (!OwnWarp::is_whole()) return;
  LaneMask repeating = OwnWarp::ballot(compare_neighbours(is_valid, key).repeats);
  WINNOW_DO_NOT_UNROLL
  while (repeating.any()) {
    const bool joins = OwnWarp::shuffle(key, repeating.first()) == key && is_valid;
    typename Rule::Partial merged = joins ? value : Rule::identity();
    WINNOW_DO_NOT_UNROLL
    for (int distance = 1; distance < OwnWarp::lanes; distance *= 2)
      merged = Rule::combine(merged, OwnWarp::from_lane(merged, OwnWarp::lane() ^ distance));
    if (joins) {
      value = merged;
      is_valid = OwnWarp::lane() == repeating.first();
    }
    repeating = repeating & OwnWarp::ballot(!joins);
  }
}

/// Atomically adds `digit(j, words[j])` to `address[j]` for j below 4, unless the word is zero. The
/// memory takes the four as one request if they come from one instruction, so lanes swap them
/// first.
template <class Digit>
KOKKOS_FORCEINLINE_FUNCTION void add_four(std::uint64_t* address, const std::uint32_t (&words)[4],
                                          const Digit& digit) {
  if (!OwnWarp::is_whole()) {
    WINNOW_UNROLL
    for (unsigned j = 0; j < 4; ++j) {
      if (words[j] != 0) Kokkos::atomic_add(address + j, digit(j, words[j]));
    }
    return;
  }
  const unsigned own = static_cast<unsigned>(OwnWarp::lane()) % 4;
  WINNOW_DO_NOT_UNROLL
  for (int from = 0; from < 4; ++from) {
    std::uint32_t word = 0;
    WINNOW_UNROLL
    for (unsigned j = 0; j < 4; ++j) {
      const std::uint32_t passed = OwnWarp::shuffle(words[j], from, 4);
      if (j == own) word = passed;
    }
    const std::uintptr_t to = OwnWarp::shuffle(reinterpret_cast<std::uintptr_t>(address), from, 4);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): only numbers pass between lanes
    if (word != 0) add_and_keep(reinterpret_cast<std::uint64_t*>(to) + own, digit(own, word));
  }
}

}  // namespace winnow::detail
