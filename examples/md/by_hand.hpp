// The same stages in plain Kokkos. Atomics decide the order of the atoms, so it varies between
// runs.
#pragma once

#include "atoms.hpp"

#include <Kokkos_ScatterView.hpp>

struct ByHand {
  using Fast = Kokkos::pair<double, int>;

  System system;
  Ints first{"first", most_atoms};
  Ints second{"second", most_atoms};
  Ints counters{"counters", 3};
  Ints bins{"bins", speed_bins};
  Kokkos::View<Fast*> fast{"fast", most_atoms};
  decltype(Kokkos::Experimental::create_scatter_view(system.f)) scatter =
      Kokkos::Experimental::create_scatter_view(system.f);

  /// Clears the counters, runs a kernel, and returns the first of them.
  template <class Kernel>
  int count_with(const Kernel& kernel) {
    Kokkos::deep_copy(Exec(), counters, 0);
    Kokkos::parallel_for(Items(0, system.found.atoms), kernel);
    int count = 0;
    Kokkos::deep_copy(count, Kokkos::subview(counters, 0));
    return count;
  }

  void remove_absorbed() {
    const Atoms atoms = system.atoms;
    const Ints holes = first;
    const Ints fillers = second;
    const Ints next = counters;
    const int gone = count_with(KOKKOS_LAMBDA(int i) {
      if (atoms.is_absorbed(i)) holes(Kokkos::atomic_fetch_add(&next(0), 1)) = i;
    });
    const int end = system.found.atoms -= gone;
    Kokkos::parallel_for(
        Items(end, end + gone), KOKKOS_LAMBDA(int i) {
          if (!atoms.is_absorbed(i)) fillers(Kokkos::atomic_fetch_add(&next(1), 1)) = i;
        });
    Kokkos::parallel_for(
        Items(0, gone), KOKKOS_LAMBDA(int at) {
          if (holes(at) < end)
            atoms.copy(holes(at), atoms, fillers(Kokkos::atomic_fetch_add(&next(2), 1)));
        });
  }

  void sort_into_cells() {
    const Atoms atoms = system.atoms;
    const Atoms sorted = system.sorted;
    const Ints starts = system.cell_starts;
    const Ints places = first;
    const Items all(0, system.found.atoms);
    Kokkos::deep_copy(Exec(), starts, 0);
    Kokkos::parallel_for(
        all, KOKKOS_LAMBDA(int i) {
          places(i) = Kokkos::atomic_fetch_add(&starts(atoms.cell(i) + 1), 1);
        });
    Kokkos::parallel_scan(
        Items(0, cells), KOKKOS_LAMBDA(int cell, int& sum, bool is_final) {
          sum += starts(cell + 1);
          if (is_final) starts(cell + 1) = sum;
        });
    Kokkos::parallel_for(
        all, KOKKOS_LAMBDA(int i) { sorted.copy(starts(atoms.cell(i)) + places(i), atoms, i); });
    std::swap(system.atoms, system.sorted);
  }

  struct Row {
    const NeighbourLists& lists;
    int atom;
    int size = 0;

    KOKKOS_FUNCTION void push(int neighbour) {
      if (size < lists.table.extent_int(1)) lists.table(atom, size) = neighbour;
      ++size;
    }
  };

  void list_neighbours() {
    const Atoms atoms = system.atoms;
    const Ints cell_starts = system.cell_starts;
    const NeighbourLists lists = system.neighbours;
    const Ints needed = counters;
    const int longest = count_with(KOKKOS_LAMBDA(int i) {
      Row row{lists, i};
      atoms.find_neighbours(i, cell_starts, row);
      lists.lengths(i) = row.size;
      if (row.size > lists.table.extent_int(1)) Kokkos::atomic_fetch_max(&needed(0), row.size);
    });
    if (longest == 0) return;
    Kokkos::realloc(system.neighbours.table, most_atoms, longest + longest / 4);
    list_neighbours();
  }

  void add_forces() {
    const Vectors x = system.atoms.x;
    const NeighbourLists lists = system.neighbours;
    const auto forces = scatter;
    scatter.reset_except(system.f);
    Kokkos::parallel_reduce(
        Items(0, system.found.atoms),
        KOKKOS_LAMBDA(int i, double& energy) {
          auto access = forces.access();
          energy += lists.interact(x, i, [&](int atom, const Vector3& force) {
            for (int d = 0; d < 3; ++d) access(atom, d) += force[d];
          });
        },
        system.found.energy);
    Kokkos::Experimental::contribute(system.f, scatter);
  }

  /// Each team counts in its own memory first.
  void count_speeds() {
    using Teams = Kokkos::TeamPolicy<Exec>;
    using Own = Kokkos::View<int[speed_bins], Exec::scratch_memory_space, Kokkos::MemoryUnmanaged>;
    constexpr int per_team = 2048;
    const Atoms atoms = system.atoms;
    const Ints totals = bins;
    const int n = system.found.atoms;
    Teams teams(n / per_team + 1, Kokkos::AUTO);
    teams.set_scratch_size(0, Kokkos::PerTeam(Own::shmem_size()));
    Kokkos::deep_copy(Exec(), totals, 0);
    Kokkos::parallel_for(
        teams, KOKKOS_LAMBDA(const Teams::member_type& team) {
          const Own own(team.team_scratch(0));
          const auto each_bin = Kokkos::TeamThreadRange(team, speed_bins);
          Kokkos::parallel_for(each_bin, [&](int bin) { own(bin) = 0; });
          team.team_barrier();
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, per_team), [&](int at) {
            const int i = team.league_rank() * per_team + at;
            const int bin =
                i < n ? static_cast<int>(atoms.speed(i) * (speed_bins / top_speed)) : speed_bins;
            if (bin < speed_bins) Kokkos::atomic_add(&own(bin), 1);
          });
          team.team_barrier();
          Kokkos::parallel_for(each_bin,
                               [&](int bin) { Kokkos::atomic_add(&totals(bin), own(bin)); });
        });
    copy_out(system.found.speeds, totals);
  }

  /// The histogram gives a speed that only a few atoms reach, and the host sorts those.
  void find_fastest() {
    int bin = speed_bins;
    for (int above = 0; above < fastest_wanted;) above += system.found.speeds[--bin];
    const double least = bin * (top_speed / speed_bins);
    const Atoms atoms = system.atoms;
    const Ints next = counters;
    const auto listed = fast;
    const int count = count_with(KOKKOS_LAMBDA(int i) {
      if (atoms.speed(i) >= least)
        listed(Kokkos::atomic_fetch_add(&next(0), 1)) = {-atoms.speed(i), atoms.ids(i)};
    });
    const auto few = on_host(Kokkos::subview(fast, std::pair(0, count)));
    std::partial_sort(few.data(), few.data() + fastest_wanted, few.data() + count,
                      [](const Fast& left, const Fast& right) { return left.first < right.first; });
    for (int place = 0; place < fastest_wanted; ++place)
      system.found.fastest[place] = few(place).second;
  }
};
