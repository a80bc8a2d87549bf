// Sorting particles into cells.
#include "../by_hand.hpp"
#include "loops.hpp"

#include <winnow/compact.hpp>

namespace perf {
namespace {

struct Particle {
  double x[3];
  double rest[9];
};

enum class Mixing { nearly_sorted, shuffled, clustered };

/// A tenth of the nearly sorted particles have left their cell. Clustered ones have a few cells of
/// thousands.
struct Cloud {
  int n;
  int per_cell;
  Mixing order;
  int side = static_cast<int>(std::ceil(std::cbrt(n / per_cell)));
  Vector<Particle> all = Vector<Particle>("particles", n);

  int cells() const { return side * side * side; }

  void place() const {
    const Cloud particles = *this;
    Kokkos::parallel_for(
        Items(0, n), KOKKOS_LAMBDA(int i) {
          const double side = particles.side;
          double along = particles.order == Mixing::shuffled ? uniform(i) : 1.0 * i / particles.n;
          if (particles.order == Mixing::clustered && i / 5000 % 10 == 0)
            along = (i - i % 5000) * 1.0 / particles.n;
          auto cell = static_cast<int>(along * side * side * side);
          for (int axis = 2; axis >= 0; --axis, cell /= particles.side) {
            const double moved = cell % particles.side - 0.018 + 1.036 * uniform(i, 2 + axis);
            particles.all(i).x[axis] = fmin(fmax(moved, 0.0), side - 0.5);
          }
        });
  }

  KOKKOS_FUNCTION int operator()(int i) const {
    int cell = 0;
    for (const double x : all(i).x) cell = cell * side + static_cast<int>(x);
    return cell;
  }
};

/// Whether each bucket holds its own particles, in ascending order.
bool is_stable_sort(const Cloud& particles, const Vector<int>& offsets,
                    const Vector<int>& indices) {
  const auto is_right = KOKKOS_LAMBDA(Index slot) {
    const int cell = particles(indices(slot));
    return slot >= offsets(cell) && slot < offsets(cell + 1) &&
           (slot == offsets(cell) || indices(slot - 1) < indices(slot));
  };
  return agree(
      is_right, KOKKOS_LAMBDA(Index) { return true; }, particles.n);
}

/// By hand, atomics give each particle a place in its cell, in no order.
void csr_row(Contest& contest, const Cloud& particles) {
  particles.place();
  const int n = particles.n;
  const int cells = particles.cells();
  const Vector<int> offsets("offsets", cells + 1);
  const Vector<int> indices("indices", n);
  const Vector<Kokkos::pair<int, int>> places("places", n);
  const Kokkos::View<int> rejected("rejected");
  const auto count = KOKKOS_LAMBDA(int i) {
    const int cell = particles(i);
    places(i) = {cell, Kokkos::atomic_fetch_add(&offsets(cell + 1), 1)};
  };
  const auto scan = KOKKOS_LAMBDA(int cell, int& sum, bool is_final) {
    sum += offsets(cell + 1);
    if (is_final) offsets(cell + 1) = sum;
  };
  const auto fill = KOKKOS_LAMBDA(int i) {
    indices(offsets(places(i).first) + places(i).second) = i;
  };
  contest.time(
      "by hand",
      [&] {
        Kokkos::deep_copy(Exec(), offsets, 0);
        Kokkos::parallel_for(Items(0, n), count);
        Kokkos::parallel_scan(Items(0, cells), scan);
        Kokkos::parallel_for(Items(0, n), fill);
      },
      [] { return true; });

  const auto keys = winnow::computed(n, particles);
  const auto sort = [&] { winnow::bucket_by(Exec(), keys, offsets, indices, rejected); };
  const auto check = [&] { return is_stable_sort(particles, offsets, indices); };
  contest.reset_with([&] { Kokkos::deep_copy(indices, 0); });
  contest.time("winnow", sort, check);
  auto tuning = winnow::detail::default_tuning(winnow::detail::device_info(Exec()));
  tuning.partition.counts_buckets = false;
  const winnow::detail::ScopedTuning by_digits(tuning);
  contest.time("winnow by digits", sort, check);
}

void table_row(Contest& contest, const Cloud& particles) {
  constexpr int columns = 40;
  particles.place();
  const int n = particles.n;
  const Kokkos::View<int**> table("table", particles.cells(), columns);
  const Vector<int> expected("expected", particles.cells());
  const Vector<int> lengths("lengths", particles.cells());
  const Kokkos::View<int> longest("longest");
  const Kokkos::View<int> rejected("rejected");
  contest.time(
      "by hand", [&] { table_by_hand(particles, n, table, expected, longest); },
      [] { return true; });
  const auto keys = winnow::computed(n, particles);
  contest.time(
      "winnow", [&] { winnow::bucket_by(Exec(), keys, table, lengths, longest, rejected); },
      [&] { return agree(lengths, expected, particles.cells()); });
}

}  // namespace

void add_cell_rows() {
  const auto add = [](const std::string& id, int n, Mixing order, int per_cell = 10) {
    add_row(id, [=](Contest& c) { csr_row(c, {n, per_cell, order}); });
    if (id.starts_with("cells"))
      add_row(id + "-padded", [=](Contest& c) { table_row(c, {n, per_cell, order}); });
  };
  add("cells-1e4", 10'000, Mixing::nearly_sorted);
  add("cells-1e5", 100'000, Mixing::nearly_sorted);
  add("cells-1e6", 1'000'000, Mixing::nearly_sorted);
  add("cells-1e7", 10'000'000, Mixing::nearly_sorted);
  add("cells-1e7-shuffled", 10'000'000, Mixing::shuffled);
  add("other-cells-1e7-60-each", 10'000'000, Mixing::nearly_sorted, 60);
  add("other-cells-1e7-1-each", 10'000'000, Mixing::nearly_sorted, 1);
  add("other-cells-1e5-clustered", 100'000, Mixing::clustered);
  add("other-cells-1e7-clustered", 10'000'000, Mixing::clustered);
}

}  // namespace perf
