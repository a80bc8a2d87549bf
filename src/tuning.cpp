#include <winnow/detail/tuning/tuning.hpp>

#include <stdexcept>

namespace winnow::detail {

namespace {

thread_local const Tuning* scoped_tuning = nullptr;

}  // namespace

CostTuning& default_cost_tuning() {
  static CostTuning tuning;
  return tuning;
}

Tuning default_tuning(const DeviceInfo& device) {
  const bool on_cpu = device.is_cpu();
  return {{on_cpu}, {on_cpu}, {on_cpu}, {on_cpu}, {on_cpu}, {on_cpu}, default_cost_tuning(),
          {on_cpu}};
}

ScopedTuning::ScopedTuning(const Tuning& tuning) : tuning_(tuning), outer_(scoped_tuning) {
  scoped_tuning = &tuning_;
}

ScopedTuning::~ScopedTuning() { scoped_tuning = outer_; }

Tuning current_tuning(const DeviceInfo& device) {
  return scoped_tuning == nullptr ? default_tuning(device) : *scoped_tuning;
}

void throw_unavailable_strategy() {
  throw std::logic_error("winnow: the plan names a strategy that this back end does not have");
}

}  // namespace winnow::detail
