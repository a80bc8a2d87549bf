// Finds the few entries of a large matrix that pass a threshold, with no second matrix.
#include "example.hpp"

#include <winnow/compact.hpp>

int find_in_matrix(const Arguments& /*arguments*/) {
  constexpr Index n = 15000;
  constexpr double threshold = 1 - 40.0 / (n * n);
  const Exec exec;
  const Kokkos::View<double**> matrix(Kokkos::view_alloc("matrix", Kokkos::WithoutInitializing), n,
                                      n);
  const Kokkos::MDRangePolicy<Kokkos::Rank<2>> entries({0, 0}, {n, n});
  Kokkos::parallel_for(
      entries,
      KOKKOS_LAMBDA(Index row, Index column) { matrix(row, column) = noise(row * n + column); });

  Kokkos::View<Index**> hits;
  const double winnow_ms = milliseconds(
      [&] { hits = winnow::find_coordinates(exec, matrix, winnow::greater_than(threshold)); });

  // By hand, the hits come in no order and their number has to be guessed.
  constexpr int room = 1000;
  const Kokkos::View<Index* [2]> unordered("unordered", room);
  const Kokkos::View<int> count("count");
  const auto append = KOKKOS_LAMBDA(Index row, Index column) {
    if (matrix(row, column) <= threshold) return;
    const int slot = Kokkos::atomic_fetch_add(&count(), 1);
    if (slot >= room) return;
    unordered(slot, 0) = row;
    unordered(slot, 1) = column;
  };
  const double usual_ms = milliseconds([&] {
    Kokkos::deep_copy(count, 0);
    Kokkos::parallel_for(entries, append);
  });

  std::vector<Index> expected;
  for (Index i = 0; i < n * n; ++i) {
    if (noise(i) > threshold) expected.push_back(i);
  }
  const auto host_hits = on_host(hits);
  std::vector<Index> found;
  for (std::size_t hit = 0; hit < hits.extent(0); ++hit) {
    found.push_back(host_hits(hit, 0) * n + host_hits(hit, 1));
  }
  std::printf("%zu entries of a 15000 x 15000 matrix pass the threshold\n", found.size());
  return report(winnow_ms, "an atomic counter", usual_ms, found == expected);
}

int main(int argc, char** argv) { return run_example(argc, argv, find_in_matrix); }
