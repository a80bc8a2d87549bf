// Views that are allocated on the caller's instance.
#pragma once

#include <winnow/concepts.hpp>
#include <winnow/detail/base/compiler.hpp>
#include <winnow/detail/base/scratch_pool.hpp>

#include <string>

namespace winnow::detail {

/// Allocates on `exec`, without initialising.
template <class View, ExecutionSpace Exec, class... Extents>
WINNOW_DO_NOT_INLINE View allocate(const Exec& exec, const std::string& label, Extents... extents) {
  return making_room([&] {
    return View(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label),
                static_cast<std::size_t>(extents)...);
  });
}

}  // namespace winnow::detail
