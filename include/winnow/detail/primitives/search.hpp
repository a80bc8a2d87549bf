// Bisection of numbers that ascend.
#pragma once

#include <winnow/detail/backend/groups.hpp>
#include <winnow/detail/base/compiler.hpp>
#include <winnow/detail/base/numbers.hpp>

namespace winnow::detail {

/// The last of `count` places whose `number(place)` is at most `limit`. Place 0 is taken to be such
/// a one, and is never looked at. The steps depend on `count` alone, so lanes stay together.
template <class Limit, class Place, class NumberAt>
KOKKOS_FORCEINLINE_FUNCTION Place last_at_most(Limit limit, Place count, const NumberAt& number) {
  Place last = 0;
  WINNOW_DO_NOT_UNROLL
  for (; count > 1; count -= count >> 1) {
    if (number(last + (count >> 1)) <= limit) last += count >> 1;
  }
  return last;
}

/// The same by all lanes of a warp, which look at a place each, and so wait for fewer loads.
template <AnyWarp Warp, class NumberAt>
KOKKOS_FORCEINLINE_FUNCTION index_t last_at_most_by(index_t limit, index_t count,
                                                    const NumberAt& number) {
  constexpr int parts = max(Warp::lanes, 2);
  index_t last = 0;
  WINNOW_DO_NOT_UNROLL
  while (count > 1) {
    const index_t step = ceil_div(count, parts);
    const index_t own = (Warp::lane() + 1) * step;
    const index_t passed = step * Warp::ballot(own < count && number(last + own) <= limit).count();
    last += passed;
    count = min(step, count - passed);
  }
  return last;
}

/// The first place in `range` whose number is above `limit`, or else the end of the range.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION index_t first_above(const T* ascending, Range range, index_t limit) {
  const auto number = [&](index_t at) {
    return static_cast<index_t>(ascending[range.first + at - 1]);
  };
  return range.first + last_at_most(limit, range.last - range.first + 1, number);
}

}  // namespace winnow::detail
