// The rest of a particle step: neighbour lists, and the removal of the atoms that leave a box.
#include "../by_hand.hpp"
#include "loops.hpp"

#include <winnow/compact.hpp>

namespace perf {
namespace {

/// A fluid in the order of its cells, whose side is the cut-off. An atom lists the later ones.
struct Neighbours {
  static constexpr int per_cell = 18;

  int side;
  int n = side * side * side * per_cell;
  Grid<double* [3]> x = decltype(x)("x", n);

  KOKKOS_FUNCTION int cell_of(int i, int axis) const {
    return i / per_cell / (axis == 0 ? side * side : axis == 1 ? side : 1) % side;
  }

  KOKKOS_FUNCTION void operator()(int i) const {
    for (int axis = 0; axis < 3; ++axis) x(i, axis) = cell_of(i, axis) + uniform(i, 1 + axis);
  }

  template <class List>
  KOKKOS_FUNCTION void operator()(int i, List& list) const {
    const double own[] = {x(i, 0), x(i, 1), x(i, 2)};
    for (int near = 13; near < 27; ++near) {
      const int cell[] = {cell_of(i, 0) + near / 9 - 1, cell_of(i, 1) + near / 3 % 3 - 1,
                          cell_of(i, 2) + near % 3 - 1};
      if (cell[0] >= side || cell[1] < 0 || cell[1] >= side || cell[2] < 0 || cell[2] >= side)
        continue;
      const int first = ((cell[0] * side + cell[1]) * side + cell[2]) * per_cell;
      for (int j = near == 13 ? i + 1 : first; j < first + per_cell; ++j) {
        double squared = 0;
        for (int axis = 0; axis < 3; ++axis)
          squared += (x(j, axis) - own[axis]) * (x(j, axis) - own[axis]);
        if (squared < 1) list.push(j);
      }
    }
  }
};

void verlet_row(Contest& contest, int side) {
  const Neighbours atoms{side};
  const int n = atoms.n;
  Kokkos::parallel_for(Items(0, n), atoms);
  const Vector<int> offsets("offsets", n + 1);
  const Vector<int> expected("expected", Index{n} * 45);
  int total = 0;
  contest.time(
      "by hand", [&] { total = lists_by_hand(atoms, offsets, expected); }, [] { return true; });
  Vector<int> values;
  Index found = 0;
  contest.time(
      "winnow",
      [&] { found = winnow::make_lists(Exec(), n, atoms, offsets, winnow::growing(values)); },
      [&] { return found == total && agree(values, expected, total); });
}

void padded_row(Contest& contest, int side) {
  constexpr int columns = 110;
  const Neighbours atoms{side};
  const int n = atoms.n;
  Kokkos::parallel_for(Items(0, n), atoms);
  const Kokkos::View<int**> table("table", n, columns);
  const Vector<int> expected("expected", n);
  const Vector<int> lengths("lengths", n);
  const Kokkos::View<int> needed("needed");
  const auto stride = static_cast<Index>(table.stride(1));
  const auto fill = KOKKOS_LAMBDA(int i) {
    PlainList list{&table(i, 0), stride, columns};
    atoms(i, list);
    expected(i) = list.size;
    if (list.size > columns) needed() = list.size;
  };
  contest.time(
      "by hand",
      [&] {
        Kokkos::parallel_for(Items(0, n), fill);
        value_of(needed);
      },
      [] { return true; });
  contest.time(
      "winnow", [&] { winnow::make_lists(Exec(), n, atoms, table, lengths); },
      [&] { return agree(lengths, expected, n); });
}

struct Atoms {
  Grid<double* [3]> x;
  Grid<double* [3]> v;
  Vector<int> ids;
  Grid<double* [7]> buffer;

  /// Packs an atom.
  KOKKOS_FUNCTION void operator()(Index slot, Index i) const {
    for (int axis = 0; axis < 3; ++axis) {
      buffer(slot, axis) = x(i, axis);
      buffer(slot, 3 + axis) = v(i, axis);
    }
    buffer(slot, 6) = ids(i);
  }

  KOKKOS_FUNCTION void move(int from, int to) const {
    for (int axis = 0; axis < 3; ++axis) {
      x(to, axis) = x(from, axis);
      v(to, axis) = v(from, axis);
    }
    ids(to) = ids(from);
  }
};

constexpr double leaving_share = 0.01;

/// Atoms leave along each of three axes. What decides that stays in place, so that every run makes
/// the same moves.
void exchange_row(Contest& contest, int n) {
  const Atoms atoms{decltype(Atoms::x)("x", n), decltype(Atoms::v)("v", n), Vector<int>("ids", n),
                    decltype(Atoms::buffer)("buffer", n / 10)};
  const auto keys = make_values<double>(Index{3} * n);
  const RemovalByHand by_hand{n};
  int expected = 0;
  contest.time(
      "by hand",
      [&] {
        expected = n;
        for (Index axis = 0; axis < 3; ++axis)
          expected = by_hand.remove(atoms, keys.data() + axis * n, leaving_share, expected);
      },
      [] { return true; });
  Index size = 0;
  contest.time(
      "winnow",
      [&] {
        size = n;
        for (Index axis = 0; axis < 3; ++axis) {
          size = winnow::remove_if(Exec(), Vector<double>(keys.data() + axis * n, size),
                                   winnow::less_than(leaving_share),
                                   winnow::arrays(atoms.x, atoms.v, atoms.ids), atoms);
        }
      },
      [&] { return size == expected; });
}

}  // namespace

void add_particle_rows() {
  add_row("lists-verlet", [](Contest& c) { verlet_row(c, on_gpu ? 48 : 16); });
  add_row("lists-verlet-1e5", [](Contest& c) { verlet_row(c, 18); });
  add_row("lists-padded", [](Contest& c) { padded_row(c, on_gpu ? 48 : 16); });
  add_row("lists-padded-1e5", [](Contest& c) { padded_row(c, 18); });
  add_row("exchange-1e4", [](Contest& c) { exchange_row(c, 10'000); });
  add_row("exchange-1e6", [](Contest& c) { exchange_row(c, 1'000'000); });
}

}  // namespace perf
