// Inputs, and comparisons of results, made where the data lives.
#pragma once

#include "contest.hpp"

namespace perf {

/// A number in [0, 1) that depends on i and the seed alone.
KOKKOS_INLINE_FUNCTION double uniform(Index i, std::uint64_t seed = 1) {
  std::uint64_t bits = (static_cast<std::uint64_t>(i) + (seed << 40U)) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return static_cast<double>((bits ^ (bits >> 31U)) >> 11U) * 0x1p-53;
}

enum class Pattern { random, clustered, descending, few_values, in_runs, skewed };

/// n values of `scale * x`, where x follows the pattern: within [0, 1), or [1, 2) if clustered.
template <class T>
Vector<T> make_values(Index n, Pattern pattern = Pattern::random, double scale = 1,
                      std::uint64_t seed = 1) {
  Vector<T> values("values", n);
  Kokkos::parallel_for(
      Range(0, n), KOKKOS_LAMBDA(Index i) {
        double x = uniform(pattern == Pattern::in_runs ? i / 5000 : i, seed);
        if (pattern == Pattern::clustered) x += 1;
        if (pattern == Pattern::descending)
          x = static_cast<double>(n - 1 - i) / static_cast<double>(n);
        if (pattern == Pattern::few_values) x = static_cast<int>(x * 16) / 16.0;
        if (pattern == Pattern::skewed) x = (pow(scale + 1, x) - 1) / scale;
        values(i) = static_cast<T>(scale * x);
      });
  return values;
}

/// Whether the first `count` entries differ by at most `tolerance` times the expected value.
template <class Actual, class Expected>
bool agree(const Actual& actual, const Expected& expected, Index count, double tolerance = 0) {
  Index differences = 0;
  Kokkos::parallel_reduce(
      Range(0, count),
      KOKKOS_LAMBDA(Index i, Index & sum) {
        const auto wanted = static_cast<double>(expected(i));
        if (!(fabs(static_cast<double>(actual(i)) - wanted) <= tolerance * fabs(wanted))) ++sum;
      },
      differences);
  return differences == 0;
}

template <class T>
T value_of(const Kokkos::View<T>& scalar) {
  T value{};
  Kokkos::deep_copy(value, scalar);
  return value;
}

/// The body of a computed source that loads what a View holds.
template <class T>
struct Load {
  const T* data;
  KOKKOS_FUNCTION T operator()(Index i) const { return data[i]; }
};

template <class T>
struct Below {
  T limit;
  KOKKOS_FUNCTION bool operator()(T value) const { return value < limit; }
};

}  // namespace perf
