// Hints to the compiler, which differ between the code for a device and that for the host.
#pragma once

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
// Register arrays on a GPU need constant subscripts. CPU compilers vectorise the rolled loop.
#define WINNOW_UNROLL _Pragma("unroll")
#define WINNOW_UNROLL_TWICE _Pragma("unroll 2")
#define WINNOW_DO_NOT_UNROLL _Pragma("unroll 1")
#define WINNOW_DEVICE_CODE
// The compiler, and no emulator, is making code for a device.
#define WINNOW_DEVICE_PASS
#else
#define WINNOW_UNROLL
#define WINNOW_UNROLL_TWICE
#define WINNOW_DO_NOT_UNROLL
#endif

#if defined(__GNUC__)
#define WINNOW_INLINE_ALL_CALLS __attribute__((flatten))
#define WINNOW_DO_NOT_INLINE __attribute__((noinline))
#else
#define WINNOW_DO_NOT_INLINE
#define WINNOW_INLINE_ALL_CALLS
#endif

// For rare paths. On a GPU even a rare call costs a kernel registers and a stack.
#if defined(WINNOW_DEVICE_CODE) || !defined(__GNUC__)
#define WINNOW_DO_NOT_INLINE_ON_HOST
#else
#define WINNOW_DO_NOT_INLINE_ON_HOST __attribute__((noinline, cold))
#endif

// For functions that only a GPU runs. Clang checks concepts as the host would call them.
#if defined(__HIP__)
#define WINNOW_GPU_FUNCTION __host__ __device__ __forceinline__
#else
#define WINNOW_GPU_FUNCTION __device__ __forceinline__
#endif
