// scatter_add, scatter_min, scatter_max and scatter_or: combine each value into its bin of
// `target`.
//
// With a target of rank 1, `bins` and `values` have the same shape. With one of rank 2 to 4, `bins`
// has a row of indices for each value. If `values` has rank 2 instead, each of its rows goes along
// the target's last dimension, and `bins` has the other indices: for a matrix, it has rank 1.
//
// The plain calls wait for `exec`, and throw `std::out_of_range`, after combining all other items,
// if a bin does not exist. With the rank-0 View `rejected` they only enqueue, and write the number
// of those items there. All throw `std::invalid_argument`, before writing, if shapes differ or
// arguments overlap. `skip_no_index` may come last.
#pragma once

#include <winnow/detail/accumulate/calls/scatter_add.hpp>

namespace winnow {

template <ExecutionSpace Exec, Source Bins, Source Values, AnyTarget Target, Skipping... Skip>
void scatter_add(const Exec& exec, const Bins& bins, const Values& values, const Target& target,
                 Skip... /*skip*/) {
  detail::scatter_under<Skip...>("winnow::scatter_add", Sum{}, exec, bins, values, target);
}

template <ExecutionSpace Exec, Source Bins, Source Values, AnyTarget Target, AnyView Rejected,
          Skipping... Skip>
void scatter_add(const Exec& exec, const Bins& bins, const Values& values, const Target& target,
                 const Rejected& rejected, Skip... /*skip*/) {
  detail::scatter_under<Skip...>("winnow::scatter_add", Sum{}, exec, bins, values, target,
                                 rejected);
}

/// With `exact`, each bin becomes the true sum of its old value and its items, rounded once. One of
/// an integer target that cannot hold it wraps around. That, or a value or sum that does not fit a
/// `fixed_point`, gives `std::overflow_error` or counts in `rejected`.
template <ExecutionSpace Exec, Source Bins, Source Values, AnyTarget Target, Repeatable Mode,
          Skipping... Skip>
void scatter_add(const Exec& exec, const Bins& bins, const Values& values, const Target& target,
                 Mode mode, Skip... /*skip*/) {
  detail::scatter_under<Skip...>("winnow::scatter_add", mode, exec, bins, values, target);
}

template <ExecutionSpace Exec, Source Bins, Source Values, AnyTarget Target, AnyView Rejected,
          Repeatable Mode, Skipping... Skip>
void scatter_add(const Exec& exec, const Bins& bins, const Values& values, const Target& target,
                 const Rejected& rejected, Mode mode, Skip... /*skip*/) {
  detail::scatter_under<Skip...>("winnow::scatter_add", mode, exec, bins, values, target, rejected);
}

/// A NaN loses to any number, and -0.0 is below +0.0.
template <ExecutionSpace Exec, Source Bins, Source Values, AnyTarget Target, Skipping... Skip>
void scatter_min(const Exec& exec, const Bins& bins, const Values& values, const Target& target,
                 Skip... /*skip*/) {
  detail::scatter_under<Skip...>("winnow::scatter_min", Min{}, exec, bins, values, target);
}

template <ExecutionSpace Exec, Source Bins, Source Values, AnyTarget Target, AnyView Rejected,
          Skipping... Skip>
void scatter_min(const Exec& exec, const Bins& bins, const Values& values, const Target& target,
                 const Rejected& rejected, Skip... /*skip*/) {
  detail::scatter_under<Skip...>("winnow::scatter_min", Min{}, exec, bins, values, target,
                                 rejected);
}

template <ExecutionSpace Exec, Source Bins, Source Values, AnyTarget Target, Skipping... Skip>
void scatter_max(const Exec& exec, const Bins& bins, const Values& values, const Target& target,
                 Skip... /*skip*/) {
  detail::scatter_under<Skip...>("winnow::scatter_max", Max{}, exec, bins, values, target);
}

template <ExecutionSpace Exec, Source Bins, Source Values, AnyTarget Target, AnyView Rejected,
          Skipping... Skip>
void scatter_max(const Exec& exec, const Bins& bins, const Values& values, const Target& target,
                 const Rejected& rejected, Skip... /*skip*/) {
  detail::scatter_under<Skip...>("winnow::scatter_max", Max{}, exec, bins, values, target,
                                 rejected);
}

/// Bitwise, for integers and `bool`.
template <ExecutionSpace Exec, Source Bins, Source Values, AnyTarget Target, Skipping... Skip>
void scatter_or(const Exec& exec, const Bins& bins, const Values& values, const Target& target,
                Skip... /*skip*/) {
  detail::scatter_under<Skip...>("winnow::scatter_or", Or{}, exec, bins, values, target);
}

template <ExecutionSpace Exec, Source Bins, Source Values, AnyTarget Target, AnyView Rejected,
          Skipping... Skip>
void scatter_or(const Exec& exec, const Bins& bins, const Values& values, const Target& target,
                const Rejected& rejected, Skip... /*skip*/) {
  detail::scatter_under<Skip...>("winnow::scatter_or", Or{}, exec, bins, values, target, rejected);
}

}  // namespace winnow
