// Finds a bound on the k best of the keys that a group holds, by halving their range.
#pragma once

#include <winnow/detail/backend/groups.hpp>

namespace winnow::detail {

template <class Key>
struct Bisection {
  Key bound;
  int up_to;  ///< the number of keys up to the bound: at least k
  int below;  ///< the number below the bound, if ties keep `up_to` above the `most` asked for
};

/// `own_keys(use)` calls `use(key)` for this thread's part of all `count` keys, which are at least
/// k. The search stops as soon as no more than `most` keys are up to the bound.
template <class Key, AnyGroup Group, class OwnKeys>
KOKKOS_FORCEINLINE_FUNCTION Bisection<Key> bisect(const Group& group, const OwnKeys& own_keys,
                                                  int count, int k, int most) {
  Key low = 0;
  Bisection<Key> found{highest<Key>, count, 0};
  for (bool has_gap = true;;) {
    // Most of the range of floating-point keys is empty, and so is most of it between ties.
    if (has_gap) {
      Key above_low = highest<Key>;
      Key below_bound = highest<Key>;
      own_keys([&](Key key) {
        above_low = min(above_low, key - low);
        below_bound = min(below_bound, found.bound - key);
      });
      low += group.least(above_low);
      found.bound -= group.least(below_bound);
    }
    if (found.up_to <= most || low == found.bound) return found;

    const Key middle = low + (found.bound - low) / 2;
    int own = 0;
    own_keys([&](Key key) { own += key <= middle ? 1 : 0; });
    const int up_to = group.sum(own);
    has_gap = up_to == found.up_to || up_to == found.below;
    if (up_to >= k) {
      found.bound = middle;
      found.up_to = up_to;
    } else {
      low = middle + 1;
      found.below = up_to;
    }
  }
}

}  // namespace winnow::detail
