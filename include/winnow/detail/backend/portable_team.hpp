// Teams in pure Kokkos, for every back end without a native form.
#pragma once

#include <winnow/detail/backend/device_launch.hpp>
#include <winnow/detail/backend/single_lane.hpp>

namespace winnow::detail {

template <class Exec, int Size>
class PortableTeam {
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<Size, 1>>;
  using Member = typename Policy::member_type;

 public:
  using Warp = SingleLane;
  static constexpr int size = Size;
  static constexpr TeamShape shape{Size, 1};
  static constexpr bool is_serial = Size == 1;
  static constexpr bool has_warps = false;
  static constexpr bool has_forward_progress = false;
  static constexpr bool has_dynamic_memory = false;

  KOKKOS_FUNCTION explicit PortableTeam(const Member& member) : member_(member) {}

  KOKKOS_FORCEINLINE_FUNCTION int index() const { return member_.league_rank(); }
  KOKKOS_FORCEINLINE_FUNCTION int count() const { return member_.league_size(); }
  KOKKOS_FORCEINLINE_FUNCTION int rank() const { return member_.team_rank(); }
  KOKKOS_FORCEINLINE_FUNCTION void barrier() const { member_.team_barrier(); }
  KOKKOS_FUNCTION int votes(bool flag) const { return sum(flag ? 1 : 0); }

  template <class T>
  KOKKOS_FUNCTION Prefix<T> scan(T value) const {
    const T before = member_.team_scan(value);
    T total = before + value;
    member_.team_broadcast(total, Size - 1);
    barrier();
    return {before, total};
  }

  KOKKOS_FUNCTION int sum(int value) const { return scan(value).total; }

  template <class T>
  KOKKOS_FUNCTION T least(T value) const {
    member_.team_reduce(Kokkos::Min<T>(value));
    barrier();
    return value;
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T fetch_add(T* address, T value) {
    return shared_fetch_add(address, value);
  }

  template <class Kernel>
  static void launch(const Exec& exec, const char* label, int teams, const Kernel& kernel) {
    Policy policy(exec, teams, Size);
    policy.set_scratch_size(0, Kokkos::PerTeam(shared_bytes<Kernel>));
    enqueue(label, policy, Launched<Kernel>{kernel});
  }

  template <class Kernel>
  struct Launched {
    Kernel kernel;

    KOKKOS_FUNCTION void operator()(const Member& member) const {
      using Shared = typename Kernel::Shared;
      void* memory = member.team_shmem().get_shmem_aligned(sizeof(Shared), alignof(Shared));
      kernel(PortableTeam(member), *static_cast<Shared*>(memory));
    }
  };

 private:
  template <class Kernel>
  static constexpr int shared_bytes = sizeof(typename Kernel::Shared) + 2 * vector_bytes;

  const Member& member_;
};

}  // namespace winnow::detail
