// Teams on the GPUs for which Kokkos has shuffles, and Winnow no native form. A warp is 32 lanes,
// which on AMD's GPUs may be half of a wavefront. So no warp may ever wait for another in a loop.
#pragma once

#include <winnow/detail/backend/block_team.hpp>
#include <winnow/detail/backend/shuffling_warp.hpp>

namespace winnow::detail {

struct KokkosWarp : ShufflingWarp<KokkosWarp> {
  /// Kokkos has no barrier for a warp. A wavefront runs in step, so only the compiler must be told.
  WINNOW_GPU_FUNCTION static void barrier() {
#if defined(__HIP_DEVICE_COMPILE__)
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#elif defined(__CUDA_ARCH__)
    __syncwarp();
#endif
  }

  template <class T>
  WINNOW_GPU_FUNCTION static T shuffle(T value, int from) {
    return Kokkos::shfl(value, from, int{lanes});
  }

  template <class T>
  WINNOW_GPU_FUNCTION static T shuffle_up(T value, int distance) {
    return Kokkos::shfl_up(value, distance, lanes);
  }

  template <class T>
  WINNOW_GPU_FUNCTION static T shuffle_xor(T value, int bits) {
    return shuffle(value, lane() ^ bits);
  }
};

template <class Exec, int Size, int PerMultiprocessor>
struct ShufflingTeam : BlockTeam<ShufflingTeam<Exec, Size, PerMultiprocessor>, Exec, Size,
                                 PerMultiprocessor, KokkosWarp> {
  using Policy = typename ShufflingTeam::BlockTeam::Policy;

  static constexpr bool has_forward_progress = false;

  template <class Kernel>
  static void launch_with_memory(const Exec& exec, const char* label, int teams, index_t bytes,
                                 const Kernel& kernel) {
    Policy policy(exec, teams, Size);
    policy.set_scratch_size(0, Kokkos::PerTeam(bytes + 2 * vector_bytes));
    enqueue(label, policy, WithMemory<Kernel>{kernel, bytes});
  }

  template <class Kernel>
  struct WithMemory {
    Kernel kernel;
    index_t bytes;

    WINNOW_GPU_FUNCTION void operator()(const typename Policy::member_type& member) const {
      void* memory = member.team_shmem().get_shmem_aligned(bytes, vector_bytes);
      kernel(ShufflingTeam{}, static_cast<std::byte*>(memory));
    }
  };
};

}  // namespace winnow::detail
