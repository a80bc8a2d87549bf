// Lists of indices in compressed sparse row form.
#pragma once

#include <winnow/core/kokkos_versions.hpp>

namespace winnow {

/// List s is `indices[offsets(s), offsets(s + 1))`.
template <class MemorySpace>
struct Segments {
  Kokkos::View<std::int64_t*, MemorySpace> offsets;
  Kokkos::View<std::int64_t*, MemorySpace> indices;
};

}  // namespace winnow
