// The orders in which an engine can cut a source into batches, when any order gives its result.
#pragma once

#include <winnow/detail/backend/backend.hpp>
#include <winnow/detail/source/batch.hpp>

namespace winnow::detail {

/// Batches in the order of the items' numbers.
template <class BatchShape>
struct RowWalk {
  using Shape = BatchShape;

  index_t size;

  index_t items() const { return size; }

  KOKKOS_FORCEINLINE_FUNCTION index_t batches() const {
    return ceil_div(size, Shape::span) * Shape::lanes;
  }

  /// Consecutive threads must take consecutive batches. Those past the last are empty.
  KOKKOS_FORCEINLINE_FUNCTION BatchStart start_of(index_t batch) const {
    const auto number = static_cast<std::uint64_t>(batch);
    const auto first = static_cast<index_t>(number / Shape::lanes * Shape::span +
                                            number % Shape::lanes * Shape::group);
    return {first, size - first};
  }

  KOKKOS_FORCEINLINE_FUNCTION index_t batch_of(index_t index) const {
    return index / Shape::span * Shape::lanes + index / Shape::group % Shape::lanes;
  }
};

/// For a column-major source: a thread takes Width items along a row, and the next thread those of
/// the next row, so that together they read down the columns.
template <class BatchShape, int Width = BatchShape::count>
struct ColumnWalk {
  using Shape = BatchShape;
  static_assert(Shape::lanes == 1);

  index_t rows;
  index_t row_length;

  index_t items() const { return rows * row_length; }

  KOKKOS_FORCEINLINE_FUNCTION index_t batches() const { return rows * ceil_div(row_length, Width); }

  KOKKOS_FORCEINLINE_FUNCTION BatchStart start_of(index_t batch) const {
    const auto strip =
        static_cast<index_t>(static_cast<std::uint64_t>(batch) / static_cast<std::uint64_t>(rows));
    const index_t column = strip * Width;
    return {(batch - strip * rows) * row_length + column, row_length - column};
  }

  KOKKOS_FORCEINLINE_FUNCTION index_t batch_of(index_t index) const {
    return index % row_length / Width * rows + index / row_length;
  }
};

/// A RowWalk whose last items each make a batch of their own. A thread takes the items of a partial
/// batch one after another, and the whole kernel would wait for it.
template <class BatchShape>
struct TaperedWalk {
  using Shape = BatchShape;

  index_t size;
  index_t spans;  ///< that are cut into whole batches

  index_t items() const { return size; }

  KOKKOS_FORCEINLINE_FUNCTION index_t batches() const {
    return size - spans * (Shape::span - Shape::lanes);
  }

  KOKKOS_FORCEINLINE_FUNCTION BatchStart start_of(index_t batch) const {
    if (batch < spans * Shape::lanes) return {RowWalk<Shape>{}.start_of(batch).first, Shape::span};
    const index_t item = batch + spans * (Shape::span - Shape::lanes);
    return {item, item < size ? 1 : 0};
  }
};

/// Tapers a walk in which warps read side by side: throughout, if the items are too few to keep the
/// GPU's threads busy.
template <AnyTeam Team, class Exec, class Walk>
auto tapered([[maybe_unused]] const Exec& exec, const Walk& walk) {
  using Shape = typename Walk::Shape;
  if constexpr (Shape::lanes == 1) {
    return walk;
  } else {
    const bool are_few =
        walk.size <= tuned::most_unbatched_per_thread * resident_teams<Team>(exec) * Team::size;
    return TaperedWalk<Shape>{walk.size, are_few ? 0 : walk.size / Shape::span};
  }
}

/// Whether a source is better read down its columns.
template <class Source>
bool is_columnar(const Source& source) {
  return source.size() > source.row_length() &&
         source.row_length() >= tuned::least_columns_read_downwards;
}

/// Calls `use(walk)` with the walk that reads `source` in memory order.
template <AnyTeam Team, class Source, class Use>
void with_walk(const Source& source, Use&& use) {
  if constexpr (Source::may_be_columnar) {
    if (is_columnar(source)) {
      const index_t row_length = source.row_length();
      use(ColumnWalk<batch_shape_t<Team, Source, 1>>{source.size() / row_length, row_length});
      return;
    }
  }
  use(RowWalk<batch_shape_t<Team, Source>>{source.size()});
}

/// The number of teams to share so many steps: at most as many as run at once.
constexpr int teams_for_steps(const DeviceInfo& device, TeamShape shape, index_t steps,
                              index_t shared_bytes = 0) {
  const int least_steps = device.is_cpu() ? tuned::least_batches_per_cpu_thread : 1;
  return static_cast<int>(
      clamp(steps / least_steps, 1, device.resident_teams(shape, shared_bytes)));
}

/// A step is one batch for each thread of a team.
template <AnyTeam Team, class Walk>
KOKKOS_FORCEINLINE_FUNCTION index_t step_count(const Walk& walk) {
  return ceil_div(walk.batches(), Team::size);
}

/// The number of teams to share a walk: at most as many as run at once.
template <AnyTeam Team, class Exec, class Walk>
int walking_teams(const Exec& exec, const Walk& walk, index_t shared_bytes = 0) {
  return teams_for_steps(device_info(exec), Team::shape, step_count<Team>(walk), shared_bytes);
}

/// Calls `use(start)` for this thread's batches in one part of the walk, of as many as there are
/// teams. The parts of CPU threads are consecutive. Those of GPU teams take turns, so that together
/// they read one moving window of memory.
template <AnyTeam Team, class Walk, class Use>
KOKKOS_FORCEINLINE_FUNCTION void for_batches_of_part(const Team& team, const Walk& walk, int part,
                                                     Use&& use) {
  const index_t all = step_count<Team>(walk);
  const Range steps = Team::is_serial ? share_of(all, part, team.count()) : Range{part, all};
  for (index_t step = steps.first; step < steps.last; step += Team::is_serial ? 1 : team.count()) {
    use(walk.start_of(step * Team::size + team.rank()));
  }
}

template <AnyTeam Team, class Walk, class Use>
KOKKOS_FORCEINLINE_FUNCTION void for_own_batches(const Team& team, const Walk& walk, Use&& use) {
  for_batches_of_part(team, walk, team.index(), use);
}

}  // namespace winnow::detail
