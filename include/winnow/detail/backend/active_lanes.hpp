// The threads that happen to reach one line together, in any kind of kernel and however divergent.
#pragma once

#include <winnow/detail/backend/groups.hpp>

#include <atomic>

namespace winnow::detail {

#if defined(WINNOW_CUDA_CODE)

/// Those lanes of a warp that are active and pass the same `key`.
class ActiveLanes {
 public:
  __device__ __forceinline__ explicit ActiveLanes(const void* key)
      : members_(__match_any_sync(__activemask(), reinterpret_cast<std::uintptr_t>(key))),
        earlier_(ptx::earlier_lanes()) {}

  __device__ __forceinline__ int rank() const { return popcount(members_ & earlier_); }
  __device__ __forceinline__ int size() const { return popcount(members_); }
  __device__ __forceinline__ void barrier() const { __syncwarp(members_); }

  template <class T>
  __device__ __forceinline__ T from_first(T value) const {
    return __shfl_sync(members_, value, lowest_bit(members_));
  }

  /// The members before this lane, and after it.
  __device__ __forceinline__ LaneMask earlier() const { return LaneMask(members_ & earlier_); }
  __device__ __forceinline__ LaneMask later() const { return LaneMask(members_ & ~earlier_ << 1U); }

  /// The value of the member in `lane`.
  template <class T>
  __device__ __forceinline__ T shuffle(T value, int lane) const {
    return __shfl_sync(members_, value, lane);
  }

  /// The members are not neighbours, so the sums are built one binary digit at a time.
  __device__ __forceinline__ Prefix<index_t> scan(index_t value) const {
    Prefix<index_t> sums{0, 0};
    for (int digit = 0; __any_sync(members_, value >> digit != 0); ++digit) {
      const std::uint32_t ones = __ballot_sync(members_, ((value >> digit) & 1) != 0);
      sums.before += index_t{popcount(ones & earlier_)} << digit;
      sums.total += index_t{popcount(ones)} << digit;
    }
    return sums;
  }

  /// A number that few other warps have at the same time.
  __device__ __forceinline__ static unsigned warp_id() {
    constexpr unsigned warps_per_multiprocessor = 64;
    return ptx::multiprocessor() * warps_per_multiprocessor + ptx::warp_of_multiprocessor();
  }

 private:
  std::uint32_t members_;
  std::uint32_t earlier_;
};

#else

/// Without warps, a thread is alone.
class ActiveLanes {
 public:
  KOKKOS_FUNCTION explicit ActiveLanes(const void* /*key*/) {}

  KOKKOS_FUNCTION static int rank() { return 0; }
  KOKKOS_FUNCTION static int size() { return 1; }
  KOKKOS_FUNCTION static void barrier() {}

  template <class T>
  KOKKOS_FUNCTION static T from_first(T value) {
    return value;
  }

  KOKKOS_FUNCTION static LaneMask earlier() { return LaneMask(0); }
  KOKKOS_FUNCTION static LaneMask later() { return LaneMask(0); }
  template <class T>
  KOKKOS_FUNCTION static T shuffle(T value, int /*lane*/) {
    return value;
  }
  KOKKOS_FUNCTION static Prefix<index_t> scan(index_t value) { return {0, value}; }

  /// On a GPU, neighbouring threads of a launch share a number.
  KOKKOS_FUNCTION static unsigned warp_id() {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    const unsigned thread =
        ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    return thread / gpu_lanes;
#elif defined(WINNOW_DEVICE_CODE)
    return 0;  // SYCL tells a thread its place only through the kernel's argument
#else
    static std::atomic<unsigned> ids_taken{0};
    thread_local const unsigned own = ids_taken++;
    return own;
#endif
  }
};

#endif

}  // namespace winnow::detail
