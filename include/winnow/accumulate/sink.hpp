// Sink: where one thread of `scatter` puts its contributions.
#pragma once

#include <winnow/detail/scatter/sink_base.hpp>

namespace winnow {

/// The parameter of a body for a target of T under Op. An add whose entry does not exist writes
/// nothing, and the call reports it. A sink belongs to one thread, and to one run of the body.
template <class T, class Op = Sum>
class Sink : detail::SinkBase<T, Op> {
  static_assert(Operator<Op>,
                "winnow::Sink: the second parameter must be an operator, such as winnow::Sum");

 public:
  template <class Intake>
  requires(!std::same_as<Intake, Sink>) KOKKOS_FORCEINLINE_FUNCTION explicit Sink(Intake& intake)
      : detail::SinkBase<T, Op>(intake) {}

  /// `add(i, j, ..., value)` combines a value into the entry with one index per dimension.
  template <class... IndicesAndValue>
  KOKKOS_FORCEINLINE_FUNCTION void add(const IndicesAndValue&... arguments) const {
    this->intake().add(arguments...);
  }

  /// `add_row(i, ..., row)` takes every index but the last, and a `Kokkos::Array` with a value for
  /// each entry of the last dimension. A GPU sends a row sooner than its values one by one.
  template <class... IndicesAndRow>
  KOKKOS_FORCEINLINE_FUNCTION void add_row(const IndicesAndRow&... arguments) const {
    this->intake().add_row(arguments...);
  }
};

}  // namespace winnow
