// Lennard-Jones forces from half neighbour lists, as in molecular dynamics.
#include "loops.hpp"

namespace perf {

/// The energy and the six components of the virial.
struct Thermo {
  double sums[7]{};

  KOKKOS_FUNCTION Thermo& operator+=(const Thermo& other) {
    for (int j = 0; j < 7; ++j) sums[j] += other.sums[j];
    return *this;
  }
  /// For Kokkos 3.
  KOKKOS_FUNCTION void operator+=(const volatile Thermo& other) volatile {
    for (int j = 0; j < 7; ++j) sums[j] = sums[j] + other.sums[j];
  }
};

namespace {

/// A warm fcc crystal at the density 0.8442. Each atom lists the later ones within 2.8 of its site,
/// and feels those within 2.5.
template <class Real>
struct Crystal {
  static constexpr double half_spacing = 0.8398;
  static constexpr int most_neighbours = 78;

  int side;
  int n = 4 * side * side * side;
  Grid<Real* [3]> x = decltype(x)("x", n);
  Kokkos::View<int**> neighbours = decltype(neighbours)("neighbours", n, most_neighbours);
  Vector<int> counts = decltype(counts)("counts", n);

  /// In half spacings.
  KOKKOS_FUNCTION Kokkos::Array<int, 3> site(int i) const {
    const int cell = i / 4;
    const int basis = i % 4;
    return {cell / side / side * 2 + (basis == 1 || basis == 2 ? 1 : 0),
            cell / side % side * 2 + basis % 2, cell % side * 2 + basis / 2};
  }

  /// Places and lists one atom.
  KOKKOS_FUNCTION void operator()(int i) const {
    const auto own = site(i);
    for (int d = 0; d < 3; ++d)
      x(i, d) = static_cast<Real>(own[d] * half_spacing + 0.1 * uniform(i, 1 + d));
    for (int near = 0; near < 5 * 5 * 5 * 4; ++near) {
      const int cell[] = {own[0] / 2 + near / 100 - 2, own[1] / 2 + near / 20 % 5 - 2,
                          own[2] / 2 + near / 4 % 5 - 2};
      const int j = ((cell[0] * side + cell[1]) * side + cell[2]) * 4 + near % 4;
      bool is_listed = j > i;
      for (const int coordinate : cell)
        is_listed = is_listed && coordinate >= 0 && coordinate < side;
      if (!is_listed) continue;
      int squared = 0;
      for (int d = 0; d < 3; ++d) squared += (site(j)[d] - own[d]) * (site(j)[d] - own[d]);
      if (squared * half_spacing * half_spacing < 2.8 * 2.8) neighbours(i, counts(i)++) = j;
    }
  }
};

template <class Real, bool ByRows = true>
struct Forces {
  Crystal<Real> atoms;

  template <class Sink>
  KOKKOS_FORCEINLINE_FUNCTION static void push(Sink& sink, int atom, Real x, Real y, Real z) {
    if constexpr (ByRows) {
      sink.add_row(atom, Kokkos::Array<Real, 3>{x, y, z});
    } else {
      sink.add(atom, 0, x);
      sink.add(atom, 1, y);
      sink.add(atom, 2, z);
    }
  }

  template <class Sink, class... Totals>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, Sink& sink, Totals&... thermo) const {
    const Real own[] = {atoms.x(i, 0), atoms.x(i, 1), atoms.x(i, 2)};
    Real sum[3]{};
    const int count = atoms.counts(i);
    for (int at = 0; at < count; ++at) {
      const int j = atoms.neighbours(i, at);
      const Real x = own[0] - atoms.x(j, 0);
      const Real y = own[1] - atoms.x(j, 1);
      const Real z = own[2] - atoms.x(j, 2);
      const Real squared = x * x + y * y + z * z;
      if (squared >= Real{6.25}) continue;
      const Real inverse = 1 / squared;
      const Real cubed = inverse * inverse * inverse;
      const Real force = cubed * (48 * cubed - 24) * inverse;
      sum[0] += x * force;
      sum[1] += y * force;
      sum[2] += z * force;
      push(sink, j, -x * force, -y * force, -z * force);
      ((thermo += Thermo{{4 * cubed * (cubed - 1), x * x * force, y * y * force, z * z * force,
                          x * y * force, x * z * force, y * z * force}}),
       ...);
    }
    push(sink, i, sum[0], sum[1], sum[2]);
  }
};

template <class Real>
Crystal<Real> make_crystal(int side) {
  Crystal<Real> atoms{side};
  Kokkos::parallel_for(Items(0, atoms.n), atoms);
  return atoms;
}

template <class Real, class Op = winnow::Sum, class Layout = Kokkos::LayoutRight>
void add_forces(const std::string& id, int side, Op op = {}) {
  add_row(id, [=](Contest& contest) {
    const Forces<Real> loop{make_crystal<Real>(side)};
    LoopContest loops(contest, Kokkos::View<Real* [3], Layout>("f", loop.atoms.n), loop.atoms.n);
    loops.by_hand(loop);
    loops.scatter(loop, op);
    if constexpr (std::is_same_v<Op, winnow::Sum>) {
      loops.scatter(Forces<Real, false>{loop.atoms}, op, "winnow plain adds");
      loops.accumulators(loop);
    }
  });
}

void energy_row(Contest& contest, int side) {
  const Forces<double> loop{make_crystal<double>(side)};
  const Grid<double* [3]> forces("f", loop.atoms.n);
  LoopContest loops(contest, forces, loop.atoms.n);
  Thermo expected;
  Thermo actual;
  loops.by_hand(loop, expected);
  const auto run = [&] {
    winnow::scatter_and_reduce(Exec(), loop.atoms.n, forces, winnow::Sum{}, loop, actual);
  };
  loops.time("winnow", run, [&] { return std::abs(actual.sums[0] / expected.sums[0] - 1) < 1e-9; });
}

}  // namespace

void add_force_rows() {
  constexpr int side = on_gpu ? 80 : 20;
  add_forces<double>("forces", side);
  add_forces<double>("forces-fixed", side, winnow::fixed_point(0x1p-36));
  add_forces<double>("forces-exact", side, winnow::exact);
  add_row("forces-energy", [](Contest& contest) { energy_row(contest, side); });
  add_forces<float>("forces-float", side);
  add_forces<double>("forces-small", on_gpu ? 30 : 10);
  add_forces<double>("other-forces-1e4", 14);
  add_forces<double>("other-forces-500000", 50);
  add_forces<double, winnow::Sum, Kokkos::LayoutLeft>("other-forces-left", side);
}

}  // namespace perf
