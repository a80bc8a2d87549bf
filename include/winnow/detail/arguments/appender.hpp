// One thread's writing of values one after another. A GPU's cache takes as long over a single value
// as over a vector of them, so a thread there holds values back until they fill an aligned vector.
#pragma once

#include <winnow/detail/arguments/outputs.hpp>

namespace winnow::detail {

template <class T>
class Appender {
  static constexpr bool fills_vectors = sizeof(T) == 4 || sizeof(T) == 8;
  static constexpr int per_vector = fills_vectors ? vector_bytes / sizeof(T) : 1;
  static constexpr bool holds_back = loads_into_registers && fills_vectors;

 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit Appender(const StridedArray<T>& room) : room_(room) {
    const auto address = reinterpret_cast<std::uintptr_t>(room.data);
    if (!holds_back || room.stride != 1 || address % sizeof(T) != 0) return;
    first_held_ = static_cast<int>((0 - address) % vector_bytes / sizeof(T));
    held_places_ = max(room.size - first_held_, 0) & -per_vector;
  }

  /// A value that has no room is only counted.
  KOKKOS_FORCEINLINE_FUNCTION void push(const T& value) {
    const index_t place = size_++;
    if constexpr (holds_back) {
      if (is_below(place - first_held_, held_places_)) {
        WINNOW_UNROLL
        for (int j = 1; j < per_vector; ++j) held_[j - 1] = held_[j];
        memcpy(&held_[per_vector - 1], &value, sizeof(T));
        if (pending() == 0) store_aligned(held_, room_.data + size_ - per_vector);
        return;
      }
    }
    if (place < room_.size) room_[place] = value;
  }

  /// Follows the last push.
  KOKKOS_FORCEINLINE_FUNCTION void flush() const {
    if constexpr (holds_back) {
      if (!is_below(size_ - first_held_, held_places_)) return;
      WINNOW_UNROLL
      for (int back = 1; back < per_vector; ++back) {
        if (back <= pending()) store_aligned(held_[per_vector - back], room_.data + size_ - back);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION index_t size() const { return size_; }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int pending() const {
    return static_cast<int>((size_ - first_held_) & (per_vector - 1));
  }

  StridedArray<T> room_;
  index_t size_ = 0;
  int first_held_ = 0;       ///< the first place that starts a vector
  index_t held_places_ = 0;  ///< from there on, in whole vectors
  std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t> held_[per_vector]{};
};

}  // namespace winnow::detail
