// One warp as a group, for code that a warp or a whole team may run.
#pragma once

#include <winnow/detail/backend/groups.hpp>

namespace winnow::detail {

template <AnyWarp Warp>
struct WarpGroup : Warp {
  static constexpr int size = Warp::lanes;
  static constexpr bool is_serial = size == 1;

  KOKKOS_FORCEINLINE_FUNCTION static int rank() { return Warp::lane(); }
};

}  // namespace winnow::detail
