// The rest of a particle step: neighbour lists, and the removal of the atoms that leave a box.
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

/// A list by hand, which with no room only counts.
struct PlainList {
  int* first = nullptr;
  Index stride = 1;
  int room = 0;
  int size = 0;

  KOKKOS_FUNCTION void push(int value) {
    if (size < room) first[size * stride] = value;
    ++size;
  }
};

void verlet_row(Contest& contest, int side) {
  const Neighbours atoms{side};
  const int n = atoms.n;
  Kokkos::parallel_for(Items(0, n), atoms);
  const Vector<int> offsets("offsets", n + 1);
  const Vector<int> expected("expected", Index{n} * 45);
  int total = 0;
  const auto count = KOKKOS_LAMBDA(int i) {
    PlainList list;
    atoms(i, list);
    offsets(i + 1) = list.size;
  };
  const auto scan = KOKKOS_LAMBDA(int i, int& sum, bool is_final) {
    sum += offsets(i + 1);
    if (is_final) offsets(i + 1) = sum;
  };
  const auto fill = KOKKOS_LAMBDA(int i) {
    PlainList list{&expected(offsets(i)), 1, INT_MAX};
    atoms(i, list);
  };
  contest.time(
      "by hand",
      [&] {
        Kokkos::parallel_for(Items(0, n), count);
        Kokkos::parallel_scan(Items(0, n), scan);
        Kokkos::deep_copy(total, Kokkos::subview(offsets, n));
        Kokkos::parallel_for(Items(0, n), fill);
      },
      [] { return true; });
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

/// Atomics list the leavers, and pair their holes with others. Returns the number that stay.
int exchange_by_hand(const Atoms& atoms, const double* key, int n, const Vector<int>& leavers,
                     const Vector<int>& fillers, const Kokkos::View<int[3]>& counts) {
  Kokkos::deep_copy(Exec(), counts, 0);
  Kokkos::parallel_for(
      Items(0, n), KOKKOS_LAMBDA(int i) {
        if (key[i] >= leaving_share) return;
        const int slot = Kokkos::atomic_fetch_add(&counts(0), 1);
        leavers(slot) = i;
        atoms(slot, i);
      });
  int gone = 0;
  Kokkos::deep_copy(gone, Kokkos::subview(counts, 0));
  const int end = n - gone;
  Kokkos::parallel_for(
      Items(end, n), KOKKOS_LAMBDA(int i) {
        if (key[i] >= leaving_share) fillers(Kokkos::atomic_fetch_add(&counts(1), 1)) = i;
      });
  Kokkos::parallel_for(
      Items(0, gone), KOKKOS_LAMBDA(int slot) {
        if (leavers(slot) < end)
          atoms.move(fillers(Kokkos::atomic_fetch_add(&counts(2), 1)), leavers(slot));
      });
  return end;
}

/// Atoms leave along each of three axes. What decides that stays in place, so that every run makes
/// the same moves.
void exchange_row(Contest& contest, int n) {
  const Atoms atoms{decltype(Atoms::x)("x", n), decltype(Atoms::v)("v", n), Vector<int>("ids", n),
                    decltype(Atoms::buffer)("buffer", n / 10)};
  const auto keys = make_values<double>(Index{3} * n);
  const Vector<int> leavers("leavers", n);
  const Vector<int> fillers("fillers", n);
  const Kokkos::View<int[3]> counts("counts");
  int expected = 0;
  contest.time(
      "by hand",
      [&] {
        expected = n;
        for (Index axis = 0; axis < 3; ++axis)
          expected =
              exchange_by_hand(atoms, keys.data() + axis * n, expected, leavers, fillers, counts);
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
