// A small molecular dynamics program whose whole step is Winnow's, beside the same step in plain
// Kokkos. Atoms vanish in every step, so each one sorts them and lists their neighbours anew.
// Usage: molecular_dynamics [winnow | by-hand]
#include "by_hand.hpp"
#include "with_winnow.hpp"

#include <cmath>
#include <numeric>
#include <stdexcept>

constexpr int warm_up_steps = 3;
constexpr int timed_steps = 20;
constexpr std::array stages{"motion", "removal",   "cell sort",  "neighbour list",
                            "forces", "histogram", "ten fastest"};

struct Run {
  Findings found;
  std::array<double, stages.size()> milliseconds{};  ///< per step

  double total() const { return std::accumulate(milliseconds.begin(), milliseconds.end(), 0.0); }
};

void start(const Atoms& atoms) {
  Kokkos::parallel_for(
      Items(0, most_atoms), KOKKOS_LAMBDA(int i) { atoms.start(i); });
}

void advance(const Atoms& atoms, const Vectors& f, int n) {
  Kokkos::parallel_for(
      Items(0, n), KOKKOS_LAMBDA(int i) { atoms.advance(i, f); });
}

template <class Version>
Run simulate() {
  Version version;
  const System& system = version.system;
  start(system.atoms);
  Run run;
  for (int step = -warm_up_steps; step < timed_steps; ++step) {
    Kokkos::Timer timer;
    auto* time = run.milliseconds.data();
    const auto end_stage = [&] {
      Exec().fence();
      if (step >= 0) *time++ += 1e3 * timer.seconds() / timed_steps;
      timer.reset();
    };
    advance(system.atoms, system.f, system.found.atoms);
    end_stage();
    for (const auto stage :
         {&Version::remove_absorbed, &Version::sort_into_cells, &Version::list_neighbours,
          &Version::add_forces, &Version::count_speeds, &Version::find_fastest}) {
      (version.*stage)();
      end_stage();
    }
  }
  run.found = system.found;
  return run;
}

void print(const char* name, const Run& run) {
  std::printf("%s: %d of %d atoms are left, with an energy of %.6f each; the fastest is atom %d\n",
              name, run.found.atoms, most_atoms, run.found.energy / run.found.atoms,
              run.found.fastest[0]);
  for (std::size_t stage = 0; stage < stages.size(); ++stage)
    std::printf("  %-16s %8.3f ms\n", stages[stage], run.milliseconds[stage]);
}

int molecular_dynamics(const Arguments& arguments) {
  if (arguments == Arguments{"winnow"}) {
    print("Winnow", simulate<WithWinnow>());
    return 0;
  }
  if (arguments == Arguments{"by-hand"}) {
    print("By hand", simulate<ByHand>());
    return 0;
  }
  if (!arguments.empty()) throw std::runtime_error("Usage: molecular_dynamics [winnow | by-hand]");
  const Run usual = simulate<ByHand>();
  const Run ours = simulate<WithWinnow>();
  print("By hand", usual);
  print("Winnow", ours);
  const Findings& left = usual.found;
  const Findings& right = ours.found;
  const bool agree = left.atoms == right.atoms && left.atoms < most_atoms &&
                     std::abs(left.energy - right.energy) < 1e-9 * std::abs(left.energy) &&
                     left.fastest == right.fastest && left.speeds == right.speeds;
  return report(ours.total(), "a step by hand", usual.total(), agree);
}

int main(int argc, char** argv) { return run_example(argc, argv, molecular_dynamics); }
