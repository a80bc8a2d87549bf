// Items that were chosen from a source.
#pragma once

#include <winnow/detail/source/source.hpp>

namespace winnow {

template <class T, class MemorySpace>
struct Selection {
  Kokkos::View<T*, MemorySpace> values;
  Kokkos::View<std::int64_t*, MemorySpace> indices;
};

namespace detail {

template <class S, class Exec>
using selection_t = Selection<item_t<S>, typename Exec::memory_space>;

}  // namespace detail
}  // namespace winnow
