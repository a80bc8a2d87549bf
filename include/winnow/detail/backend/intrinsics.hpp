// Primitives of a single thread. Each has a CUDA form, a host form where that is faster than
// plain C++, and a portable form, chosen by the code being generated.
#pragma once

#include <winnow/detail/backend/ptx.hpp>
#include <winnow/detail/base/compiler.hpp>
#include <winnow/detail/base/numbers.hpp>

#if !defined(WINNOW_PORTABLE_ONLY)
#if defined(__CUDA_ARCH__)
#define WINNOW_CUDA_CODE
#elif !defined(WINNOW_DEVICE_CODE) && defined(__GNUC__)
#define WINNOW_HOST_CODE
#endif
#endif

#if defined(WINNOW_HOST_CODE) && defined(__SSE2__)
#include <emmintrin.h>
#endif

// Kokkos offers a GPU's instructions for bits from 4.1 on.
#if defined(WINNOW_DEVICE_PASS) && KOKKOS_VERSION >= 40100
#define WINNOW_KOKKOS_BITS
#endif

#include <impl/Kokkos_ClockTic.hpp>

namespace winnow::detail {

#if defined(WINNOW_DEVICE_CODE)
inline constexpr bool is_device_code = true;
#else
inline constexpr bool is_device_code = false;
#endif

/// Whether a batch has to be copied into registers. A CPU reads it faster where it lies.
inline constexpr bool loads_into_registers = is_device_code;

/// How a kernel holds a part of its parameters: a copy, which no output can alias, unless that
/// would take a user's large functor onto the stack of every thread.
template <class T>
using local_t = std::conditional_t<(sizeof(T) > 1024), const T&, T>;

/// The widest load that one thread can issue.
inline constexpr int vector_bytes = 16;

KOKKOS_FORCEINLINE_FUNCTION int popcount(std::uint32_t word) {
#if defined(WINNOW_CUDA_CODE)
  return __popc(word);
#elif defined(WINNOW_HOST_CODE) && (defined(__POPCNT__) || !defined(__x86_64__))
  return __builtin_popcount(word);
#elif defined(WINNOW_KOKKOS_BITS)
  return Kokkos::Experimental::popcount_builtin(word);
#else
  word -= (word >> 1U) & 0x55555555U;
  word = (word & 0x33333333U) + ((word >> 2U) & 0x33333333U);
  return static_cast<int>((((word + (word >> 4U)) & 0x0F0F0F0FU) * 0x01010101U) >> 24U);
#endif
}

/// The position of the lowest set bit of a nonzero word.
KOKKOS_FORCEINLINE_FUNCTION int lowest_bit(std::uint32_t word) {
#if defined(WINNOW_CUDA_CODE)
  return __clz(static_cast<int>(__brev(word)));
#elif defined(WINNOW_HOST_CODE)
  return __builtin_ctz(word);
#else
  return popcount(~word & (word - 1));
#endif
}

/// The position of the highest set bit of a nonzero word.
KOKKOS_FORCEINLINE_FUNCTION int highest_bit(std::uint64_t word) {
  [[maybe_unused]] constexpr int top = 2 * word_bits - 1;
#if defined(WINNOW_CUDA_CODE)
  return top - __clzll(static_cast<long long>(word));
#elif defined(WINNOW_HOST_CODE)
  return top - __builtin_clzll(word);
#elif defined(WINNOW_KOKKOS_BITS)
  return top - Kokkos::Experimental::countl_zero_builtin(word);
#else
  return bit_width(word) - 1;
#endif
}

KOKKOS_FORCEINLINE_FUNCTION int highest_bit_of_word(std::uint32_t word) {
#if defined(WINNOW_CUDA_CODE)
  return word_bits - 1 - __clz(static_cast<int>(word));
#else
  return highest_bit(word);
#endif
}

#if defined(WINNOW_HOST_CODE) && defined(__SSE2__)
/// The sign bits of one vector of flags.
inline int sign_bits(const double* flags) { return _mm_movemask_pd(_mm_load_pd(flags)); }
inline int sign_bits(const std::int8_t* flags) {
  return _mm_movemask_epi8(_mm_load_si128(reinterpret_cast<const __m128i*>(flags)));
}
#endif

/// A word whose bit j is `test(j)`, for j below Count. The test looks at an item of type T.
template <int Count, class T, class Test>
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t gather_bits(const Test& test) {
  std::uint32_t bits = 0;
#if defined(WINNOW_HOST_CODE) && defined(__SSE2__)
  if constexpr (Count % vector_bytes == 0) {
    // With SSE2 alone, compilers vectorise a comparison of doubles only if it selects a double.
    using Flag = std::conditional_t<std::same_as<T, double>, double, std::int8_t>;
    alignas(vector_bytes) Flag flags[Count];
    for (int j = 0; j < Count; ++j) flags[j] = test(j) ? Flag{-1} : Flag{0};
    for (int j = 0; j < Count; j += vector_bytes / sizeof(Flag)) {
      bits |= static_cast<std::uint32_t>(sign_bits(flags + j)) << j;
    }
  } else
#endif
  {
    WINNOW_UNROLL
    for (int j = 0; j < Count; ++j) {
      if (test(j)) bits |= 1U << j;
    }
  }
  return bits;
}

#if defined(WINNOW_CUDA_CODE)
template <int Bytes>
using vector_of_bytes_t =
    std::conditional_t<Bytes == 4, unsigned, std::conditional_t<Bytes == 8, uint2, uint4>>;
#else
template <int Bytes>
struct alignas(Bytes) AlignedWords {
  std::uint32_t words[Bytes / sizeof(std::uint32_t)];
};
template <int Bytes>
using vector_of_bytes_t = AlignedWords<Bytes>;
#endif

/// Whether `load_vector<Count>` may read from `address`.
template <int Count, class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_vector_aligned([[maybe_unused]] const T* address) {
#if defined(WINNOW_DEVICE_CODE)
  return reinterpret_cast<std::uintptr_t>(address) % (Count * sizeof(T)) == 0;
#else
  return true;
#endif
}

/// Copies Count consecutive items with as few loads as the machine allows.
template <int Count, class T>
KOKKOS_FORCEINLINE_FUNCTION void load_vector(const T* from, T* to) {
#if defined(WINNOW_DEVICE_CODE)
  constexpr int bytes = Count * sizeof(T);
  if constexpr (bytes == 4 || bytes == 8 || bytes == vector_bytes) {
    using Vector = vector_of_bytes_t<bytes>;
    const Vector vector = *reinterpret_cast<const Vector*>(from);
    memcpy(static_cast<void*>(to), &vector, bytes);
  } else
#endif
  {
    WINNOW_UNROLL
    for (int j = 0; j < Count; ++j) to[j] = from[j];
  }
}

/// Copies a word or a vector to an address that is a multiple of its size, with one store on a GPU.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void store_aligned(const T& from, void* to) {
#if defined(WINNOW_DEVICE_CODE)
  vector_of_bytes_t<sizeof(T)> vector;
  memcpy(&vector, &from, sizeof(T));
  *static_cast<decltype(vector)*>(to) = vector;
#else
  memcpy(to, &from, sizeof(T));
#endif
}

/// Hides from nvcc where a number came from. If it sees that an `int` was narrowed, it widens the
/// sums of it again, and forgets that they cannot wrap around.
KOKKOS_FORCEINLINE_FUNCTION int opaque(int number) {
#if defined(__CUDA_ARCH__) && defined(WINNOW_DEVICE_PASS)
  asm("" : "+r"(number));
#endif
  return number;
}

/// The bytes that one `prefetch` covers.
inline constexpr int prefetch_bytes = 128;

/// Starts bringing the memory at `address` into a cache.
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const void* address) {
#if defined(WINNOW_CUDA_CODE)
  ptx::prefetch(address);
#elif defined(WINNOW_HOST_CODE)
  constexpr int line_bytes = 64;
  __builtin_prefetch(address);
  __builtin_prefetch(static_cast<const char*>(address) + line_bytes);
#endif
}

/// Starts bringing one cache line to a CPU thread that will change it.
KOKKOS_FORCEINLINE_FUNCTION void will_write([[maybe_unused]] const void* address) {
#if defined(WINNOW_HOST_CODE) && defined(__x86_64__)
  // Compilers make a prefetch for reading of the built-in, unless they are told of a newer CPU.
  asm("prefetchw %0" : : "m"(*static_cast<const char*>(address)));
#elif defined(WINNOW_HOST_CODE)
  __builtin_prefetch(address, 1);
#endif
}

/// Reads a word that other threads write at the same time.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T load_relaxed(const T* address) {
#if defined(WINNOW_HOST_CODE)
  T value;
  __atomic_load(address, &value, __ATOMIC_RELAXED);
  return value;
#elif defined(WINNOW_EMULATED_GPU)
  return emulator::poll(address);  // in tests, where the other threads run only when asked to
#else
  return *static_cast<const volatile T*>(address);
#endif
}

/// Writes a word that other threads read at the same time.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void store_relaxed(T* address, T value) {
#if defined(WINNOW_HOST_CODE)
  __atomic_store(address, &value, __ATOMIC_RELAXED);
#else
  *static_cast<volatile T*>(address) = value;
#endif
}

/// A logarithm whose last few bits may be wrong.
KOKKOS_FORCEINLINE_FUNCTION float rough_log2(float number) {
#if defined(WINNOW_CUDA_CODE)
  return __log2f(number);
#else
  return log2f(number);
#endif
}

/// A product that is rounded before anything is added to it, whatever the compiler would fuse.
KOKKOS_FORCEINLINE_FUNCTION double unfused_product(double left, double right) {
#if defined(WINNOW_CUDA_CODE)
  return __dmul_rn(left, right);
#else
  const volatile double product = left * right;
  return product;
#endif
}

/// Atomic compare-and-exchange of a 32- or 64-bit unsigned word in a team's shared memory.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T shared_compare_exchange(T* address, T expected, T desired) {
#if defined(WINNOW_CUDA_CODE)
  using Word = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  return atomicCAS(reinterpret_cast<Word*>(address), Word{expected}, Word{desired});
#else
  return Kokkos::atomic_compare_exchange(address, expected, desired);
#endif
}

/// Atomic addition to a 32- or 64-bit number in a team's shared memory.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T shared_fetch_add(T* address, T value) {
#if defined(WINNOW_CUDA_CODE)
  // Kokkos's atomics hide the address space from the compiler, which then uses generic ones.
  if constexpr (std::integral<T> && sizeof(T) == 8) {
    using Word = unsigned long long;
    return static_cast<T>(atomicAdd(reinterpret_cast<Word*>(address), static_cast<Word>(value)));
  } else {
    return atomicAdd(address, value);
  }
#else
  return Kokkos::atomic_fetch_add(address, value);
#endif
}

/// Tells the compiler that an address is not in a team's shared memory, where it cannot see that.
/// It then leaves out the tests and waits of an atomic on either kind.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* in_global_memory(T* address) {
#if defined(WINNOW_CUDA_CODE) && defined(WINNOW_DEVICE_PASS)
  __builtin_assume(__isGlobal(address));
#endif
  return address;
}

/// An atomic addition to global memory whose line outlasts streamed input in a GPU's cache, until
/// it is next accessed in the plain way.
KOKKOS_FORCEINLINE_FUNCTION void add_and_keep(std::uint64_t* address, std::uint64_t amount) {
#if defined(WINNOW_CUDA_CODE) && __CUDA_ARCH__ >= 800
  ptx::add_and_evict_last(address, amount);
#else
  Kokkos::atomic_add(address, amount);
#endif
}

/// A GPU's count of cycles, modulo 2^32.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t cycles_now() {
  return static_cast<std::uint32_t>(Kokkos::Impl::clock_tic());
}

/// The nearest integer, ties to even, of a number whose magnitude is below 2^63.
KOKKOS_FORCEINLINE_FUNCTION std::int64_t nearest_integer(double number) {
#if defined(WINNOW_HOST_CODE) && defined(__SSE2__) && defined(__x86_64__)
  return _mm_cvtsd_si64(_mm_set_sd(number));  // `llrint` would be a call, for the sake of errno
#else
  return llrint(number);
#endif
}

}  // namespace winnow::detail
