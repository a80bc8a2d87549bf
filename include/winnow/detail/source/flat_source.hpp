// Items that lie one after another in memory, in the order of their numbers.
#pragma once

#include <winnow/detail/backend/groups.hpp>

namespace winnow::detail {

/// The interface through which engines read every source.
template <class T>
struct FlatSource {
  using value_type = T;

  /// Items per batch and per load on a GPU.
  static constexpr int longest_gpu_batch = word_bits;
  static constexpr int gpu_group = vector_bytes % sizeof(T) == 0 ? vector_bytes / sizeof(T) : 1;

  /// Whether neighbours in memory may be `row_length()` apart in number, as in a LayoutLeft matrix.
  static constexpr bool may_be_columnar = false;

  /// Whether reading an item calls no code of the user's.
  static constexpr bool only_reads = true;

  const T* data;
  index_t count;

  KOKKOS_FORCEINLINE_FUNCTION index_t size() const { return count; }
  KOKKOS_FORCEINLINE_FUNCTION T operator()(index_t index) const { return data[index]; }

  /// A hint, from all threads of a group, that someone will soon read `items` items from `first`.
  template <AnyGroup Group>
  KOKKOS_FORCEINLINE_FUNCTION void will_read(const Group& group, index_t first, int items) const {
    constexpr int per_thread = max<int>(prefetch_bytes / sizeof(T), 1);
    for (int own = group.rank() * per_thread; own < items; own += Group::size * per_thread) {
      if (first + own < count) prefetch(data + first + own);
    }
  }

  template <class Shape>
  KOKKOS_FORCEINLINE_FUNCTION bool is_aligned(index_t first) const {
    return is_vector_aligned<Shape::group>(data + first);
  }

  /// Returns the whole, aligned batch that starts at item `first`, perhaps loaded into `buffer`.
  template <class Shape>
  KOKKOS_FORCEINLINE_FUNCTION const T* load(index_t first, T (&buffer)[Shape::count]) const {
    if constexpr (!loads_into_registers && Shape::lanes == 1) {
      return data + first;
    } else {
      WINNOW_UNROLL
      for (int j = 0; j < Shape::count; j += Shape::group) {
        load_vector<Shape::group>(data + first + Shape::offset(j), buffer + j);
      }
      return buffer;
    }
  }

  /// Loads those items of the batch whose offset is below `available`.
  template <class Shape>
  KOKKOS_FORCEINLINE_FUNCTION void load_some(index_t first, int available,
                                             T (&items)[Shape::count]) const {
    const T* from = data + first;
    WINNOW_UNROLL
    for (int j = 0; j < Shape::count; ++j) {
      if (Shape::offset(j) < available) items[j] = from[Shape::offset(j)];
    }
  }
};

}  // namespace winnow::detail
