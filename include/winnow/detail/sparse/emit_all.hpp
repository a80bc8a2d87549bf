// Runs an emitter over all items, with several fetches in flight in each GPU thread.
#pragma once

#include <winnow/detail/backend/backend.hpp>
#include <winnow/detail/backend/launch.hpp>
#include <winnow/detail/tuning/sparse.hpp>

namespace winnow::detail::crs {

template <class Exec, class Emitter>
struct EmitAll {
  static constexpr int per_thread = tuned::emitted_per_thread;
  static constexpr int lanes = is_cpu<Exec> ? 1 : gpu_lanes;

  Emitter emitter;
  index_t count;

  KOKKOS_FUNCTION void operator()(index_t thread) const {
    const index_t first = thread / lanes * lanes * per_thread + thread % lanes;
    decltype(emitter.fetch(first)) fetched[per_thread]{};
    WINNOW_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (first + j * lanes < count) fetched[j] = emitter.fetch(first + j * lanes);
    }
    WINNOW_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (first + j * lanes < count) emitter.store(first + j * lanes, fetched[j]);
    }
  }
};

/// Enqueues `emitter.store(i, emitter.fetch(i))` for every i in [0, count).
template <class Exec, class Emitter>
void emit_all(const Exec& exec, const char* label, index_t count, const Emitter& emitter) {
  using Kernel = EmitAll<Exec, Emitter>;
  launch_range(exec, label, ceil_div(count, Kernel::per_thread * Kernel::lanes) * Kernel::lanes,
               Kernel{emitter, count});
}

}  // namespace winnow::detail::crs
