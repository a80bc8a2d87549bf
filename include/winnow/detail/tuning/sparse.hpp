// The tuned numbers of the sparse layer.
#pragma once

#include <winnow/detail/backend/stream.hpp>

namespace winnow::detail {

namespace tuned {

/// The entries that a thread fetches before it stores any. Row: sparse-assemble-stencil.
inline constexpr int emitted_per_thread = 4;

/// A CPU checks columns in stretches that are long enough to vectorise.
/// Row: host-sparse-drop-stencil.
template <class Exec>
inline constexpr int surveyed_columns = is_cpu<Exec> ? 32 : 1;

}  // namespace tuned

}  // namespace winnow::detail
