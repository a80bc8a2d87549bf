// Launches on a CPU. Kokkos's code for a launch takes longer to compile than most kernels do, so
// kernels share one instantiation of it, and each thread makes one indirect call.
#pragma once

#include <winnow/detail/backend/intrinsics.hpp>
#include <winnow/detail/backend/stream.hpp>

namespace winnow::detail {

template <class Exec>
using range_policy_t = Kokkos::RangePolicy<Exec, Kokkos::IndexType<index_t>>;

/// A body of any type, over one of `parts` parts of [0, count).
struct AnyBody {
  void (*run)(const void* body, Range range);
  const void* body;
  index_t count;
  index_t parts;

  void operator()(index_t part) const { run(body, share_of(count, part, parts)); }
};

template <class Exec>
WINNOW_DO_NOT_INLINE void launch_any_body(const Exec& exec, const char* label, AnyBody body) {
  body.parts = min<index_t>(body.count, exec.concurrency());
  Kokkos::parallel_for(label, range_policy_t<Exec>(exec, 0, body.parts), body);
}

template <class Body>
void run_range(const void* body, Range range) {
  const local_t<Body> local = *static_cast<const Body*>(body);
  for (index_t i = range.first; i < range.last; ++i) local(i);
}

/// Enqueues `body(i)` for every i in [0, count). A body that holds Views needs Kokkos's own copy,
/// which counts no references when a thread copies it again.
template <class Exec, class Body>
void launch_on_cpu(const Exec& exec, const char* label, index_t count, const Body& body) {
  if constexpr (runs_at_once<Exec> && std::is_trivially_copyable_v<Body>) {
    launch_any_body(exec, label, {run_range<Body>, &body, count, 0});
  } else {
    Kokkos::parallel_for(label, range_policy_t<Exec>(exec, 0, count), body);
  }
}

}  // namespace winnow::detail
