#include <winnow/mpi.hpp>

/// No launcher starts this program, so it only shows that the compiled part links and answers.
bool mpi_works() {
  try {
    winnow::mpi::count_if(MPI_COMM_WORLD, Kokkos::DefaultExecutionSpace(), Kokkos::View<int*>());
  } catch (const std::logic_error&) {
    return true;
  }
  return false;
}
