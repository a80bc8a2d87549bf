// quantiles: several at once, with no sort and no copy of the source.
#pragma once

#include <winnow/detail/select/calls/quantiles.hpp>

#include <initializer_list>
#include <span>
#include <vector>

namespace winnow {

/// Returns the quantile at each fraction, in their order, as `numpy.nanquantile` gives it for the
/// items as doubles: it leaves out NaN, and interpolates linearly between the two nearest numbers.
/// Without any number, all results are NaN. A result between an infinity and a finite number is
/// that infinity, and one between both infinities is NaN.
///
/// Waits for `exec`. Throws `std::invalid_argument` for a fraction that is not from 0 to 1.
template <ExecutionSpace Exec, Source S>
std::vector<double> quantiles(const Exec& exec, const S& source,
                              std::span<const double> fractions) {
  return detail::quantiles_of("winnow::quantiles", exec, source, fractions);
}

template <ExecutionSpace Exec, Source S>
std::vector<double> quantiles(const Exec& exec, const S& source,
                              std::initializer_list<double> fractions) {
  return winnow::quantiles(exec, source, std::span(fractions.begin(), fractions.size()));
}

}  // namespace winnow
