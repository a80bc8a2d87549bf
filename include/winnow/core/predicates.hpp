// Threshold predicates.
#pragma once

#include <winnow/detail/source/thresholds.hpp>

namespace winnow {

// Thresholds compare by mathematical value: `greater_than(-1)` holds for every unsigned item, and
// `greater_than(0.1)` holds for `0.1f`. A NaN passes none. Kernels may call them too.

template <detail::Arithmetic Limit>
KOKKOS_FUNCTION detail::Threshold<detail::Relation::greater, Limit> greater_than(Limit limit) {
  return {limit};
}

template <detail::Arithmetic Limit>
KOKKOS_FUNCTION detail::Threshold<detail::Relation::at_least, Limit> at_least(Limit limit) {
  return {limit};
}

template <detail::Arithmetic Limit>
KOKKOS_FUNCTION detail::Threshold<detail::Relation::less, Limit> less_than(Limit limit) {
  return {limit};
}

template <detail::Arithmetic Limit>
KOKKOS_FUNCTION detail::Threshold<detail::Relation::at_most, Limit> at_most(Limit limit) {
  return {limit};
}

/// Includes both ends.
template <detail::Arithmetic Low, detail::Arithmetic High>
KOKKOS_FUNCTION detail::Both<detail::Threshold<detail::Relation::at_least, Low>,
                             detail::Threshold<detail::Relation::at_most, High>>
between(Low low, High high) {
  return {{low}, {high}};
}

}  // namespace winnow
