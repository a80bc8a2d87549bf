// Kernels that set an array to one value.
#pragma once

#include <winnow/detail/backend/launch.hpp>
#include <winnow/detail/tuning/reading.hpp>

namespace winnow::detail {

template <class T>
struct Fill {
  T* data;
  T value;
  KOKKOS_FUNCTION void operator()(index_t i) const { data[i] = value; }
};

struct alignas(vector_bytes) ZeroVector {
  std::uint32_t words[vector_bytes / sizeof(std::uint32_t)];
};

template <class Exec>
struct ClearWords {
  static constexpr int per_thread = tuned::words_cleared_per_thread<Exec>;
  std::uint32_t* words;
  index_t count;

  KOKKOS_FUNCTION void operator()(index_t part) const {
    std::uint32_t* first = words + part * per_thread;
    const index_t left = count - part * per_thread;
    if (!is_cpu<Exec> && left >= per_thread && is_vector_aligned<per_thread>(first)) {
      *reinterpret_cast<ZeroVector*>(first) = {};
    } else {
      for (index_t i = 0; i < min(left, per_thread); ++i) first[i] = 0;
    }
  }
};

/// Enqueues the zeroing of `count` words.
template <class Exec>
WINNOW_DO_NOT_INLINE void clear_words(const Exec& exec, std::uint32_t* words, index_t count) {
  launch_range(exec, "winnow::clear", ceil_div(count, ClearWords<Exec>::per_thread),
               ClearWords<Exec>{words, count});
}

}  // namespace winnow::detail
