// Teams on a CPU: one thread each, with their shared memory on its stack.
#pragma once

#include <winnow/detail/backend/cpu_launch.hpp>
#include <winnow/detail/backend/single_lane.hpp>

namespace winnow::detail {

class HostTeam : public SingleLane {
 public:
  using Warp = SingleLane;
  static constexpr int size = 1;

  static constexpr TeamShape shape{1, 1};
  static constexpr bool is_serial = true;
  static constexpr bool has_warps = false;
  static constexpr bool has_forward_progress = false;
  static constexpr bool has_dynamic_memory = false;

  KOKKOS_FUNCTION HostTeam(int index, int count) : index_(index), count_(count) {}

  KOKKOS_FORCEINLINE_FUNCTION int index() const { return index_; }
  KOKKOS_FORCEINLINE_FUNCTION int count() const { return count_; }

  KOKKOS_FORCEINLINE_FUNCTION static int rank() { return 0; }

  KOKKOS_FORCEINLINE_FUNCTION static int votes(bool flag) { return flag ? 1 : 0; }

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
