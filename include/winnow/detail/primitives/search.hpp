// Bisection of numbers that ascend.
#pragma once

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

/// The first place in `range` whose number is above `limit`, or else the end of the range.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION index_t first_above(const T* ascending, Range range, index_t limit) {
  const auto number = [&](index_t at) {
    return static_cast<index_t>(ascending[range.first + at - 1]);
  };
  return range.first + last_at_most(limit, range.last - range.first + 1, number);
}

}  // namespace winnow::detail
