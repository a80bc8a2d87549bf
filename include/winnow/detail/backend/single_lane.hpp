// The warp of a back end that has none: one thread, so every collective is the identity.
#pragma once

#include <winnow/detail/backend/groups.hpp>

namespace winnow::detail {

struct SingleLane {
  static constexpr int lanes = 1;

  KOKKOS_FORCEINLINE_FUNCTION static int lane() { return 0; }

  KOKKOS_FORCEINLINE_FUNCTION static void barrier() {}

  KOKKOS_FORCEINLINE_FUNCTION static bool any(bool flag) { return flag; }

  KOKKOS_FORCEINLINE_FUNCTION static LaneMask ballot(bool flag) { return LaneMask(flag ? 1 : 0); }

  KOKKOS_FORCEINLINE_FUNCTION static LaneMask match(std::uint32_t /*value*/, int /*bits*/) {
    return LaneMask(1);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T shuffle(T value, int /*from*/) {
    return value;
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T from_lane(const T& value, int /*from*/) {
    return value;
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static Prefix<T> scan(T value) {
    return {0, value};
  }

  KOKKOS_FORCEINLINE_FUNCTION static int sum(int value) { return value; }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T least(T value) {
    return value;
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T fetch_add(T* address, T value) {
    const T old = *address;
    *address = old + value;
    return old;
  }

  template <int Group>
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t to_item_order(std::uint32_t bits) {
    return bits;
  }
};

}  // namespace winnow::detail
