// The numbers that tests change to force a strategy.
#pragma once

#include <winnow/detail/tuning/tuning.hpp>

namespace test {

/// The engines get every function as it is, even in its first call.
inline constexpr winnow::detail::CostTuning never_storing{0, winnow::detail::highest<int>};

template <class Exec>
winnow::detail::Tuning default_tuning() {
  return winnow::detail::default_tuning(winnow::detail::device_info(Exec()));
}

}  // namespace test
