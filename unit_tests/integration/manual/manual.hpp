// The types and functions that the manual's examples take for granted.
#pragma once

#include <winnow/winnow.hpp>

#include <Kokkos_ScatterView.hpp>

#if defined(WITH_sparse)
#include <winnow/sparse.hpp>

#include <KokkosSparse_spmv.hpp>
#endif
#if defined(WITH_mpi)
#include <winnow/mpi.hpp>
#endif

struct Pair {
  int first;
  int second;
};

KOKKOS_INLINE_FUNCTION double evaluate(std::int64_t /*i*/) { return 0; }
KOKKOS_INLINE_FUNCTION float cheap_lower_bound(int /*i*/) { return 0; }
KOKKOS_INLINE_FUNCTION float distance(int /*i*/, int /*j*/ = 0) { return 0; }
KOKKOS_INLINE_FUNCTION double squared_distance(double /*from*/, double /*to*/) { return 0; }
