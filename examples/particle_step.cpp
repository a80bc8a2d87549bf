// One exchange of a particle code: find the particles that left the unit box, group them by the
// neighbour that they go to, pack their fields for sending, and close the holes that they leave.
#include "example.hpp"

#include <winnow/compact.hpp>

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

/// Where a particle is after it has moved.
KOKKOS_INLINE_FUNCTION double coordinate(Index id, int axis) {
  return 1.01 * noise(3 * id + axis) - 0.005;
}

struct Exchange {
  Particles outgoing;
  Kokkos::View<Index*> offsets;  ///< where each neighbour's particles start
  Index remaining;
};

Exchange exchange(const Exec& exec, const Particles& particles) {
  const Index n = std::ssize(particles.ids);
  const auto destinations = winnow::computed(
      n, KOKKOS_LAMBDA(Index i) { return particles.destination(i); });
  const auto leaving = winnow::make_mask(
      exec, destinations, KOKKOS_LAMBDA(int box) { return box != home; });

  // Counting the mask first gives each array its exact size.
  const Index count = winnow::count_if(exec, leaving);
  const Kokkos::View<Index*> leavers("leavers", count);
  const Kokkos::View<int*> boxes("boxes", count);
  winnow::for_each_hit(
      exec, leaving, KOKKOS_LAMBDA(Index slot, Index i) {
        leavers(slot) = i;
        boxes(slot) = particles.destination(i);
      });

  const auto buckets = winnow::bucket_by(exec, boxes, neighbours);
  const Particles outgoing(count);
  Kokkos::parallel_for(
      Range(exec, 0, count), KOKKOS_LAMBDA(Index slot) {
        outgoing.assign(slot, particles, leavers(buckets.indices(slot)));
      });

  const auto plan = winnow::backfill_plan(exec, leaving);
  Kokkos::parallel_for(
      Range(exec, 0, std::ssize(plan.to)),
      KOKKOS_LAMBDA(Index move) { particles.assign(plan.to(move), particles, plan.from(move)); });
  exec.fence();
  return {outgoing, buckets.offsets, n - count};
}

/// Whether the particles from `first` to `last` have these ids, and the fields that go with them.
bool holds(const Particles& particles, Index first, Index last,
           const std::vector<Index>& expected) {
  const auto ids = on_host(particles.ids);
  const auto positions = on_host(particles.positions);
  const auto velocities = on_host(particles.velocities);
  for (Index i = first; i < last; ++i) {
    if (std::abs(positions(i, 2) - coordinate(ids(i), 2)) > 1e-12 ||
        velocities(i, 0) != noise(ids(i)))
      return false;
  }
  std::vector<Index> found(ids.data() + first, ids.data() + last);
  std::sort(found.begin(), found.end());
  return found == expected;
}

int particle_step(const Arguments& /*arguments*/) {
  constexpr Index n = 5'000'000;
  const Particles particles(n);
  const auto create = KOKKOS_LAMBDA(Index id) {
    particles.ids(id) = id;
    for (int axis = 0; axis < 3; ++axis) {
      particles.positions(id, axis) = coordinate(id, axis);
      particles.velocities(id, axis) = noise(id + axis);
    }
  };
  Kokkos::parallel_for(Range(0, n), create);
  const Exchange result = exchange(Exec(), particles);

  std::vector<Index> expected[neighbours];
  for (Index id = 0; id < n; ++id) {
    const auto side = [id](int axis) { return static_cast<int>(coordinate(id, axis) + 1); };
    expected[9 * side(0) + 3 * side(1) + side(2)].push_back(id);
  }
  const auto offsets = on_host(result.offsets);
  bool right = holds(particles, 0, result.remaining, expected[home]);
  for (int box = 0; box < neighbours; ++box) {
    right = right &&
            (box == home || holds(result.outgoing, offsets(box), offsets(box + 1), expected[box]));
  }
  std::printf("%td of %td particles leave the box on %s\n", n - result.remaining, n, Exec::name());
  return report(right);
}

int main(int argc, char** argv) { return run_example(argc, argv, particle_step); }
