// The checks of `quantiles`, and its way into the engine.
#pragma once

#include <winnow/detail/select/engine.hpp>
#include <winnow/detail/select/quantiles/engine.hpp>

namespace winnow::detail {

template <class Exec, Source S>
std::vector<double> quantiles_of(const char* name, const Exec& exec, const S& source,
                                 std::span<const double> given) {
  const Call<Exec> call(name);
  Fractions fractions(name, given);
  if (call.check_source(source) > 0)
    find_quantiles<order_t<S, Direction::smallest>>(OneProcess{}, exec, source, fractions);
  return fractions.take_quantiles();
}

}  // namespace winnow::detail
