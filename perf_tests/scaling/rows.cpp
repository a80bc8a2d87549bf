// The rows of winnow_perf_scaling, and their data.
#include "scaling.hpp"

#include <numbers>

namespace perf {
namespace scaling {

Vector<float> make_field(Index n) {
  Vector<float> field("field", n);
  const double step = 14 * std::numbers::pi / static_cast<double>(n);
  Kokkos::parallel_for(
      Range(0, n), KOKKOS_LAMBDA(Index i) {
        const double wave = sin(step * static_cast<double>(i));
        field(i) = static_cast<float>(0.4 + 0.39 * wave + 0.1 * (uniform(i, 3) + uniform(i, 4)));
      });
  return field;
}

Vector<int> make_cells(Index n, Index n_cells) {
  Vector<int> cells("cells", n);
  Kokkos::parallel_for(
      Range(0, n), KOKKOS_LAMBDA(Index i) {
        const auto drift = static_cast<Index>(50 * uniform(i, 5) * uniform(i, 6));
        cells(i) = static_cast<int>((i * n_cells / n + drift) % n_cells);
      });
  return cells;
}

Vector<int> make_offsets(Index n) {
  constexpr Index mean = 40;
  const Index segments = n / mean;
  Vector<int> offsets("offsets", segments + 1);
  Kokkos::parallel_for(
      Range(1, segments + 1), KOKKOS_LAMBDA(Index s) {
        const auto shift = static_cast<Index>(mean * uniform(s, 7));
        offsets(s) = static_cast<int>(s == segments ? n : s * mean + shift);
      });
  return offsets;
}

void add_sizes(const std::string& call, void (*row)(Contest&, Index)) {
  Index n = 1000;
  for (int digits = 3; digits <= (on_gpu ? 9 : 8); ++digits, n *= 10) {
    add_row(call + "-1e" + std::to_string(digits), [=](Contest& c) { row(c, n + 3); });
  }
}

}  // namespace scaling

void add_rows() {
  scaling::add_compact_sizes();
  scaling::add_select_sizes();
  scaling::add_accumulate_sizes();
  scaling::add_particle_sizes();
}

}  // namespace perf
