// Device code that is not C++: inline PTX, and arrays in shared memory. The emulator of the tests
// has its own form of each function here, and runs all other device code as it stands.
#pragma once

#include <cstdint>

#if defined(__CUDACC__)

namespace winnow::detail::ptx {

__device__ __forceinline__ unsigned lane() {
  unsigned own = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(own));
  return own;
}

__device__ __forceinline__ std::uint32_t earlier_lanes() {
  std::uint32_t lanes = 0;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lanes));
  return lanes;
}

__device__ __forceinline__ unsigned multiprocessor() {
  unsigned own = 0;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(own));
  return own;
}

__device__ __forceinline__ unsigned warp_of_multiprocessor() {
  unsigned own = 0;
  asm volatile("mov.u32 %0, %%warpid;" : "=r"(own));
  return own;
}

/// The lanes whose value has the same bit as this lane's. From C++, the compiler would derive the
/// predicate twice.
template <int Bit>
__device__ __forceinline__ std::uint32_t same_bit(std::uint32_t value) {
  std::uint32_t agreeing = 0;
  asm volatile(
      "{ .reg .pred set;\n"
      "  and.b32 %0, %1, %2;\n"
      "  setp.ne.u32 set, %0, 0;\n"
      "  vote.sync.ballot.b32 %0, set, -1;\n"
      "  @!set not.b32 %0, %0; }"
      : "=&r"(agreeing)
      : "r"(value), "n"(1U << Bit));
  return agreeing;
}

__device__ __forceinline__ void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

__device__ __forceinline__ void store_release(int* address, int value) {
  asm volatile("st.release.gpu.s32 [%0], %1;" : : "l"(address), "r"(value) : "memory");
}

#if __CUDA_ARCH__ >= 800
__device__ __forceinline__ void add_and_evict_last(std::uint64_t* address, std::uint64_t amount) {
  std::uint64_t policy = 0;
  asm("createpolicy.fractional.L2::evict_last.b64 %0, 1.0;" : "=l"(policy));
  asm volatile("red.global.add.L2::cache_hint.u64 [%0], %1, %2;"
               :
               : "l"(address), "l"(amount), "l"(policy)
               : "memory");
}
#endif

}  // namespace winnow::detail::ptx

#endif

#if defined(__CUDACC__) || defined(__HIP__)

namespace winnow::detail::ptx {

/// The block's array for one Use, which starts uninitialised.
template <class T, int Count, class Use>
__device__ inline T* shared_array() {
  __shared__ T items[Count];
  return items;
}

}  // namespace winnow::detail::ptx

#endif
