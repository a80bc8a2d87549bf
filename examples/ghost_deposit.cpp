// Cloud-in-cell deposition onto a grid of rank 3 with a layer of ghost cells, ported from a
// ScatterView. The particles were sorted by cell some steps ago, and have drifted since.
#include "example.hpp"

#include <winnow/accumulate.hpp>

#include <Kokkos_OffsetView.hpp>
#include <Kokkos_ScatterView.hpp>

#include <cmath>

constexpr int side = 64;
constexpr int per_cell = 32;
constexpr int particles = per_cell * side * side * side;

using Positions = Kokkos::View<float* [3], Kokkos::LayoutLeft>;
using Cells = Kokkos::View<double***, Kokkos::LayoutRight>;

/// Calls `add(i, j, k, weight)` for the 8 cells whose centres surround a particle. Next to a wall,
/// an index is -1 or `side`.
template <class Add>
KOKKOS_INLINE_FUNCTION void spread(float x, float y, float z, const Add& add) {
  // Cell i has its centre at i + 0.5. Counting from the ghost cell keeps the casts above zero.
  const float from_ghost[] = {x + 0.5F, y + 0.5F, z + 0.5F};
  const int first[] = {static_cast<int>(from_ghost[0]) - 1, static_cast<int>(from_ghost[1]) - 1,
                       static_cast<int>(from_ghost[2]) - 1};
  const double beyond[] = {x - 0.5 - first[0], y - 0.5 - first[1], z - 0.5 - first[2]};
  const double weights[3][2] = {
      {1 - beyond[0], beyond[0]}, {1 - beyond[1], beyond[1]}, {1 - beyond[2], beyond[2]}};
  for (int a = 0; a < 2; ++a) {
    for (int b = 0; b < 2; ++b) {
      for (int c = 0; c < 2; ++c)
        add(first[0] + a, first[1] + b, first[2] + c,
            weights[0][a] * weights[1][b] * weights[2][c]);
    }
  }
}

struct AddPlainly {
  double* cells;

  KOKKOS_FUNCTION void operator()(int i, int j, int k, double weight) const {
    cells[((i + 1) * (side + 2) + j + 1) * (side + 2) + k + 1] += weight;
  }
};

int ghost_deposit(const Arguments& /*arguments*/) {
  const Exec exec;
  const Positions at("at", particles);
  Kokkos::parallel_for(
      Range(0, particles), KOKKOS_LAMBDA(Index p) {
        const Index cell[] = {p / per_cell / side / side, p / per_cell / side % side,
                              p / per_cell % side};
        for (int d = 0; d < 3; ++d)
          at(p, d) = static_cast<float>(
              fmin(fabs(static_cast<double>(cell[d]) + 2 * noise(3 * p + d) - 0.5), side - 0.01));
      });

  // Before the port. A ScatterView takes no OffsetView, so the kernel shifts its indices.
  Cells by_hand("by_hand", side + 2, side + 2, side + 2);
  auto scatter_view = Kokkos::Experimental::create_scatter_view(by_hand);
  const auto deposit_by_hand = KOKKOS_LAMBDA(Index p) {
    auto access = scatter_view.access();
    spread(at(p, 0), at(p, 1), at(p, 2),
           [&](int i, int j, int k, double weight) { access(i + 1, j + 1, k + 1) += weight; });
  };
  const double usual_ms = milliseconds([&] {
    Kokkos::deep_copy(exec, by_hand, 0.0);
    scatter_view.reset_except(by_hand);
    Kokkos::parallel_for(Range(0, particles), deposit_by_hand);
    Kokkos::Experimental::contribute(by_hand, scatter_view);
  });

  // After it. A particle that had left the ghost cells too would give an exception.
  const Cells cells("density", side + 2, side + 2, side + 2);
  const Kokkos::Experimental::OffsetView<double***, Kokkos::LayoutRight> density(cells,
                                                                                 {-1, -1, -1});
  const auto deposit = KOKKOS_LAMBDA(int p, winnow::Sink<double>& sink) {
    spread(at(p, 0), at(p, 1), at(p, 2),
           [&](int i, int j, int k, double weight) { sink.add(i, j, k, weight); });
  };
  const double winnow_ms = milliseconds([&] {
    Kokkos::deep_copy(exec, cells, 0.0);
    winnow::scatter("deposit", exec, particles, density, winnow::Sum{}, deposit);
  });

  const auto host_at = on_host(at);
  std::vector<double> expected(cells.size());
  for (int p = 0; p < particles; ++p)
    spread(host_at(p, 0), host_at(p, 1), host_at(p, 2), AddPlainly{expected.data()});
  const auto found = on_host(cells);
  bool right = true;
  for (std::size_t cell = 0; cell < found.size(); ++cell)
    right = right && std::abs(found.data()[cell] - expected[cell]) < 1e-10;
  double in_ghosts = 0;
  for (int cell = 0; cell < (side + 2) * (side + 2); ++cell) in_ghosts += found.data()[cell];
  std::printf("Of %d particles, the ghost cells at i = -1 hold %.1f\n", particles, in_ghosts);
  return report(winnow_ms, "a ScatterView", usual_ms, right);
}

int main(int argc, char** argv) { return run_example(argc, argv, ghost_deposit); }
