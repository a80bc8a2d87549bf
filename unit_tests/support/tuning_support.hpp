// The numbers that tests change to force a strategy.
#pragma once

#include <winnow/detail/tuning/tuning.hpp>

namespace test {

template <class Exec>
winnow::detail::Tuning default_tuning() {
  return winnow::detail::default_tuning(winnow::detail::device_info(Exec()));
}

}  // namespace test
