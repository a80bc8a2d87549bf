// What a body adds through. It has one type on every back end and under every strategy.
#pragma once

#include <winnow/detail/scatter/cpu_route.hpp>
#include <winnow/detail/scatter/gpu_route.hpp>

namespace winnow::detail {

template <class T, class Op>
class SinkBase {
  using Totals = totals_t<real_t<T>, Op>;
  using OnCpu = ScatterIntake<T, Op, CpuRoute<Totals>>;
  using OnGpu = ScatterIntake<T, Op, GpuRoute<Totals>>;

 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit SinkBase(OnCpu& intake) : intake_(&intake) {}
  KOKKOS_FORCEINLINE_FUNCTION explicit SinkBase(OnGpu& intake) : intake_(&intake) {}
  SinkBase(const SinkBase&) = delete;
  SinkBase& operator=(const SinkBase&) = delete;
  ~SinkBase() = default;

  KOKKOS_FORCEINLINE_FUNCTION auto& intake() const {
    return *static_cast<std::conditional_t<is_device_code, OnGpu, OnCpu>*>(intake_);
  }

 private:
  void* intake_;
};

}  // namespace winnow::detail
