// Teams that are thread blocks, launched by Kokkos.
#pragma once

#include <winnow/detail/backend/device_launch.hpp>
#include <winnow/detail/backend/thread_block.hpp>

namespace winnow::detail {

/// The threads of a block on every GPU, and those of a multiprocessor on the smallest.
inline constexpr int most_block_threads = 1024;

/// The base of Team. A thread gets the registers that let PerMultiprocessor teams share a
/// multiprocessor.
template <class Team, class Exec, int Size, int PerMultiprocessor, class BlockWarp>
class BlockTeam : public ThreadBlock<Size, BlockWarp> {
  // Kokkos refuses `LaunchBounds<Size, PerMultiprocessor>` on a GPU whose shared memory holds fewer
  // teams. One block of all their threads gives the compiler the same bound on registers.
  using Bounds =
      std::conditional_t<may_bound_registers<Size>,
                         Kokkos::LaunchBounds<min(Size* PerMultiprocessor, most_block_threads), 1>,
                         Kokkos::LaunchBounds<Size, 0>>;

 public:
  using Policy = Kokkos::TeamPolicy<Exec, Bounds>;

  static constexpr TeamShape shape{Size, PerMultiprocessor};
  static constexpr bool has_dynamic_memory = true;

  template <class Kernel>
  static void launch(const Exec& exec, const char* label, int teams, const Kernel& kernel) {
    enqueue(label, Policy(exec, teams, Size), Launched<Kernel>{kernel});
  }

  template <class Kernel>
  struct Launched {
    Kernel kernel;

    WINNOW_GPU_FUNCTION void operator()(const typename Policy::member_type&) const {
      using Shared = typename Kernel::Shared;
      if constexpr (std::is_trivially_default_constructible_v<Shared>) {
        __shared__ Shared shared;
        kernel(Team{}, shared);
      } else {
        // A variable in shared memory must not have a constructor that does work, as a half's does.
        __shared__ __align__(alignof(Shared)) unsigned char bytes[sizeof(Shared)];
        kernel(Team{}, *reinterpret_cast<Shared*>(bytes));
      }
    }
  };
};

}  // namespace winnow::detail
