// What went wrong on the way into one target: counted on the device, and reported to the caller.
#pragma once

#include <winnow/core/targets.hpp>
#include <winnow/detail/accumulate/layout.hpp>
#include <winnow/detail/primitives/overflows.hpp>

namespace winnow::detail {

/// Zero before the first add, and again once it has been reported.
struct ScatterErrors {
  index_t bad_adds;
  RunningOverflows overflows;
  index_t without_room;  ///< values of an exact sum
  int has_carried;       ///< some of those are of the target before an Accumulator's `rebind`

  // Examples of bad adds. Any thread may overwrite them, so each stands on its own.
  // An offset is from the first index of its dimension, and zero if there is no example.
  std::uint32_t int_offsets[most_target_rank];
  std::uint64_t long_offsets[most_target_rank];
  int is_unsigned[most_target_rank];
  int too_few_indices;  ///< their number
  int bad_row;          ///< what `row_code` gives

  KOKKOS_FORCEINLINE_FUNCTION static int row_code(int indices, int length) {
    return length * most_target_rank + indices;
  }

  KOKKOS_FORCEINLINE_FUNCTION index_t count() const {
    return bad_adds + overflows.count + without_room;
  }
};

/// Throws for errors that are not empty. `bound` describes the target, and `resolution` is that of
/// a fixed-point sum, or zero.
[[noreturn]] void throw_scatter_errors(const char* call, const ScatterErrors& errors,
                                       const TargetGeometry& geometry, const std::string& bound,
                                       double resolution);

template <int Targets>
struct HandOverErrors {
  ScatterErrors* running[Targets];
  ScatterErrors* for_host;  ///< if the call waits
  IndexArray rejected;      ///< if it does not
  index_t most_rejected;

  KOKKOS_FUNCTION void operator()(index_t /*i*/) const {
    index_t count = 0;
    for (int target = 0; target < Targets; ++target) {
      count += running[target]->count();
      if (for_host != nullptr) for_host[target] = *running[target];
      *running[target] = {};
    }
    rejected.store(0, min(count, most_rejected));
  }
};

/// Enqueues the writing of the number of errors in all targets to `rejected`.
template <class Exec, AnyView Rejected, class... Targets>
void report_scatter_errors(const Call<Exec>& /*call*/, const Exec& exec, const Rejected& rejected,
                           const Targets&... targets) {
  launch_range(exec, "winnow::scatter::report", 1,
               HandOverErrors<sizeof...(Targets)>{
                   {targets.errors()...}, nullptr, IndexArray(rejected), most_countable<Rejected>});
}

/// Stands for `rejected` in a call that waits and throws.
struct ThrowErrors {};

template <class Exec, class... Targets>
void report_scatter_errors(const Call<Exec>& call, const Exec& exec, ThrowErrors /*rejected*/,
                           const Targets&... targets) {
  const Scratch<ScatterErrors, Exec, Contents::undefined, readback_space_t<Exec>> errors(
      exec, sizeof...(Targets));
  launch_range(exec, "winnow::scatter::report", 1,
               HandOverErrors<sizeof...(Targets)>{{targets.errors()...}, errors.data(), {}, 0});
  wait_for(exec);
  const ScatterErrors* next = errors.data();
  (targets.throw_if_any(call, *next++), ...);
}

inline ThrowErrors rejected_or_throw() { return {}; }

template <AnyView Rejected>
const Rejected& rejected_or_throw(const Rejected& rejected) {
  return rejected;
}

}  // namespace winnow::detail
