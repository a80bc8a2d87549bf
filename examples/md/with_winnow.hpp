// The stages of a step, with Winnow.
#pragma once

#include "atoms.hpp"

#include <winnow/winnow.hpp>

struct WithWinnow {
  System system;
  Ints order{"order", most_atoms};
  Kokkos::View<int> rejected{"rejected"};
  Kokkos::View<double*> top_speeds{"top_speeds", fastest_wanted};
  Ints top_atoms{"top_atoms", fastest_wanted};
  Ints bins{"bins", speed_bins};
  Ints outliers{"outliers", 3};

  void remove_absorbed() {
    const Atoms atoms = system.atoms;
    const auto absorbed = winnow::computed(
        system.found.atoms, KOKKOS_LAMBDA(int i) { return atoms.is_absorbed(i); });
    system.found.atoms = static_cast<int>(winnow::remove_if(
        Exec(), absorbed, winnow::greater_than(0), winnow::arrays(atoms.x, atoms.v, atoms.ids)));
  }

  void sort_into_cells() {
    const Atoms atoms = system.atoms;
    const Atoms sorted = system.sorted;
    const Ints from = order;
    const auto keys = winnow::computed(
        system.found.atoms, KOKKOS_LAMBDA(int i) { return atoms.cell(i); });
    winnow::bucket_by(Exec(), keys, system.cell_starts, order, rejected);
    Kokkos::parallel_for(
        Items(0, system.found.atoms), KOKKOS_LAMBDA(int i) { sorted.copy(i, atoms, from(i)); });
    std::swap(system.atoms, system.sorted);
  }

  void list_neighbours() {
    const Atoms atoms = system.atoms;
    const Ints cell_starts = system.cell_starts;
    winnow::make_lists(
        Exec(), system.found.atoms,
        KOKKOS_LAMBDA(int i, winnow::ListWriter<int>& list) {
          atoms.find_neighbours(i, cell_starts, list);
        },
        winnow::growing(system.neighbours.table), system.neighbours.lengths);
  }

  void add_forces() {
    const Vectors x = system.atoms.x;
    const NeighbourLists lists = system.neighbours;
    winnow::scatter_and_reduce(
        Exec(), system.found.atoms, system.f, winnow::Sum{},
        KOKKOS_LAMBDA(int i, winnow::Sink<double>& sink, double& energy) {
          energy +=
              lists.interact(x, i, [&](int atom, const Vector3& f) { sink.add_row(atom, f); });
        },
        system.found.energy);
  }

  struct Speed {
    Atoms atoms;
    KOKKOS_FUNCTION double operator()(int i) const { return atoms.speed(i); }
  };

  void count_speeds() {
    Kokkos::deep_copy(Exec(), bins, 0);
    winnow::histogram(Exec(), winnow::computed(system.found.atoms, Speed{system.atoms}),
                      winnow::uniform_bins(speed_bins, 0, top_speed), bins, outliers);
    copy_out(system.found.speeds, bins);
  }

  void find_fastest() {
    const Ints ids = system.atoms.ids;
    const Ints top = top_atoms;
    winnow::largest_k(Exec(), winnow::computed(system.found.atoms, Speed{system.atoms}), top_speeds,
                      top);
    Kokkos::parallel_for(
        Items(0, fastest_wanted), KOKKOS_LAMBDA(int place) { top(place) = ids(top(place)); });
    copy_out(system.found.fastest, top);
  }
};
