// exact_sum: the true sum of all items, rounded once. Infinities and NaN follow IEEE addition, and
// a sum of zero is +0.0.
#pragma once

#include <winnow/detail/accumulate/calls/exact_sum.hpp>

namespace winnow {

/// Integers are summed into a `double`.
template <Source S>
using exact_sum_t = std::conditional_t<std::integral<item_t<S>>, double, item_t<S>>;

/// Returns the sum. Waits for `exec`.
template <ExecutionSpace Exec, Source S>
exact_sum_t<S> exact_sum(const Exec& exec, const S& source) {
  const detail::Call<Exec> call("winnow::exact_sum");
  const detail::Readback<exact_sum_t<S>, Exec> sum(exec);
  detail::write_exact_sum(call, exec, source, sum.data());
  return sum.wait();
}

/// Enqueues the writing of the sum to a rank-0 View, rounded to that View's type.
/// Throws `std::invalid_argument` if it overlaps the source.
template <ExecutionSpace Exec, Source S, AnyView Out>
void exact_sum(const Exec& exec, const S& source, const Out& sum) {
  const detail::Call<Exec> call("winnow::exact_sum");
  call.template check_output<0>(sum, source);
  detail::write_exact_sum(call, exec, source, detail::array_of(sum).data);
}

}  // namespace winnow
