// Several targets for one body.
#pragma once

#include <winnow/concepts.hpp>

#include <tuple>

namespace winnow {

template <AnyTarget... Each>
struct Targets {
  std::tuple<Each...> each;
};

/// Takes the place of a target in `scatter`, whose body then gets a sink for each, in this order.
/// Their types and ranks may differ, and they must not overlap.
template <AnyTarget First, AnyTarget... More>
Targets<First, More...> targets(const First& first, const More&... more) {
  return {{first, more...}};
}

}  // namespace winnow
