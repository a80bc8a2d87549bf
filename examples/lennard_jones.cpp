// Molecular dynamics of a periodic Lennard-Jones crystal, with half neighbour lists: the port of
// its forces from a ScatterView, and a trajectory that has the same bits in every run.
//
// `fixed_point` makes the sum of the forces independent of threads and order. For the same bits on
// a GPU and a CPU, each force must have them too:
// - Keep the compilers from fusing a * b + c: `-ffp-contract=off`, and for nvcc `--fmad=false`.
// - Use no fast-math flag, and only +, -, *, /, `sqrt` and `rint`. `exp` and `sin` differ.
// - Keep each atom's neighbours in the same order, if it sums their forces itself, as here.
// - Feed no floating-point reduction back, as a thermostat would. `exact_sum` is safe.
#include "example.hpp"
#include "pair_force.hpp"

#include <winnow/accumulate.hpp>

#include <Kokkos_ScatterView.hpp>

#include <cmath>
#include <cstring>

using Host = Kokkos::DefaultHostExecutionSpace;
template <class Space>
using Vectors = Kokkos::View<double* [3], Kokkos::LayoutRight, Space>;

constexpr int cells = std::is_same_v<Exec, Host> ? 10 : 30;  // along each side, of four atoms
constexpr int atoms = 4 * cells * cells * cells;
constexpr int steps = 200;
constexpr double spacing = 1.6;
constexpr double time_step = 0.005;

/// The crystal stays solid, so one list serves all steps: half of the 78 sites within 3.1.
template <class Space>
struct Crystal {
  static constexpr int listed = 39;

  Vectors<Space> x{"x", atoms};
  Vectors<Space> v{"v", atoms};
  Kokkos::View<int* [listed], Space> neighbours { "neighbours", atoms };

  /// In half spacings, the sites are the points whose coordinates have an even sum.
  KOKKOS_FUNCTION static int atom_at(int a, int b, int c) {
    constexpr int side = 2 * cells;
    return (((a + side) % side * side + (b + side) % side) * side + (c + side) % side) / 2;
  }

  KOKKOS_FUNCTION void operator()(int i) const {
    const int a = i / cells / (2 * cells);
    const int b = i / cells % (2 * cells);
    const int site[] = {a, b, i % cells * 2 + (a + b) % 2};
    for (int d = 0; d < 3; ++d) {
      x(i, d) = site[d] * spacing / 2;
      v(i, d) = noise(3 * i + d) - 0.5;
    }
    int count = 0;
    for (int near = 7 * 7 * 7 / 2 + 1; near < 7 * 7 * 7; ++near) {
      const int step[] = {near / 49 - 3, near / 7 % 7 - 3, near % 7 - 3};
      const int squared = step[0] * step[0] + step[1] * step[1] + step[2] * step[2];
      if (squared % 2 == 0 && squared <= 10)
        neighbours(i, count++) = atom_at(site[0] + step[0], site[1] + step[1], site[2] + step[2]);
    }
  }

  /// Calls `push(atom, force)` for the neighbours of atom i, and then for itself. Returns the
  /// energy of those pairs.
  template <class Push>
  KOKKOS_FUNCTION double interact(int i, const Push& push) const {
    constexpr double box = cells * spacing;
    Vector3 own{};
    double energy = 0;
    for (int at = 0; at < listed; ++at) {
      const int j = neighbours(i, at);
      Vector3 apart;
      for (int d = 0; d < 3; ++d)
        apart[d] = x(j, d) - x(i, d) - box * rint((x(j, d) - x(i, d)) * (1 / box));
      energy += pair_force(apart, own, [&](const Vector3& force) { push(j, force); });
    }
    push(i, own);
    return energy;
  }
};

/// Before the port.
struct WithScatterView {
  Vectors<Exec> f{"f", atoms};
  decltype(Kokkos::Experimental::create_scatter_view(f)) scatter =
      Kokkos::Experimental::create_scatter_view(f);

  void add_forces(const Crystal<Exec>& crystal) {
    const auto forces = scatter;
    scatter.reset_except(f);
    Kokkos::parallel_for(
        "forces", Kokkos::RangePolicy<Exec>(0, atoms), KOKKOS_LAMBDA(int i) {
          auto access = forces.access();
          crystal.interact(i, [&](int atom, const Vector3& force) {
            for (int d = 0; d < 3; ++d) access(atom, d) += force[d];
          });
        });
    Kokkos::Experimental::contribute(f, scatter);
  }
};

/// After it. Visiting the atoms `backwards` gives each thread other ones.
template <class Space, class Op>
struct WithWinnow {
  Op op;
  bool backwards = false;
  Vectors<Space> f{"f", atoms};

  void add_forces(const Crystal<Space>& crystal) const {
    const bool reverses = backwards;
    winnow::scatter(
        "forces", Space(), atoms, f, op, KOKKOS_LAMBDA(int i, winnow::Sink<double, Op>& sink) {
          crystal.interact(reverses ? atoms - 1 - i : i,
                           [&](int atom, const Vector3& force) { sink.add_row(atom, force); });
        });
  }
};

struct Outcome {
  double energy;           ///< potential, per atom, at the end
  std::uint64_t checksum;  ///< of all bits of the last positions
  double milliseconds;
};

/// Leapfrog integration.
template <class Space, class Forces>
Outcome simulate(Forces forces) {
  const Kokkos::RangePolicy<Space> all(0, atoms);
  const Crystal<Space> crystal{};
  const Vectors<Space> f = forces.f;
  Kokkos::parallel_for(all, crystal);
  Kokkos::fence();
  const Kokkos::Timer timer;
  for (int step = 0; step < steps; ++step) {
    forces.add_forces(crystal);
    Kokkos::parallel_for(
        all, KOKKOS_LAMBDA(int i) {
          for (int d = 0; d < 3; ++d) {
            crystal.v(i, d) += time_step * f(i, d);
            crystal.x(i, d) += time_step * crystal.v(i, d);
            f(i, d) = 0;
          }
        });
  }
  Kokkos::fence();
  Outcome outcome{0, 0, 1e3 * timer.seconds()};
  Kokkos::parallel_reduce(
      all,
      KOKKOS_LAMBDA(int i, double& energy) {
        energy += crystal.interact(i, [](int, const Vector3&) {}) / atoms;
      },
      outcome.energy);
  const auto x = on_host(crystal.x);
  for (std::size_t at = 0; at < x.size(); ++at) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, x.data() + at, sizeof(bits));
    outcome.checksum = outcome.checksum * 1'000'003 + bits;
  }
  return outcome;
}

int lennard_jones(const Arguments& /*arguments*/) {
  using winnow::FixedPoint;
  const FixedPoint fixed = winnow::fixed_point(0x1p-40);  // for forces of up to 2^23
  simulate<Exec>(WithScatterView{});                      // warms up
  const Outcome usual = simulate<Exec>(WithScatterView{});
  const Outcome plain = simulate<Exec>(WithWinnow<Exec, winnow::Sum>{});
  const Outcome first = simulate<Exec>(WithWinnow<Exec, FixedPoint>{fixed});
  const Outcome second = simulate<Exec>(WithWinnow<Exec, FixedPoint>{fixed, true});

  std::printf("After %d steps, each of %d atoms has a potential energy of %.6f\n", steps, atoms,
              first.energy);
  std::printf("  with fixed_point: %.3f ms, and positions with the checksum %llx\n",
              second.milliseconds, static_cast<unsigned long long>(first.checksum));
  bool same_bits = first.checksum == second.checksum;
  if constexpr (!std::is_same_v<Exec, Host>)
    same_bits =
        same_bits && simulate<Host>(WithWinnow<Host, FixedPoint>{fixed}).checksum == first.checksum;
  std::printf("  %s in another order of the atoms, and on the host\n",
              same_bits ? "the same bits" : "OTHER BITS");
  const bool agree =
      std::abs(plain.energy - usual.energy) < 1e-8 && std::abs(first.energy - usual.energy) < 1e-8;
  return report(plain.milliseconds, "a ScatterView", usual.milliseconds, agree && same_bits);
}

int main(int argc, char** argv) { return run_example(argc, argv, lennard_jones); }
