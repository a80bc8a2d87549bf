// Launches for real work: a GPU thread for each turn, or parts that CPU threads claim. They time
// some turns as they go.
#pragma once

#include <winnow/detail/memory/scratch.hpp>
#include <winnow/detail/source/costs.hpp>

#include <chrono>

namespace winnow::detail {

/// The turns of a launch. An earlier kernel may have counted them.
struct TurnCount {
  index_t most;
  const index_t* counted = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION index_t count() const { return counted == nullptr ? most : *counted; }
};

/// Notes the paces of evenly spaced turns.
struct Stopwatch {
  Timings* timings;
  std::uint32_t least_slow;

  KOKKOS_FORCEINLINE_FUNCTION void note(index_t turn, index_t turns, index_t time) const {
    const int bits = highest_bit(max(turns - 1, Timings::count - 1)) + 1 - tuned::timed_turn_bits;
    if (timings == nullptr || turn >> bits << bits != turn) return;
    auto at = static_cast<int>(turn >> bits);
    store_relaxed(timings->paces + at, time < least_slow ? Pace::quick : Pace::slow);
    if (at != (turns - 1) >> bits) return;
    while (++at < Timings::count) store_relaxed(timings->paces + at, Pace::untimed);
  }
};

template <class Body>
struct TimedTurn {
  Body body;
  TurnCount turns;
  Stopwatch stopwatch;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(index_t turn) const {
    const index_t count = turns.count();
    if (turn >= count) return;
    const std::uint32_t start = cycles_now();
    body(turn);
    stopwatch.note(turn, count, cycles_now() - start);
  }
};

template <class Body>
struct TimedParts {
  Body body;
  TurnCount turns;
  Stopwatch stopwatch;
  index_t threads;
  index_t* taken;

  void operator()(index_t /*thread*/) const {
    using Clock = std::chrono::steady_clock;
    const index_t count = turns.count();
    const index_t parts =
        min(threads * tuned::parts_per_cpu_thread, ceil_div(count, tuned::least_items_per_part));
    for (index_t part = 0; (part = Kokkos::atomic_fetch_add(taken, index_t{1})) < parts;) {
      const Range own = share_of(count, part, parts);
      const auto start = Clock::now();
      for (index_t turn = own.first; turn < own.last; ++turn) body(turn);
      const std::chrono::nanoseconds time = Clock::now() - start;
      stopwatch.note(part, parts, time.count() / (own.last - own.first));
    }
  }
};

/// Enqueues `body(turn)` for each turn.
template <class Exec, class Body>
void launch_timed(const Exec& exec, const char* label, TurnCount turns, Timings* timings,
                  const Body& body) {
  const CostTuning tuning = current_tuning(device_info(exec)).costs;
  if constexpr (is_cpu<Exec>) {
    const PartCounter<Exec> taken(exec);
    const index_t threads =
        min<index_t>(exec.concurrency(), ceil_div(turns.most, tuned::least_items_per_part));
    launch_range(
        exec, label, threads,
        TimedParts<Body>{body, turns, {timings, tuning.least_nanoseconds}, threads, taken.data()});
  } else {
    [[maybe_unused]] const std::uint32_t least_slow =
        turns.most < tuning.least_of_many_items ? tuning.least_cycles : tuning.least_cycles_of_many;
    launch_range(exec, label, turns.most, TimedTurn<Body>{body, turns, {timings, least_slow}});
  }
}

}  // namespace winnow::detail
