// Which CPU thread is running, for code inside the user's own kernels. A back end's own numbers
// will not do: each instance, and each nested region, counts its threads from zero.
#pragma once

#include <winnow/detail/base/compiler.hpp>

namespace winnow::detail {

/// Ids are below this. A thread that comes when all are taken keeps the id 0.
inline constexpr int thread_id_count = 4096;

/// Zero until `take_thread_id`. No two living threads have the same other id.
extern constinit thread_local int thread_id;

/// Gives this thread an id, if it has none and one is free, and returns `thread_id`.
int take_thread_id();

KOKKOS_FORCEINLINE_FUNCTION int own_thread_id() {
#if defined(WINNOW_DEVICE_CODE)
  return 0;
#else
  return thread_id;
#endif
}

}  // namespace winnow::detail
