# What the package sees of a Kokkos that was added as a subdirectory.
set(Kokkos_VERSION 1.2.3)
add_library(kokkoscore INTERFACE)
add_library(Kokkos::kokkos ALIAS kokkoscore)
