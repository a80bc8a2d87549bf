// Several Views whose rows belong to the same items.
#pragma once

#include <winnow/concepts.hpp>

#include <tuple>

namespace winnow {

template <AnyView... Each>
struct ItemArrays {
  std::tuple<Each...> each;
};

/// The Views that `remove_if` keeps in step. Their types may differ, and each has rank 1 or 2.
template <AnyView First, AnyView... More>
ItemArrays<First, More...> arrays(const First& first, const More&... more) {
  return {{first, more...}};
}

}  // namespace winnow
