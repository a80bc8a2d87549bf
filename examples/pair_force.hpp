// The Lennard-Jones potential, in reduced units.
#pragma once

#include <Kokkos_Core.hpp>

using Vector3 = Kokkos::Array<double, 3>;

inline constexpr double cutoff = 2.5;

/// For two atoms that are so far apart, calls `push(force on the second)`, and adds to the force on
/// the first. Returns their energy.
template <class Push>
KOKKOS_FUNCTION double pair_force(const Vector3& apart, Vector3& on_first, const Push& push) {
  const double squared = apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2];
  if (squared >= cutoff * cutoff) return 0;
  const double inverse = 1 / squared;
  const double cubed = inverse * inverse * inverse;
  const double strength = cubed * (48 * cubed - 24) * inverse;
  for (int d = 0; d < 3; ++d) on_first[d] -= strength * apart[d];
  push(Vector3{strength * apart[0], strength * apart[1], strength * apart[2]});
  return 4 * cubed * (cubed - 1);
}
