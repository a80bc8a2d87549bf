// Hands out consecutive slots to the threads of any kernel, with one atomic for the lanes of a
// warp.
#pragma once

#include <winnow/detail/arguments/outputs.hpp>
#include <winnow/detail/backend/active_lanes.hpp>

namespace winnow::detail {

struct SlotCounts {
  index_t attempted;
  index_t unused;  ///< the slots at the end that were too few for the reservation that reached them
};

struct SlotClaims {
  index_t capacity = 0;
  SlotCounts* counts = nullptr;

  /// The first of `n` slots, which may lie past the capacity.
  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION index_t claim(const Lanes& lanes, index_t n) const {
    return lanes.from_first(lanes.rank() == 0 ? Kokkos::atomic_fetch_add(&counts->attempted, n)
                                              : 0);
  }

  /// The same if they fit, and else `no_index`. They are counted unless n is negative.
  KOKKOS_FORCEINLINE_FUNCTION index_t reserve(index_t n) const {
    if (n < 0) return no_index;
    n = min(n, most_items + 1);
    const ActiveLanes lanes(counts);
    const Prefix<index_t> sums = lanes.scan(n);
    const index_t first = claim(lanes, sums.total) + sums.before;
    if (first + n <= capacity) return first;
    // Absurd requests must not wrap the counter around, which would hand out slots again.
    constexpr index_t most_counted = index_t{1} << 60;
    if (first > most_counted) Kokkos::atomic_add(&counts->attempted, -n);
    if (first < capacity) counts->unused = capacity - first;
    return no_index;
  }
};

struct StartCounts {
  SlotCounts* counts;
  index_t first;

  KOKKOS_FUNCTION void operator()(index_t /*i*/) const { *counts = {first, 0}; }
};

/// Writes the capacity that would have sufficed, as far as `most`, and the end of the given slots.
struct ReadCounts {
  SlotClaims claims;
  IndexArray attempted;
  index_t most;
  IndexArray taken;

  KOKKOS_FUNCTION void operator()(index_t /*i*/) const {
    attempted.store(0, min(claims.counts->attempted, most));
    taken.store(0, min(claims.counts->attempted, claims.capacity - claims.counts->unused));
  }
};

}  // namespace winnow::detail
