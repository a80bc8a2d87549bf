// The exchange in each step of a particle code: find the particles that left the unit box, group
// them by the neighbour that they go to, pack their fields for sending, and close the holes that
// they leave. Once its lists have grown, a step allocates nothing.
#include "example.hpp"

#include <winnow/compact.hpp>

#include <numeric>

constexpr int neighbours = 27;
constexpr int home = 13;

struct Particles {
  Kokkos::View<double* [3]> positions;
  Kokkos::View<double* [3]> velocities;
  Kokkos::View<Index*> ids;

  explicit Particles(Index n)
      : positions("positions", n), velocities("velocities", n), ids("ids", n) {}

  KOKKOS_FUNCTION void assign(Index slot, const Particles& from, Index i) const {
    for (int axis = 0; axis < 3; ++axis) {
      positions(slot, axis) = from.positions(i, axis);
      velocities(slot, axis) = from.velocities(i, axis);
    }
    ids(slot) = from.ids(i);
  }

  KOKKOS_FUNCTION int destination(Index i) const {
    int box = 0;
    for (int axis = 0; axis < 3; ++axis) {
      box = 3 * box + (positions(i, axis) < 0 ? 0 : positions(i, axis) < 1 ? 1 : 2);
    }
    return box;
  }
};

/// Where a particle is at a step. All drift one way along each axis.
KOKKOS_INLINE_FUNCTION double coordinate(Index id, int axis, int step) {
  return noise(3 * id + axis) + (axis == 1 ? -0.002 : 0.003) * step;
}

/// What lasts from step to step.
struct Exchange {
  Kokkos::View<int*> leavers;
  Kokkos::View<int*> order;
  Kokkos::View<int*> from;
  Kokkos::View<int*> to;
  Kokkos::View<int*> offsets{"offsets", neighbours + 1};  ///< of each neighbour's particles
  Kokkos::View<int> rejected{"rejected"};
  Particles outgoing{0};
};

/// Packs those of the first n particles that leave, and returns how many stay.
Index exchange(const Exec& exec, const Particles& particles, Index n, Exchange& lists) {
  const auto destinations = winnow::computed(
      n, KOKKOS_LAMBDA(Index i) { return particles.destination(i); });
  const auto is_away = KOKKOS_LAMBDA(int box) { return box != home; };
  const Index count =
      winnow::find_indices(exec, destinations, is_away, winnow::growing(lists.leavers));
  if (std::ssize(lists.order) < count) {
    lists.order = Kokkos::View<int*>("order", lists.leavers.size());
    lists.outgoing = Particles(std::ssize(lists.leavers));
  }

  const Exchange& kept = lists;  // a kernel takes its own copy
  const auto boxes = winnow::computed(
      count, KOKKOS_LAMBDA(Index slot) { return particles.destination(kept.leavers(slot)); });
  winnow::bucket_by(exec, boxes, kept.offsets, kept.order, kept.rejected);
  Kokkos::parallel_for(
      Range(exec, 0, count), KOKKOS_LAMBDA(Index slot) {
        kept.outgoing.assign(slot, particles, kept.leavers(kept.order(slot)));
      });

  const Index moves = winnow::backfill_plan(exec, destinations, is_away,
                                            winnow::growing(lists.from), winnow::growing(lists.to));
  Kokkos::parallel_for(
      Range(exec, 0, moves),
      KOKKOS_LAMBDA(Index move) { particles.assign(kept.to(move), particles, kept.from(move)); });
  return n - count;
}

/// Whether the particles from `first` to `last` have these ids, and the fields that go with them.
bool holds(const Particles& particles, Index first, Index last, int step,
           const std::vector<Index>& expected) {
  const auto ids = on_host(particles.ids);
  const auto positions = on_host(particles.positions);
  const auto velocities = on_host(particles.velocities);
  for (Index i = first; i < last; ++i) {
    if (std::abs(positions(i, 2) - coordinate(ids(i), 2, step)) > 1e-12 ||
        velocities(i, 0) != noise(ids(i)))
      return false;
  }
  std::vector<Index> found(ids.data() + first, ids.data() + last);
  std::sort(found.begin(), found.end());
  return found == expected;
}

int particle_step(const Arguments& /*arguments*/) {
  const Exec exec;
  Index n = 1'000'000;
  const Particles particles(n);
  Kokkos::parallel_for(
      Range(0, n), KOKKOS_LAMBDA(Index id) {
        particles.ids(id) = id;
        for (int axis = 0; axis < 3; ++axis) particles.velocities(id, axis) = noise(id + axis);
      });
  std::vector<Index> here(n);
  std::iota(here.begin(), here.end(), 0);

  Exchange lists;
  bool right = true;
  for (int step = 1; step <= 5; ++step) {
    Kokkos::parallel_for(
        Range(0, n), KOKKOS_LAMBDA(Index i) {
          for (int axis = 0; axis < 3; ++axis)
            particles.positions(i, axis) = coordinate(particles.ids(i), axis, step);
        });
    n = exchange(exec, particles, n, lists);

    std::vector<Index> expected[neighbours];
    for (const Index id : here) {
      const auto side = [&](int axis) { return static_cast<int>(coordinate(id, axis, step) + 1); };
      expected[9 * side(0) + 3 * side(1) + side(2)].push_back(id);
    }
    here = std::move(expected[home]);
    expected[home] = {};
    const auto offsets = on_host(lists.offsets);
    right = right && holds(particles, 0, n, step, here);
    for (int box = 0; box < neighbours; ++box)
      right = right && holds(lists.outgoing, offsets(box), offsets(box + 1), step, expected[box]);
    std::printf("Step %d on %s: %d particles leave the box, and %td stay\n", step, Exec::name(),
                offsets(neighbours), n);
  }
  return report(right);
}

int main(int argc, char** argv) { return run_example(argc, argv, particle_step); }
