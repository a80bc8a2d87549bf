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

/// In a row up to this length each entry counts those before it, which takes the square of the
/// length. Longer rows go through a radix sort. Row: host-sparse-assemble-power.
template <class Exec>
inline constexpr int longest_counted_row = is_cpu<Exec> ? 64 : 256;

}  // namespace tuned

}  // namespace winnow::detail
