// The temporary memory that the library keeps between calls.
#pragma once

#include <cstddef>

namespace winnow {

/// Frees the scratch memory that no running call holds. Later calls allocate it again.
/// A CUDA graph that captured a Winnow call must not be replayed afterwards.
void release_scratch();

/// The bytes of scratch memory held now, over all memory spaces and instances.
std::size_t scratch_bytes();

}  // namespace winnow
