// scatter and scatter_and_reduce: a user's body contributes any number of values to any entries.
//
// The body runs exactly once per point of the policy, as `body(i, ..., sink)`. It gets a work tag
// first if the policy has one, the member in place of the indices under a TeamPolicy, and a Sink
// for each of several `targets`. It must not touch a target itself.
//
// The plain calls wait for `exec`. After combining all other values they throw `std::out_of_range`
// if an entry does not exist, and `std::overflow_error` if an exact or fixed-point sum does not
// fit. With the rank-0 View `rejected` they only enqueue, and write the number of those there, or
// the largest that the View can hold. All throw `std::invalid_argument` if targets overlap.
#pragma once

#include <winnow/accumulate/sink.hpp>  // for the bodies
#include <winnow/detail/scatter/engine.hpp>

#include <string>

namespace winnow {

/// Profilers show `label` as the name of the body's kernel.
template <ExecutionSpace Exec, AnyPolicy Policy, detail::OneOrMoreTargets Target, Operator Op,
          Functor Body, AnyView... Rejected>
requires(sizeof...(Rejected) <= 1) void scatter(const std::string& label, const Exec& exec,
                                                const Policy& policy, const Target& target, Op op,
                                                const Body& body, const Rejected&... rejected) {
  detail::scatter_body<Sink>(label.c_str(), exec, policy, target, op, body,
                             detail::rejected_or_throw(rejected...));
}

template <ExecutionSpace Exec, AnyPolicy Policy, detail::OneOrMoreTargets Target, Operator Op,
          Functor Body, AnyView... Rejected>
requires(sizeof...(Rejected) <= 1) void scatter(const Exec& exec, const Policy& policy,
                                                const Target& target, Op op, const Body& body,
                                                const Rejected&... rejected) {
  detail::scatter_body<Sink>("winnow::scatter::body", exec, policy, target, op, body,
                             detail::rejected_or_throw(rejected...));
}

/// The body also gets a partial result, last. `result` is what `Kokkos::parallel_reduce` takes: a
/// variable, a View of rank 0 or a reducer. With a variable, even the form with `rejected` waits.
template <ExecutionSpace Exec, AnyPolicy Policy, detail::OneOrMoreTargets Target, Operator Op,
          Functor Body, class Result, AnyView... Rejected>
requires(sizeof...(Rejected) <= 1) void scatter_and_reduce(const std::string& label,
                                                           const Exec& exec, const Policy& policy,
                                                           const Target& target, Op op,
                                                           const Body& body, Result&& result,
                                                           const Rejected&... rejected) {
  detail::reduce_body<Sink>(label.c_str(), exec, policy, target, op, body,
                            std::forward<Result>(result), detail::rejected_or_throw(rejected...));
}

template <ExecutionSpace Exec, AnyPolicy Policy, detail::OneOrMoreTargets Target, Operator Op,
          Functor Body, class Result, AnyView... Rejected>
requires(sizeof...(Rejected) <= 1) void scatter_and_reduce(const Exec& exec, const Policy& policy,
                                                           const Target& target, Op op,
                                                           const Body& body, Result&& result,
                                                           const Rejected&... rejected) {
  detail::reduce_body<Sink>("winnow::scatter::body", exec, policy, target, op, body,
                            std::forward<Result>(result), detail::rejected_or_throw(rejected...));
}

}  // namespace winnow
