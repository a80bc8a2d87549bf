// The variables that the manual's examples take for granted.
const Kokkos::DefaultExecutionSpace exec;
const int n = 0, n_queries = 0, n_sites = 0, guess = 0, cutoff = 0;
const Kokkos::View<double*> x, y, v, values, totals, weights, temperature, queries, sites, magnitudes;
Kokkos::View<double*> charges, grid, density, mass, energy, costs;
const Kokkos::View<int*> cell, bins, nodes, offsets, row_map, rows, columns, out;
const Kokkos::View<double**> matrix, forces;
const Kokkos::View<double***> mesh;
const Kokkos::View<double> value;
const Kokkos::View<int> count, rejected, index;
#if defined(WITH_mpi)
const MPI_Comm comm = MPI_COMM_WORLD;
#endif
