// The one read of a large source. It counts the items of each class of keys, and lists those of the
// classes that are kept, in any order.
#pragma once

#include <winnow/detail/memory/scratch.hpp>
#include <winnow/detail/primitives/across_teams.hpp>
#include <winnow/detail/select/quantiles/classifier.hpp>
#include <winnow/detail/select/quantiles/steps.hpp>
#include <winnow/detail/source/walk.hpp>

namespace winnow::detail {

/// Zero before and after a launch.
struct SiftCounts {
  ClassCounts counts;
  int arrived;
};

template <AnyTeam Team, class Order, class Items, class Walk>
struct SiftKernel {
  using Key = typename Order::Key;
  using T = typename Order::Value;
  using Shape = typename Walk::Shape;
  using Warp = typename Team::Warp;
  using Classes = Classifier<Key, most_key_classes, tuned::sifting_guide_bits>;

  /// Lanes have counters of their own, so they never meet in a bank of shared memory.
  static constexpr int copies = Team::is_serial ? tuned::cpu_class_counters : gpu_lanes;

  /// The survivors that a warp holds before one atomic gives them their slots.
  static constexpr int room =
      Team::is_serial ? tuned::cpu_held_survivors : Shape::count * Warp::lanes;

  struct Shared {
    /// Twice the count, plus one if the class is kept. So one addition also tells that.
    std::uint32_t counters[most_key_classes * copies];
    typename Classes::Tables tables;
    alignas(T) std::byte held[Team::size / Warp::lanes * room * sizeof(T)];
  };

  Items items;
  Walk walk;
  KeyClasses classes;
  T* survivors;
  index_t capacity;
  SiftCounts* common;
  ClassCounts* result;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    for_each_strided(team, most_key_classes * copies,
                     [&](int at) { shared.counters[at] = classes.is_kept[at / copies] ? 1 : 0; });
    const Classes classifier(team, shared.tables, classes.count, [&](int at) {
      return Order::quick_limit(static_cast<Key>(classes.lasts[at]));
    });
    T* held = reinterpret_cast<T*>(shared.held) + team.rank() / Warp::lanes * room;
    int held_count = 0;
    for_own_batches(team, walk, [&](BatchStart batch) {
      will_read_ahead<Shape>(items, batch);
      T buffer[Shape::count];
      const T* values = load_batch<Shape>(items, batch, buffer);
      const std::uint32_t kept = count_batch(team, classifier, batch, values, shared);
      const Prefix<int> places = Warp::scan(popcount(kept));
      if (held_count + places.total > room) {
        list(held, held_count);
        held_count = 0;
      }
      hold(kept, values, held + held_count + places.before);
      held_count += places.total;
    });
    list(held, held_count);
    report(team, shared);
  }

  /// Returns a word whose bit j says whether item j survives.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t count_batch(const Team& team,
                                                               const Classes& classifier,
                                                               BatchStart batch, const T* values,
                                                               Shared& shared) {
    const auto counter = [&](int j, KeyClass key_class) {
      const auto turn = static_cast<std::uint32_t>(Team::is_serial ? j : team.rank());
      return &key_class.in<copies>(shared.counters + turn % copies);
    };
    std::uint32_t kept = 0;
    classifier.template classify<Shape::count>(
        [&](int j) { return Order::quick_key(values[j]); },
        [&](int j, Key /*key*/, KeyClass key_class) {
          kept = kept >> 1U | Team::fetch_add(counter(j, key_class), 2U) << (word_bits - 1);
        });
    kept >>= word_bits - Shape::count;
    if (batch.available > Shape::offset(Shape::count - 1)) return kept;

    // Items that do not exist were loaded as zeros. Taking those back spares all others a test.
    classifier.template classify<1>([](int /*j*/) { return Order::quick_key(T{}); },
                                    [&](int /*j*/, Key /*key*/, KeyClass key_class) {
                                      WINNOW_DO_NOT_UNROLL
                                      for (int j = Shape::count - 1;
                                           j >= 0 && Shape::offset(j) >= batch.available; --j) {
                                        Team::fetch_add(counter(j, key_class), 0U - 2U);
                                        kept &= ~(1U << j);
                                      }
                                    });
    return kept;
  }

  KOKKOS_FORCEINLINE_FUNCTION static void hold(std::uint32_t kept, const T* values, T* to) {
    if constexpr (loads_into_registers) {
      WINNOW_UNROLL
      for (int j = 0; j < Shape::count; ++j) {
        if ((kept >> j & 1U) != 0) *to++ = values[j];
      }
    } else {
      for (; kept != 0; kept &= kept - 1) *to++ = values[lowest_bit(kept)];
    }
  }

  /// Moves what a warp holds to the list of survivors, as far as that has room.
  KOKKOS_FORCEINLINE_FUNCTION void list(const T* held, int count) const {
    if (count == 0) return;
    Warp::barrier();
    index_t first = 0;
    if (Warp::lane() == 0)
      first = Kokkos::atomic_fetch_add(&common->counts.survivors, index_t{count});
    first = Warp::shuffle(first, 0);
    for_each_strided(WarpGroup<Warp>{}, static_cast<int>(clamp(capacity - first, 0, count)),
                     [&](int at) { survivors[first + at] = held[at]; });
    Warp::barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION void report(const Team& team, const Shared& shared) const {
    ClassCounts& counts = common->counts;
    team.barrier();
    for_each_strided(team, classes.count, [&](int at) {
      index_t count = 0;
      for (int copy = 0; copy < copies; ++copy)
        count += shared.counters[at * copies + (at + copy) % copies] / 2;
      if (count != 0) Kokkos::atomic_add(&counts.per_class[at], count);
    });
    if (!is_last_team(team, &common->arrived)) return;
    for_each_strided(team, most_key_classes, [&](int at) {
      result->per_class[at] = load_relaxed(&counts.per_class[at]);
      counts.per_class[at] = 0;
    });
    if (team.rank() != 0) return;
    result->survivors = load_relaxed(&counts.survivors);
    counts.survivors = 0;
  }
};

/// Waits for `exec`. The NaNs are not counted.
template <class Order, class Exec, class Items>
ClassCounts sift(const Exec& exec, const Items& items, const KeyClasses& classes,
                 const QuantilePlan& plan, typename Order::Value* survivors, index_t capacity) {
  using Team = team_t<Exec, tuned::sifting_team>;
  const ZeroedScratch<SiftCounts, Exec> common(exec, 1);
  const Readback<ClassCounts, Exec> result(exec);
  with_walk<Team>(items, [&]<class Walk>(const Walk& walk) {
    using Kernel = SiftKernel<Team, Order, Items, Walk>;
    const int resident = walking_teams<Team>(exec, walk, sizeof(typename Kernel::Shared));
    Team::launch(exec, "winnow::quantiles::sift", plan.teams(items.size(), resident),
                 Kernel{items, walk, classes, survivors, capacity, common.data(), result.data()});
  });
  return result.wait();
}

}  // namespace winnow::detail
