// Particle-in-cell deposition whose grid has the same bits on the GPU and on the host: each of 2^22
// particles shares its charge among the four nearest nodes of a periodic 256 x 256 grid.
#include "example.hpp"

#include <winnow/accumulate.hpp>

#include <cmath>

constexpr Index particles = Index{1} << 22;
constexpr int side = 256;
constexpr int corners = 4;

/// Positions are multiples of 2^-12, so that a weight is exact however a compiler fuses it.
struct Position {
  KOKKOS_FUNCTION explicit Position(Index particle)
      : x(coordinate(3 * particle)), y(coordinate(3 * particle + 1)) {}

  KOKKOS_FUNCTION static double coordinate(Index seed) {
    return static_cast<int>(noise(seed) * side * 4096) / 4096.0;
  }

  double x;
  double y;
};

struct Node {
  KOKKOS_FUNCTION int operator()(Index particle, Index corner) const {
    const Position at(particle);
    return static_cast<int>((static_cast<int>(at.y) + corner / 2) % side * side +
                            (static_cast<int>(at.x) + corner % 2) % side);
  }
};

struct Share {
  KOKKOS_FUNCTION double operator()(Index particle, Index corner) const {
    const Position at(particle);
    const double right = at.x - static_cast<int>(at.x);
    const double up = at.y - static_cast<int>(at.y);
    const double charge = noise(3 * particle + 2) - 0.5;
    return charge * ((corner % 2 == 0 ? 1 - right : right) * (corner / 2 == 0 ? 1 - up : up));
  }
};

template <class Space, class... Mode>
auto deposit(Mode... exact) {
  const Kokkos::View<double*, Space> grid("grid", side * side);
  winnow::scatter_add(Space(), winnow::computed(particles, corners, Node{}),
                      winnow::computed(particles, corners, Share{}), grid, exact...);
  return on_host(grid);
}

template <class Grid>
int differences(const Grid& left, const Grid& right) {
  int count = 0;
  for (int node = 0; node < side * side; ++node) count += left(node) != right(node) ? 1 : 0;
  return count;
}

int deposit_charge(const Arguments& /*arguments*/) {
  using Host = Kokkos::DefaultHostExecutionSpace;
  using Grid = Kokkos::View<double*, Kokkos::HostSpace>;
  const Grid looped("looped", side * side);
  for (Index i = 0; i < particles * corners; ++i)
    looped(Node{}(i / corners, i % corners)) += Share{}(i / corners, i % corners);

  const Grid exact = deposit<Exec>(winnow::exact);
  const int apart = differences<Grid>(exact, deposit<Host>(winnow::exact));
  std::printf("Of %d nodes on %s, %d differ from a plain loop's in their last bits\n", side * side,
              Exec::name(), differences<Grid>(deposit<Exec>(), looped));
  std::printf("With winnow::exact, %d differ between %s and %s\n", apart, Exec::name(),
              Host::name());
  bool right = apart == 0;
  for (int node = 0; node < side * side; ++node)
    right = right && std::abs(exact(node) - looped(node)) < 1e-12;
  return report(right);
}

int main(int argc, char** argv) { return run_example(argc, argv, deposit_charge); }
