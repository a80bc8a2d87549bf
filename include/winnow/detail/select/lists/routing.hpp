// Whether a lane, a warp or a team runs a task.
#pragma once

#include <winnow/detail/select/lists/task.hpp>

namespace winnow::detail {

KOKKOS_FORCEINLINE_FUNCTION bool suits_lane(const Task& task, index_t longest) {
  return task.k > 0 && task.k <= tuned::most_inserted && task.length <= longest;
}

/// The least entries of a warp's buffer. A GPU team without warps has none.
constexpr int warp_buffer_entries(bool is_serial, bool has_warps) {
  return is_serial ? team_buffer_entries : has_warps ? tuned::least_warp_buffer : 0;
}

struct Routing {
  index_t longest_for_lane = 0;
  index_t longest_for_warp = 0;
  int most_winners_for_warp = 0;
  int room = 0;  ///< of a warp's buffer
  int tasks_per_warp = 1;

  KOKKOS_FORCEINLINE_FUNCTION bool to_lane(const Task& task) const {
    return suits_lane(task, longest_for_lane);
  }
  KOKKOS_FORCEINLINE_FUNCTION bool to_warp(const Task& task) const {
    return task.length <= longest_for_warp && task.k <= most_winners_for_warp;
  }
};

}  // namespace winnow::detail
