// scatter: a user's body contributes any number of values to any bins.
#pragma once

#include <winnow/accumulate/sink.hpp>
#include <winnow/detail/accumulate/calls/scatter.hpp>

namespace winnow {

/// Runs `body(i, sink)`, or `body(i, j, ..., sink)`, exactly once per point of the policy, and
/// combines what it passes to `sink.add` into `target`, a View of rank 1 or 2. The body must not
/// touch the target itself.
/// Waits for `exec`, and throws `std::out_of_range`, after combining all other values, if an entry
/// does not exist. With the rank-0 View `rejected` it only enqueues, and writes their number there,
/// or the largest that the View can hold.
template <ExecutionSpace Exec, IndexRange Policy, AnyView Target, Operator Op, Functor Body,
          AnyView... Rejected>
requires(sizeof...(Rejected) <= 1) void scatter(const Exec& exec, const Policy& policy,
                                                const Target& target, Op /*op*/, const Body& body,
                                                const Rejected&... rejected) {
  const detail::Call<Exec> call("winnow::scatter");
  detail::check_target<Op>(call, target);
  (call.template check_index_output<0>(rejected, 0, target), ...);
  detail::report_errors(
      call, exec, target,
      [&](const detail::ErrorReport& report) {
        detail::run_body<Op, Sink<item_t<Target>, Op>>(call, exec, policy, target, body, report);
      },
      rejected...);
}

}  // namespace winnow
