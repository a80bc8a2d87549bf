// A group is the threads that work on one thing together: a team, or one warp of it.
#pragma once

#include <winnow/detail/backend/single_lane.hpp>

namespace winnow::detail {

/// A warp under the names of a team. Only `barrier` orders its accesses to memory.
template <class Warp>
struct WarpGroup : Warp {
  static constexpr int size = Warp::lanes;

  KOKKOS_FORCEINLINE_FUNCTION static int rank() { return Warp::lane(); }
};

}  // namespace winnow::detail
