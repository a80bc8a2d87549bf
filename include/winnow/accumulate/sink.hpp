// Sink: where one thread of `scatter` puts its contributions.
#pragma once

#include <winnow/detail/accumulate/checks.hpp>
#include <winnow/detail/accumulate/cpu/thread_funnel.hpp>
#include <winnow/detail/accumulate/gpu/team_funnel.hpp>

namespace winnow {

/// The last parameter of a `scatter` body, for a target of T under Op. It has this type on every
/// back end and under every strategy.
template <class T, Operator Op = Sum>
class Sink {
  using OnCpu = detail::Intake<detail::ThreadFunnel<detail::rule_t<T, Op>>>;
  using OnGpu = detail::Intake<detail::TeamFunnel<detail::rule_t<T, Op>>>;

 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit Sink(OnCpu& intake) : intake_(&intake) {}
  KOKKOS_FORCEINLINE_FUNCTION explicit Sink(OnGpu& intake) : intake_(&intake) {}
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  ~Sink() = default;

  /// Combines `value` into an entry of the target. One that does not exist is counted, and the call
  /// reports it.
  template <class Bin, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Bin& bin, const Value& value) {
    add(bin, 0, value);
  }

  template <class Bin, class Column, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Bin& bin, const Column& column, const Value& value) {
    using Intake = std::conditional_t<detail::is_device_code, OnGpu, OnCpu>;
    static_cast<Intake*>(intake_)->add(detail::to_bin(bin), detail::to_bin(column),
                                       detail::taken_by<T, Op>(value));
  }

 private:
  void* intake_;
};

}  // namespace winnow
