// Turns one rank's indices into global ones.
#pragma once

#include <winnow/detail/base/numbers.hpp>

namespace winnow::detail {

struct ShiftIndices {
  index_t* indices;
  index_t distance;

  KOKKOS_FUNCTION void operator()(index_t i) const { indices[i] += distance; }
};

}  // namespace winnow::detail
