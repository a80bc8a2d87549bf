// The result of a call that selects from a source S.
#pragma once

#include <winnow/concepts.hpp>
#include <winnow/core/results.hpp>

namespace winnow::detail {

template <class S, class Exec>
using selection_t = Selection<item_t<S>, typename Exec::memory_space>;

}  // namespace winnow::detail
