// Clean-up that follows all of the application's own finalize hooks.
#pragma once

namespace winnow::detail {

/// Has `Kokkos::finalize` call `clean_up` after the hooks, perhaps twice. Call it once, in the
/// initialiser of a static variable. Returns true.
bool run_at_finalize(void (*clean_up)());

}  // namespace winnow::detail
