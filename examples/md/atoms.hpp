// The physics that both versions of the step share: a hot crystal in a box whose walls reflect,
// except the one at the far end of x, which absorbs.
#pragma once

#include "../example.hpp"
#include "../pair_force.hpp"

#include <array>

using Vectors = Kokkos::View<double* [3], Kokkos::LayoutRight>;
using Ints = Kokkos::View<int*>;
using Items = Kokkos::RangePolicy<Exec, Kokkos::IndexType<int>>;

inline constexpr int unit_cells = std::is_same_v<Exec, Kokkos::DefaultHostExecutionSpace> ? 16 : 64;
inline constexpr int most_atoms = 4 * unit_cells * unit_cells * unit_cells;
inline constexpr double spacing = 1.68;
inline constexpr double box = (unit_cells - 0.45) * spacing;
inline constexpr int cells_per_side = static_cast<int>(box / cutoff);
inline constexpr int cells = cells_per_side * cells_per_side * cells_per_side;
inline constexpr double time_step = 0.004;
inline constexpr int speed_bins = 64;
inline constexpr double top_speed = 8;
inline constexpr int fastest_wanted = 10;

/// What a step finds.
struct Findings {
  int atoms = most_atoms;
  double energy = 0;
  std::array<int, fastest_wanted> fastest{};  ///< their ids
  std::array<int, speed_bins> speeds{};       ///< the atoms in each bin
};

template <std::size_t Size>
void copy_out(std::array<int, Size>& to, const Ints& from) {
  Kokkos::deep_copy(Kokkos::View<int*, Kokkos::HostSpace>(to.data(), Size), from);
}

struct Atoms {
  Vectors x{"x", most_atoms};
  Vectors v{"v", most_atoms};
  Ints ids{"ids", most_atoms};

  KOKKOS_FUNCTION void start(int i) const {
    const int a = i / unit_cells / (2 * unit_cells);
    const int b = i / unit_cells % (2 * unit_cells);
    const int site[] = {a, b, i % unit_cells * 2 + (a + b) % 2};
    for (int d = 0; d < 3; ++d) {
      x(i, d) = (site[d] + 0.05) * spacing / 2;
      v(i, d) = 5 * (noise(3 * i + d) - 0.5);
    }
    ids(i) = i;
  }

  /// Leapfrog integration, which also clears the force.
  KOKKOS_FUNCTION void advance(int i, const Vectors& f) const {
    for (int d = 0; d < 3; ++d) {
      v(i, d) += time_step * f(i, d);
      x(i, d) += time_step * v(i, d);
      f(i, d) = 0;
      if (x(i, d) >= 0 && (d == 0 || x(i, d) <= box)) continue;
      x(i, d) = (x(i, d) < 0 ? 0 : 2 * box) - x(i, d);
      v(i, d) = -v(i, d);
    }
  }

  KOKKOS_FUNCTION void copy(int to, const Atoms& other, int from) const {
    for (int d = 0; d < 3; ++d) {
      x(to, d) = other.x(from, d);
      v(to, d) = other.v(from, d);
    }
    ids(to) = other.ids(from);
  }

  KOKKOS_FUNCTION bool is_absorbed(int i) const { return x(i, 0) > box; }

  KOKKOS_FUNCTION double speed(int i) const {
    return sqrt(v(i, 0) * v(i, 0) + v(i, 1) * v(i, 1) + v(i, 2) * v(i, 2));
  }

  KOKKOS_FUNCTION int cell_along(int i, int d) const {
    const auto cell = static_cast<int>(x(i, d) * (cells_per_side / box));
    return cell < cells_per_side ? cell : cells_per_side - 1;
  }

  KOKKOS_FUNCTION int cell(int i) const {
    return (cell_along(i, 0) * cells_per_side + cell_along(i, 1)) * cells_per_side +
           cell_along(i, 2);
  }

  /// Calls `list.push(j)` for the later atoms within the cut-off. The atoms must be in the order of
  /// their cells, so that three cells along z are one range.
  template <class List>
  KOKKOS_FUNCTION void find_neighbours(int i, const Ints& cell_starts, List& list) const {
    const Vector3 own{x(i, 0), x(i, 1), x(i, 2)};
    const int z = cell_along(i, 2);
    for (int near = 4; near < 9; ++near) {
      const int a = cell_along(i, 0) + near / 3 - 1;
      const int b = cell_along(i, 1) + near % 3 - 1;
      if (a >= cells_per_side || b < 0 || b >= cells_per_side) continue;
      const int middle = (a * cells_per_side + b) * cells_per_side + z;
      const int last = cell_starts(middle + (z + 1 < cells_per_side ? 2 : 1));
      for (int j = near == 4 ? i + 1 : cell_starts(middle - (z > 0 ? 1 : 0)); j < last; ++j) {
        double squared = 0;
        for (int d = 0; d < 3; ++d) squared += (x(j, d) - own[d]) * (x(j, d) - own[d]);
        if (squared < cutoff * cutoff) list.push(j);
      }
    }
  }
};

struct NeighbourLists {
  Kokkos::View<int**> table{"neighbours", most_atoms, 1};
  Ints lengths{"lengths", most_atoms};

  /// Calls `push(atom, force)` for the neighbours of atom i, and then for itself. Returns the
  /// energy of those pairs.
  template <class Push>
  KOKKOS_FUNCTION double interact(const Vectors& x, int i, const Push& push) const {
    const Vector3 own{x(i, 0), x(i, 1), x(i, 2)};
    const int length = lengths(i);
    Vector3 on_own{};
    double energy = 0;
    for (int at = 0; at < length; ++at) {
      const int j = table(i, at);
      energy += pair_force({x(j, 0) - own[0], x(j, 1) - own[1], x(j, 2) - own[2]}, on_own,
                           [&](const Vector3& force) { push(j, force); });
    }
    push(i, on_own);
    return energy;
  }
};

/// The state of a run. Each stage of a version is a function of it.
struct System {
  Atoms atoms;
  Atoms sorted;
  Vectors f{"f", most_atoms};
  Ints cell_starts{"cell_starts", cells + 1};
  NeighbourLists neighbours;
  Findings found;
};
