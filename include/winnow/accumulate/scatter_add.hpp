// scatter_add, scatter_min, scatter_max and scatter_or: combine each value into its bin of
// `target`.
//
// With a target of rank 1, `bins` and `values` have the same shape. With one of rank 2, `bins` has
// rank 1, and each row of `values` goes into a row of the target.
//
// The plain calls wait for `exec`, and throw `std::out_of_range`, after combining all other items,
// if a bin does not exist. With the rank-0 View `rejected` they only enqueue, and write the number
// of those items there. All throw `std::invalid_argument`, before writing, if shapes differ or
// arguments overlap.
#pragma once

#include <winnow/detail/accumulate/calls/scatter_add.hpp>

namespace winnow {

template <ExecutionSpace Exec, Source Bins, Source Values, AnyView Target, AnyView... Rejected>
requires(sizeof...(Rejected) <= 1) void scatter_add(const Exec& exec, const Bins& bins,
                                                    const Values& values, const Target& target,
                                                    const Rejected&... rejected) {
  detail::scatter_under<Sum>("winnow::scatter_add", exec, bins, values, target, rejected...);
}

/// Each bin becomes the true sum of its old value and its items, rounded once. One of an integer
/// target that cannot hold it wraps around, and gives `std::overflow_error` or counts in
/// `rejected`.
template <ExecutionSpace Exec, Source Bins, Source Values, AnyView Target>
void scatter_add(const Exec& exec, const Bins& bins, const Values& values, const Target& target,
                 Exact /*exact*/) {
  detail::scatter_under<Exact>("winnow::scatter_add", exec, bins, values, target);
}

template <ExecutionSpace Exec, Source Bins, Source Values, AnyView Target, AnyView Rejected>
void scatter_add(const Exec& exec, const Bins& bins, const Values& values, const Target& target,
                 const Rejected& rejected, Exact /*exact*/) {
  detail::scatter_under<Exact>("winnow::scatter_add", exec, bins, values, target, rejected);
}

/// A NaN loses to any number, and -0.0 is below +0.0.
template <ExecutionSpace Exec, Source Bins, Source Values, AnyView Target, AnyView... Rejected>
requires(sizeof...(Rejected) <= 1) void scatter_min(const Exec& exec, const Bins& bins,
                                                    const Values& values, const Target& target,
                                                    const Rejected&... rejected) {
  detail::scatter_under<Min>("winnow::scatter_min", exec, bins, values, target, rejected...);
}

template <ExecutionSpace Exec, Source Bins, Source Values, AnyView Target, AnyView... Rejected>
requires(sizeof...(Rejected) <= 1) void scatter_max(const Exec& exec, const Bins& bins,
                                                    const Values& values, const Target& target,
                                                    const Rejected&... rejected) {
  detail::scatter_under<Max>("winnow::scatter_max", exec, bins, values, target, rejected...);
}

/// Bitwise, for integers and `bool`.
template <ExecutionSpace Exec, Source Bins, Source Values, AnyView Target, AnyView... Rejected>
requires(sizeof...(Rejected) <= 1) void scatter_or(const Exec& exec, const Bins& bins,
                                                   const Values& values, const Target& target,
                                                   const Rejected&... rejected) {
  detail::scatter_under<Or>("winnow::scatter_or", exec, bins, values, target, rejected...);
}

}  // namespace winnow
