#include <winnow/detail/source/costs.hpp>

#include <algorithm>

namespace winnow::detail {

Evaluation plan(const CostProblem& problem, const DeviceInfo& device, const Tuning& tuning) {
  const CostTuning& limits = tuning.costs;
  const index_t slow = std::ranges::count(problem.last.paces, Pace::slow);
  const index_t timed = slow + std::ranges::count(problem.last.paces, Pace::quick);
  const bool is_costly = slow > 0 && slow * limits.timings_per_slow_one >= timed;
  if (!is_costly && timed > 0 && !problem.is_due) return Evaluation::in_engine;
  if (problem.bytes <= limits.most_bytes_on_trial) return Evaluation::apart;
  if (problem.bytes > device.memory_bytes / limits.parts_of_memory) return Evaluation::in_engine;
  return is_costly ? Evaluation::apart : Evaluation::probed;
}

}  // namespace winnow::detail
