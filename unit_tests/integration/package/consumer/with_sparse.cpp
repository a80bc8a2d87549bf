#include <winnow/sparse.hpp>

bool sparse_works() {
  const Kokkos::View<float**> ones("ones", 3, 4);
  Kokkos::deep_copy(ones, 1);
  return winnow::sparse::from_dense(Kokkos::DefaultExecutionSpace(), ones).nnz() == 12;
}
