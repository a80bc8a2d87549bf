// Which CPU thread is running, for code inside the user's own kernels.
#pragma once

#include <winnow/backend/intrinsics.hpp>

namespace winnow::detail {

/// Inside the user's `omp parallel`, a kernel may run on the calling thread alone, whose number can
/// be `count()` or more.
template <class Exec>
class ThreadNumbers {
 public:
  explicit ThreadNumbers(const Exec& exec) : token_(exec) {}

  int count() const { return token_.size(); }

  KOKKOS_FORCEINLINE_FUNCTION int own() const {
#if defined(WINNOW_HOST_CODE) && defined(KOKKOS_ENABLE_OPENMP) && !defined(__CUDACC__)
#if KOKKOS_VERSION >= 40000 && __has_builtin(__builtin_omp_get_thread_num)
    // The token gives the same number by a call, which GCC does not move out of the user's loop.
    if constexpr (std::same_as<Exec, Kokkos::OpenMP>) return __builtin_omp_get_thread_num();
#endif
#endif
    return token_.acquire();  // a CPU thread's token needs no release
  }

 private:
  Kokkos::Experimental::UniqueToken<Exec, Kokkos::Experimental::UniqueTokenScope::Global> token_;
};

}  // namespace winnow::detail
