// The tuned numbers that tell a costly function of the user's from a cheap one.
#pragma once

#include <winnow/detail/base/numbers.hpp>

namespace winnow::detail {

namespace tuned {

/// A launch times up to 2 to this power of its turns. Row: costly-argmin-uneven-1e5.
inline constexpr int timed_turn_bits = 4;

/// CPU threads claim so many parts each, which evens out items of unequal cost, but a part has
/// enough items to hide the reading of the clock. Row: costly-argmin-uneven-1e5 on a CPU.
inline constexpr int parts_per_cpu_thread = 32;
inline constexpr int least_items_per_part = 8;

}  // namespace tuned

struct CostTuning {
  /// What a function that may prove cheap can store. With the margin of scratch, this stays below
  /// 64 MiB. One that has proved costly can take a part of a GPU's memory. Row: costly-kth-1e7.
  index_t most_bytes_on_trial = 56 << 20;
  int parts_of_memory = 64;

  /// The items of a larger source that are timed instead, which are enough to fill a GPU.
  index_t probed_items = 1 << 20;

  /// An item that takes a GPU thread so many cycles is slow. One load takes up to 1000, and more
  /// once the items fill the GPU. Rows: costly-find-cheap-1e5, costly-find-cheap-1e7.
  std::uint32_t least_cycles = 2500;
  std::uint32_t least_cycles_of_many = 6000;
  index_t least_of_many_items = 1 << 19;

  /// The same for a CPU thread. Row: costly-find-cheap-1e5 on a CPU.
  std::uint32_t least_nanoseconds = 25;

  /// A function is costly if one timed item in so many is slow. Storing a cheap function loses far
  /// less than not storing a costly one. Row: costly-argmin-uneven-1e5.
  int timings_per_slow_one = 3;

  /// A function that was cheap is timed again after so many calls. Row: costly-find-cheap-1e7.
  int calls_between_timings = 64;
};

}  // namespace winnow::detail
