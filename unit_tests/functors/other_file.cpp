#include "heavy.hpp"

namespace test {

#if defined(KOKKOS_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE)
KOKKOS_FUNCTION int called_zero(Index i, int rounds) { return crowded_zero(i, rounds); }
#endif

}  // namespace test
