// Every tuned number of the library is in this folder, beside the benchmark rows that justify it.
// Those in the namespace `tuned` shape a kernel, and so are fixed when it is compiled. Those in a
// Tuning only steer a plan. The numbers for GPUs were measured on an H100.
#pragma once

#include <winnow/detail/tuning/accumulate.hpp>
#include <winnow/detail/tuning/compact.hpp>
#include <winnow/detail/tuning/costs.hpp>
#include <winnow/detail/tuning/lists.hpp>
#include <winnow/detail/tuning/partition.hpp>
#include <winnow/detail/tuning/quantiles.hpp>
#include <winnow/detail/tuning/scatter.hpp>
#include <winnow/detail/tuning/select.hpp>

namespace winnow::detail {

struct Tuning {
  CompactTuning compact;
  PartitionTuning partition;
  SelectTuning select;
  ListTuning lists;
  AccumulateTuning accumulate;
  ScatterTuning scatter;
  CostTuning costs;
  QuantileTuning quantiles;
};

/// The numbers that suit a device.
Tuning default_tuning(const DeviceInfo& device);

/// Its part for costs, on every device and thread. A test program may change it before any call.
CostTuning& default_cost_tuning();

/// While one lives, this host thread's calls plan with the given numbers. Tests force strategies
/// with it, and benchmarks time a call without one.
class ScopedTuning {
 public:
  explicit ScopedTuning(const Tuning& tuning);
  ScopedTuning(const ScopedTuning&) = delete;
  ScopedTuning& operator=(const ScopedTuning&) = delete;
  ~ScopedTuning();

 private:
  Tuning tuning_;
  const Tuning* outer_;
};

/// That of the innermost ScopedTuning, or else the default.
Tuning current_tuning(const DeviceInfo& device);

/// Calls the problem's `plan`, which is a pure function, for the device of `exec`.
template <class Exec, class Problem>
auto plan_for(const Exec& exec, const Problem& problem) {
  const DeviceInfo device = device_info(exec);
  return plan(problem, device, current_tuning(device));
}

/// Throws `std::logic_error`. An engine compiles only the strategies that its back end can run, and
/// ends here if a plan names another.
[[noreturn]] void throw_unavailable_strategy();

}  // namespace winnow::detail
