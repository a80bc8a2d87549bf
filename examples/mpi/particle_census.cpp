// Diagnostics of 2^20 particles that are spread unevenly over the ranks: their total energy, their
// spectrum and the most energetic one. No line of the output but the first depends on the ranks.
//
//   mpiexec -n 3 particle_census
#include "../example.hpp"

#include <winnow/mpi.hpp>

constexpr Index particles = Index{1} << 20;
constexpr int bands = 8;

/// A multiple of 2^-30 below 1, so that the plain loop's sum is exact too.
KOKKOS_INLINE_FUNCTION double energy_of(Index particle) {
  return static_cast<int>(noise(particle) * noise(particles + particle) * 0x1p30) * 0x1p-30;
}

/// Higher ranks hold more particles.
Index first_particle(int rank, int ranks) { return particles * rank / ranks * rank / ranks; }

Kokkos::View<double*> own_energies(const Exec& exec, int rank, int ranks) {
  const Index first = first_particle(rank, ranks);
  const Index count = first_particle(rank + 1, ranks) - first;
  Kokkos::View<double*> energies("energies", count);
  Kokkos::parallel_for(
      Range(exec, 0, count), KOKKOS_LAMBDA(Index i) { energies(i) = energy_of(first + i); });
  return energies;
}

int particle_census(const Arguments& /*arguments*/) {
  MPI_Comm comm = MPI_COMM_WORLD;
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  const Exec exec;
  const auto energies = own_energies(exec, rank, ranks);

  const double total = winnow::mpi::exact_sum(comm, exec, energies);
  const auto hottest = winnow::mpi::argmax(comm, exec, energies);
  const auto spectrum = on_host(
      winnow::mpi::histogram(comm, exec, energies, winnow::uniform_bins(bands, 0, 1)).counts);

  double looped_total = 0;
  Index looped_hottest = 0;
  std::vector<Index> looped_spectrum(bands);
  for (Index particle = 0; particle < particles; ++particle) {
    const double energy = energy_of(particle);
    looped_total += energy;
    if (energy > energy_of(looped_hottest)) looped_hottest = particle;
    ++looped_spectrum[static_cast<int>(energy * bands)];
  }
  const bool right = total == looped_total && hottest.index == looped_hottest &&
                     std::equal(looped_spectrum.begin(), looped_spectrum.end(), spectrum.data());
  if (rank != 0) return right ? 0 : report(right);

  std::printf("%d ranks on %s\n", ranks, Exec::name());
  std::printf("The total energy is %.17g\n", total);
  std::printf("Particle %lld has the most, %.9f\n", static_cast<long long>(hottest.index),
              hottest.value);
  for (int band = 0; band < bands; ++band) {
    std::printf("  from %.3f: %lld\n", 1.0 * band / bands, static_cast<long long>(spectrum(band)));
  }
  return report(right);
}

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const int status = run_example(argc, argv, particle_census);
  MPI_Finalize();
  return status;
}
