// Teams on a CPU: one thread each, with their shared memory on its stack.
#pragma once

#include <winnow/detail/backend/cpu_launch.hpp>
#include <winnow/detail/backend/single_lane.hpp>

namespace winnow::detail {

/// The team interface. Every thread of a team calls each collective together, and each collective
/// is also a barrier. `barrier`, `scan`, `sum`, `least` and `fetch_add` are as for a warp.
class HostTeam : public SingleLane {
 public:
  using Warp = SingleLane;
  static constexpr int size = 1;

  /// Whether a team may spin until a team of lower index has written something.
  static constexpr bool may_wait = false;

  KOKKOS_FUNCTION HostTeam(int index, int count) : index_(index), count_(count) {}

  /// This team's place among the `count()` teams of the launch.
  KOKKOS_FORCEINLINE_FUNCTION int index() const { return index_; }
  KOKKOS_FORCEINLINE_FUNCTION int count() const { return count_; }

  /// This thread's place in its team.
  KOKKOS_FORCEINLINE_FUNCTION static int rank() { return 0; }

  /// The number of threads whose flag is set.
  KOKKOS_FORCEINLINE_FUNCTION static int votes(bool flag) { return flag ? 1 : 0; }

  /// The number of teams that run at once, if each has so much shared memory.
  template <class Exec>
  static int resident(const Exec& exec, index_t /*shared_bytes*/ = 0) {
    return exec.concurrency();
  }

  /// Enqueues `kernel(team, shared)` for `teams` teams. `Kernel::Shared` starts uninitialised.
  template <class Exec, class Kernel>
  static void launch(const Exec& exec, const char* label, int teams, const Kernel& kernel) {
    launch_on_cpu(exec, label, teams, Launched<Kernel>{kernel, teams});
  }

 private:
  template <class Kernel>
  struct Launched {
    Kernel kernel;
    int teams;

    /// A lambda that stayed a call would force all that it captures out of the registers.
    WINNOW_INLINE_ALL_CALLS WINNOW_DO_NOT_INLINE void operator()(index_t index) const {
      const local_t<Kernel> local = kernel;
      typename Kernel::Shared shared;
      local(HostTeam(static_cast<int>(index), teams), shared);
    }
  };

  int index_;
  int count_;
};

}  // namespace winnow::detail
