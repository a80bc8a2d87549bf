// The warp of a back end that has none: one thread, so every collective is the identity.
#pragma once

#include <winnow/detail/backend/intrinsics.hpp>

namespace winnow::detail {

/// What a scan gives each thread: the sum over the threads before it, and over all of them.
template <class T>
struct Prefix {
  T before;
  T total;
};

/// The warp interface. Every lane of a warp calls each function together.
struct SingleLane {
  static constexpr int lanes = 1;

  KOKKOS_FORCEINLINE_FUNCTION static int lane() { return 0; }

  /// Orders the lanes' accesses to shared memory.
  KOKKOS_FORCEINLINE_FUNCTION static void barrier() {}

  KOKKOS_FORCEINLINE_FUNCTION static bool any(bool flag) { return flag; }

  /// A word whose bit l is the flag of lane l.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t ballot(bool flag) { return flag ? 1 : 0; }

  /// A word whose bit l says that lane l has the same `value`, a number of up to 8 `bits`.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t match(std::uint32_t /*value*/, int /*bits*/) {
    return 1;
  }

  /// The value of lane `from`.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T shuffle(T value, int /*from*/) {
    return value;
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static Prefix<T> scan(T value) {
    return {0, value};
  }

  KOKKOS_FORCEINLINE_FUNCTION static int sum(int value) { return value; }

  /// The least of the lanes' values, which are unsigned and of 32 or 64 bits.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T least(T value) {
    return value;
  }

  /// Addition to shared memory that is atomic among the lanes. It is no collective.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T fetch_add(T* address, T value) {
    const T old = *address;
    *address = old + value;
    return old;
  }

  /// Takes the bits of items that the lanes read in turns of Group, and gives lane l the bits of
  /// items 32 l to 32 l + 31.
  template <int Group>
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t to_item_order(std::uint32_t bits) {
    return bits;
  }
};

}  // namespace winnow::detail
