#include "calls.hpp"

bool same_calls_work();
bool sparse_works();
bool mpi_works();

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  bool right = all_families_work() && same_calls_work();
#if defined(WITH_sparse)
  right = right && sparse_works();
#endif
#if defined(WITH_mpi)
  right = right && mpi_works();
#endif
  return right ? 0 : 1;
}
