// A batch is the items that one thread loads before it uses any of them. Enough loads in flight are
// what brings a GPU to its memory bandwidth, and a fixed count is what a CPU compiler vectorises.
#pragma once

#include <winnow/detail/backend/single_lane.hpp>
#include <winnow/detail/backend/warp_group.hpp>
#include <winnow/detail/tuning/reading.hpp>

namespace winnow::detail {

/// Count items per thread, where Lanes threads take turns at Group consecutive items each.
template <int Count, int Group, int Lanes>
struct BatchShape {
  static_assert(Count % Group == 0 && word_bits % Count == 0);
  static constexpr int count = Count;
  static constexpr int group = Group;
  static constexpr int lanes = Lanes;

  /// The consecutive items that the lanes' batches cover together.
  static constexpr int span = Count * Lanes;

  /// The distance of a batch's item j from its first.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int offset(int j) {
    return j / Group * Group * Lanes + j % Group;
  }
};

template <AnyTeam Team, class Source>
constexpr int batch_count(int gpu_bytes) {
  constexpr std::size_t item_bytes = sizeof(typename Source::value_type);
  return Team::is_serial ? items_within(tuned::cpu_batch_bytes, item_bytes, word_bits)
                         : items_within(gpu_bytes, item_bytes, Source::longest_gpu_batch);
}

/// The batches in which a thread of Team reads a source, if Lanes threads read side by side.
template <AnyTeam Team, class Source, int Lanes = Team::Warp::lanes,
          int GpuBytes = tuned::gpu_batch_bytes>
using batch_shape_t =
    BatchShape<batch_count<Team, Source>(GpuBytes), Lanes == 1 ? 1 : Source::gpu_group, Lanes>;

/// Where a batch starts. Its items at an offset of `available` or more do not exist.
struct BatchStart {
  index_t first;
  index_t available;
};

/// Whether the batch at `start` can be loaded with no test per item.
template <class Shape, class Source>
KOKKOS_FORCEINLINE_FUNCTION bool is_whole_batch(const Source& source, BatchStart start) {
  return start.available > Shape::offset(Shape::count - 1) &&
         source.template is_aligned<Shape>(start.first);
}

/// Loads the batch at `start`, perhaps into `buffer`. Returns `use(items, exists)`, where
/// `items[j]` is valid if `exists(j)`; for a whole batch that is a constant.
template <class Shape, class Source, class Use>
KOKKOS_FORCEINLINE_FUNCTION auto with_batch(const Source& source, BatchStart start,
                                            typename Source::value_type (&buffer)[Shape::count],
                                            const Use& use) {
  if (is_whole_batch<Shape>(source, start)) {
    return use(source.template load<Shape>(start.first, buffer), [](int /*j*/) { return true; });
  }
  const auto available = static_cast<int>(clamp(start.available, 0, Shape::span));
  WINNOW_UNROLL
  for (int j = 0; j < Shape::count; ++j) buffer[j] = typename Source::value_type();
  if (available > 0) source.template load_some<Shape>(start.first, available, buffer);
  return use(buffer, [available](int j) { return Shape::offset(j) < available; });
}

/// A hint that a CPU thread will go on reading after `start`. A GPU loses by it.
template <class Shape, class Source>
KOKKOS_FORCEINLINE_FUNCTION void will_read_ahead(const Source& source, BatchStart start) {
  if (loads_into_registers) return;
  source.will_read(WarpGroup<SingleLane>{},
                   start.first + tuned::cpu_items_ahead<typename Source::value_type>, Shape::count);
}

/// Returns the batch at `start`, perhaps loaded into `buffer`. Items that do not exist are zero.
template <class Shape, class Source, class T>
KOKKOS_FORCEINLINE_FUNCTION const T* load_batch(const Source& source, BatchStart start,
                                                T (&buffer)[Shape::count]) {
  const T* items =
      with_batch<Shape>(source, start, buffer, [](const T* loaded, auto) { return loaded; });
  return loads_into_registers ? buffer : items;
}

/// Loads the batch at `start`, then calls `visit(j, item)` for each of its items that exists.
template <class Shape, class Source, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void visit_batch(const Source& source, BatchStart start,
                                             Visit&& visit) {
  typename Source::value_type buffer[Shape::count];
  with_batch<Shape>(source, start, buffer, [&](const auto* items, auto exists) {
    WINNOW_UNROLL
    for (int j = 0; j < Shape::count; ++j) {
      if (exists(j)) visit(j, items[j]);
    }
  });
}

/// `bits_of(test)`; or, for a test that is made of others, what it makes of their bits.
template <class Test, class BitsOf>
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t bits_by(const Test& test, const BitsOf& bits_of) {
  if constexpr (requires { Test::combines_tests; }) {
    return test.combine(bits_of);
  } else {
    return bits_of(test);
  }
}

/// A word whose bit j is `test(item j, its index)`, and zero where the item does not exist.
/// Afterwards `items` points to the items, which on a GPU are in `buffer`.
template <class Shape, class Source, class Test, class T>
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t test_batch(const Source& source, BatchStart start,
                                                     const Test& test, T (&buffer)[Shape::count],
                                                     const T*& items) {
  return with_batch<Shape>(source, start, buffer, [&](const T* loaded, auto exists) {
    items = loaded;
    return bits_by(test, [&](const auto& each) {
      return gather_bits<Shape::count, T>(
          [&](int j) { return exists(j) && each(loaded[j], start.first + Shape::offset(j)); });
    });
  });
}

}  // namespace winnow::detail
