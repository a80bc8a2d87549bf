// Launches with one thread per index.
#pragma once

#include <winnow/detail/backend/cpu_launch.hpp>
#include <winnow/detail/backend/device_launch.hpp>

namespace winnow::detail {

/// The shared memory of a kernel that needs none.
struct NoSharedMemory {};

/// Enqueues `body(i)` for every i in [0, count).
template <class Exec, class Body>
void launch_range(const Exec& exec, const char* label, index_t count, const Body& body) {
  if (count <= 0) return;
  if constexpr (is_cpu<Exec>) {
    launch_on_cpu(exec, label, count, body);
  } else {
    enqueue(label, range_policy_t<Exec>(exec, 0, count), body);
  }
}

}  // namespace winnow::detail
