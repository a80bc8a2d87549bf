// CUDA's built-in names, and the functions of Winnow's ptx.hpp, on top of the emulator. With them a
// host compiler translates the library's device code.
#pragma once

#include "emulator/device.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <type_traits>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's own names
#define __device__
#define __forceinline__ inline __attribute__((always_inline))
#if !defined(__clang__)
#define __builtin_assume(condition) static_cast<void>(0)
#endif

struct uint3 {
  unsigned x, y, z;
};
struct alignas(8) uint2 {
  unsigned x, y;
};
struct alignas(16) uint4 {
  unsigned x, y, z, w;
};

#define threadIdx (uint3{0, emulator::position.thread, 0})
#define blockIdx (uint3{emulator::position.team, 0, 0})
#define gridDim (uint3{emulator::position.teams, 1, 1})

#define __syncthreads() emulator::team_barrier(false, __FILE__, __LINE__)
#define __syncthreads_count(flag) emulator::team_barrier(flag, __FILE__, __LINE__)

inline void __syncwarp(unsigned members = emulator::all_lanes, const char* file = __builtin_FILE(),
                       int line = __builtin_LINE()) {
  emulator::warp_barrier(members, file, line);
}

__forceinline__ unsigned __activemask() { return emulator::active_lanes(); }

inline unsigned __ballot_sync(unsigned members, bool flag) {
  return emulator::ballot(members, flag);
}
inline int __any_sync(unsigned members, bool flag) { return __ballot_sync(members, flag) != 0; }
inline unsigned __match_any_sync(unsigned members, std::uint64_t value) {
  return emulator::match(members, value);
}

namespace winnow::detail::ptx {

inline unsigned lane() { return emulator::position.thread % emulator::lanes; }
inline std::uint32_t earlier_lanes() { return (1U << lane()) - 1; }

/// Warps of different teams get the same numbers more often than on a GPU.
inline unsigned multiprocessor() { return emulator::position.team % 2; }
inline unsigned warp_of_multiprocessor() { return emulator::position.thread / emulator::lanes; }

template <int Bit>
std::uint32_t same_bit(std::uint32_t value) {
  const bool is_set = (value >> Bit & 1U) != 0;
  return __ballot_sync(emulator::all_lanes, is_set) ^ (is_set ? 0 : emulator::all_lanes);
}

inline void prefetch(const void* /*address*/) {}
inline void store_release(int* address, int value) {
  *address = value;
  emulator::may_pause();
}

template <class T, int Count, class Use>
T* shared_array() {
  static char key;
  return reinterpret_cast<T*>(emulator::static_shared_memory(&key, Count * sizeof(T)));
}

}  // namespace winnow::detail::ptx

template <class T>
T __shfl_sync(unsigned members, T value, unsigned from, unsigned width = emulator::lanes) {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= sizeof(std::uint64_t));
  const unsigned first = winnow::detail::ptx::lane() & ~(width - 1);
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(T));
  bits = emulator::shuffle(members, bits, first + from % width);
  std::memcpy(&value, &bits, sizeof(T));
  return value;
}

template <class T>
T __shfl_up_sync(unsigned members, T value, unsigned distance) {
  const unsigned own = winnow::detail::ptx::lane();
  return __shfl_sync(members, value, own >= distance ? own - distance : own);
}

template <class T>
T __shfl_down_sync(unsigned members, T value, unsigned distance) {
  const unsigned own = winnow::detail::ptx::lane();
  return __shfl_sync(members, value, own + distance < emulator::lanes ? own + distance : own);
}

template <class T>
T __shfl_xor_sync(unsigned members, T value, unsigned bits) {
  return __shfl_sync(members, value, winnow::detail::ptx::lane() ^ bits);
}

template <class T>
T atomicAdd(T* address, T value) {
  emulator::before_shared_atomic(address);
  const T old = *address;
  *address = old + value;
  return old;
}

template <class T>
T atomicCAS(T* address, T expected, T desired) {
  emulator::before_shared_atomic(address);
  const T old = *address;
  if (old == expected) *address = desired;
  return old;
}

inline int __popc(unsigned word) { return std::popcount(word); }
inline int __clz(int word) { return std::countl_zero(static_cast<unsigned>(word)); }
inline int __clzll(long long word) { return std::countl_zero(static_cast<std::uint64_t>(word)); }

inline unsigned __brev(unsigned word) {
  for (unsigned width = 16; width > 0; width /= 2) {
    const unsigned low_fields = ~0U / ((1U << width) + 1);
    word = (word & low_fields) << width | (word >> width & low_fields);
  }
  return word;
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32U | low) << shift % 32 >> 32U);
}

// The C library has declared a function of this name.
#define __log2f(number) std::log2(number)

inline double __dmul_rn(double left, double right) {
  const volatile double product = left * right;
  return product;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
