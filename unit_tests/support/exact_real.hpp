// A type in which the host's references compare numbers of any two types without rounding.
#pragma once

#include <winnow/detail/base/compiler.hpp>

#include <limits>

namespace test {

using ExactReal = long double;

#if !defined(WINNOW_DEVICE_PASS)  // a GPU's compiler may take it for a double
static_assert(std::numeric_limits<ExactReal>::digits >= 64, "the reference must be exact");
#endif

template <class T>
bool in_range_of(ExactReal number) {
  using Limits = std::numeric_limits<T>;
  return number >= Limits::lowest() && number <= static_cast<ExactReal>(Limits::max());
}

}  // namespace test
