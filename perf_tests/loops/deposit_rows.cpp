// Particles that deposit onto a grid, as in particle-in-cell codes and particle-mesh Ewald.
#include "loops.hpp"

namespace perf {
namespace {

enum class Order {
  sorted,     ///< by cell, with as many particles in each
  irregular,  ///< the same, with from none to twice as many
  drifted,    ///< sorted, and then moved by up to a cell along each axis
  random,
  transposed  ///< drifted, in an order whose fastest axis is the grid's slowest
};

struct Particles {
  Kokkos::View<float* [3], Kokkos::LayoutLeft> at;
  int side;

  /// Cells are cubes of `cell_side`.
  Particles(int n, int grid_side, Order order, int cell_side = 1) : at("at", n), side(grid_side) {
    Kokkos::parallel_for(Items(0, n), Place{at, side, order, cell_side});
  }

  struct Place {
    Kokkos::View<float* [3], Kokkos::LayoutLeft> at;
    int side;
    Order order;
    int cell_side;

    KOKKOS_FUNCTION void operator()(int i) const {
      const int row = side / cell_side;
      const int cells = row * row * row;
      const int per_cell = static_cast<int>(at.extent(0)) / cells;
      int cell = i / per_cell % cells;
      if (order == Order::irregular && cell > 0 && i % per_cell < per_cell * uniform(cell, 9))
        --cell;
      if (order == Order::random) cell = static_cast<int>(cells * uniform(i, 9));
      const int corner[] = {cell / row / row, cell / row % row, cell % row};
      for (int d = 0; d < 3; ++d) {
        double x = cell_side *
                   (corner[order == Order::transposed ? 2 - d : d] + 0.999 * uniform(i, 1 + d));
        if (order == Order::drifted || order == Order::transposed) x += 2 * uniform(i, 4 + d) - 1;
        at(i, d) = static_cast<float>(fmin(fmod(x + side, 1.0 * side), side - 0.001));
      }
    }
  };
};

/// The trilinear weights of each particle go to the 8 nodes around it.
struct Trilinear {
  Particles particles;

  template <class Sink>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int p, Sink& sink) const {
    const float x = particles.at(p, 0);
    const float y = particles.at(p, 1);
    const float z = particles.at(p, 2);
    const auto i = static_cast<int>(x);
    const auto j = static_cast<int>(y);
    const auto k = static_cast<int>(z);
    const double along_i[] = {1 - double{x - i}, x - i};
    const double along_j[] = {1 - double{y - j}, y - j};
    const double along_k[] = {1 - double{z - k}, z - k};
    for (int a = 0; a < 2; ++a) {
      for (int b = 0; b < 2; ++b) {
        for (int c = 0; c < 2; ++c)
          sink.add(i + a, j + b, k + c, along_i[a] * along_j[b] * along_k[c]);
      }
    }
  }
};

/// Each charge is spread over Width^3 points, with a product of smooth weights.
template <int Width>
struct Spread {
  Particles particles;

  template <class Sink>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int p, Sink& sink) const {
    int first[3];
    double weights[3][Width];
    for (int d = 0; d < 3; ++d) {
      const double x = particles.at(p, d);
      first[d] = static_cast<int>(x);
      for (int a = 0; a < Width; ++a) {
        const double distance = (a + 1 - (x - first[d])) * 2 / Width - 1;
        weights[d][a] = (1 - distance * distance) * (1 - distance * distance) / 2;
      }
    }
    const double charge = p % 2 == 0 ? 0.8 : -0.4;
    for (int a = 0; a < Width; ++a) {
      for (int b = 0; b < Width; ++b) {
        const double share = charge * weights[0][a] * weights[1][b];
        for (int c = 0; c < Width; ++c)
          sink.add(first[0] + a, first[1] + b, first[2] + c, share * weights[2][c]);
      }
    }
  }
};

/// Each particle's current goes to the 12 edges of its cell. A cell has 16 columns, of which the
/// three components of the current are the last but one to three.
struct Currents {
  Vector<int> cell;
  Vector<float> offset;
  int side;

  template <class Sink>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int p, Sink& sink) const {
    const int strides[] = {1, side, side * side};
    const float x = offset(p);
    for (int d = 0; d < 3; ++d) {
      const int u = strides[(d + 1) % 3];
      const int v = strides[(d + 2) % 3];
      const float current = (x - 0.3F) * static_cast<float>(d + 1);
      sink.add(cell(p), 12 + d, current * (1 - x) * (1 - x));
      sink.add(cell(p) + u, 12 + d, current * x * (1 - x));
      sink.add(cell(p) + v, 12 + d, current * (1 - x) * x);
      sink.add(cell(p) + u + v, 12 + d, current * x * x);
    }
  }
};

template <class Loop, class Op = winnow::Sum>
void add_deposit(const std::string& id, int n, int side, Order order, int width = 2,
                 int cell_side = 1, Op op = {}) {
  add_row(id, [=](Contest& contest) {
    const Loop loop{Particles(n, side, order, cell_side)};
    const int nodes = side + width - 1;
    LoopContest loops(contest, Grid<double***>("grid", nodes, nodes, nodes), n);
    loops.by_hand(loop);
    loops.scatter(loop, op);
    if constexpr (std::is_same_v<Op, winnow::Sum>) loops.accumulators(loop);
  });
}

struct MoveSome {
  Vector<int> cell;
  int inner;

  KOKKOS_FUNCTION void operator()(int p) const {
    const int side = inner + 3;
    const int home = p / 16;
    const int steps[] = {1, -1, side, -side, side * side, -side * side};
    cell(p) =
        ((home / inner / inner + 1) * side + home / inner % inner + 1) * side + home % inner + 1;
    if (uniform(p, 2) < 0.3) cell(p) += steps[static_cast<int>(6 * uniform(p, 3))];
  }
};

void currents_row(Contest& contest) {
  constexpr int inner = on_gpu ? 96 : 48;
  constexpr int side = inner + 3;
  constexpr int n = 16 * inner * inner * inner;
  const Currents loop{Vector<int>("cell", n), make_values<float>(n), side};
  Kokkos::parallel_for(Items(0, n), MoveSome{loop.cell, inner});
  LoopContest loops(contest, Grid<float**>("fields", side * side * side, 16), n);
  loops.by_hand(loop);
  loops.scatter(loop);
  loops.accumulators(loop);
}

/// Each particle adds a count and three components of its momentum to its cell, as in DSMC.
struct Moments {
  Particles particles;

  template <class Sink>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int p, Sink& sink) const {
    const float x = particles.at(p, 0);
    const float y = particles.at(p, 1);
    const float z = particles.at(p, 2);
    const int cell = (static_cast<int>(x) * particles.side + static_cast<int>(y)) * particles.side +
                     static_cast<int>(z);
    sink.add_row(cell, Kokkos::Array<double, 4>{1, x - y, y - z, z - x});
  }
};

void add_moments(const std::string& id, int side, Order order) {
  add_row(id, [=](Contest& contest) {
    const int cells = side * side * side;
    const Moments loop{Particles(16 * cells, side, order)};
    LoopContest loops(contest, Grid<double* [4]>("moments", cells), 16 * cells);
    loops.by_hand(loop);
    loops.scatter(loop);
    loops.accumulators(loop);
  });
}

}  // namespace

void add_deposit_rows() {
  // A CPU gets an eighth of the particles and of the cells.
  constexpr int side = on_gpu ? 128 : 64;
  constexpr int cells = side * side * side;
  const std::pair<std::string, Order> orders[] = {
      {"sorted", Order::sorted}, {"drifted", Order::drifted}, {"random", Order::random}};
  for (const auto& [name, order] : orders) {
    add_deposit<Trilinear>("deposit-" + name, 16 * cells, side, order);
    add_deposit<Trilinear>("deposit-thin-" + name, 32 * cells, 2 * side, order);
  }
  add_deposit<Trilinear>("deposit-exact", 16 * cells, side, Order::drifted, 2, 1, winnow::exact);
  add_deposit<Trilinear>("deposit-small", cells, side / 2, Order::drifted);
  add_deposit<Spread<5>>("stencil-125", on_gpu ? cells : 32768, on_gpu ? side : 32, Order::sorted,
                         5, 4);
  add_row("currents", currents_row);

  add_deposit<Trilinear>("other-deposit-fixed", 16 * cells, side, Order::drifted, 2, 1,
                         winnow::fixed_point(0x1p-40));
  add_deposit<Trilinear>("other-deposit-irregular", 16 * cells, side, Order::irregular);
  add_deposit<Trilinear>("other-deposit-thin-irregular", 32 * cells, 2 * side, Order::irregular);
  add_deposit<Trilinear>("other-deposit-transposed", 16 * cells, side, Order::transposed);
  add_deposit<Trilinear>("other-deposit-1-per-cell", cells, side, Order::drifted);
  add_deposit<Trilinear>("other-deposit-200-per-cell", 200 * 40 * 40 * 40, 40, Order::drifted);
  add_deposit<Trilinear>("other-deposit-1e4", 3 * 15 * 15 * 15, 15, Order::drifted);
  add_deposit<Trilinear>("other-deposit-1e5", 12 * 20 * 20 * 20, 20, Order::drifted);
  add_moments("other-moments", side, Order::irregular);
  add_moments("other-moments-drifted", side, Order::drifted);
  add_deposit<Spread<3>>("other-stencil-27", 4 * cells, side, Order::drifted, 3);
}

}  // namespace perf
