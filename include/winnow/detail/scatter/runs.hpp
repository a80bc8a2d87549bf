// Sums the runs of sorted items, with no atomics in a GPU team's memory. Each lane stores the adds
// of one item there. Then each reads the same add of several consecutive items, and sums while
// their slot repeats.
#pragma once

#include <winnow/detail/scatter/plain_totals.hpp>
#include <winnow/detail/scatter/plan.hpp>

namespace winnow::detail {

/// One thread's part. It has a row for each of an item's first adds.
template <class Totals>
class Runs {
  using Rule = typename Totals::Rule;
  using Partial = typename Rule::Partial;
  using Value = typename Totals::Value;
  static constexpr int rows_at_once = tuned::run_length;

 public:
  Runs() = default;
  /// `sure_rows` is a constant that is not above `rows`.
  KOKKOS_FORCEINLINE_FUNCTION Runs(std::byte* memory, unsigned rows, unsigned sure_rows, int thread)
      : values_(reinterpret_cast<Value*>(memory) + thread),
        slots_(reinterpret_cast<Slot*>(reinterpret_cast<Value*>(memory) + rows * run_row) + thread),
        rows_(rows),
        sure_rows_(sure_rows) {}

  KOKKOS_FORCEINLINE_FUNCTION bool has_row(unsigned add) const {
    return add < sure_rows_ || add < rows_;
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(unsigned add, Slot slot, Value value) const {
    slots_[add * run_row] = slot;
    values_[add * run_row] = value;
  }

  /// All lanes of a warp call this together, each after an item that made `adds`. Returns how many
  /// first adds this lane found to continue a run.
  template <AnyWarp Warp>
  KOKKOS_FORCEINLINE_FUNCTION int send(const Totals& totals, unsigned adds) const {
    const unsigned own_rows = min(adds, rows_);
    const unsigned rows = ~Warp::least(~own_rows);
    WINNOW_DO_NOT_UNROLL
    for (unsigned row = own_rows; row < rows; ++row) slots_[row * run_row] = no_slot;
    Warp::barrier();
    int repeats = 0;
    WINNOW_DO_NOT_UNROLL
    for (unsigned first = 0; first < rows; first += rows_at_once) {
      const unsigned row = first + Warp::lane() % rows_at_once;
      const int at = static_cast<int>(row) * run_row - Warp::lane() % rows_at_once;
      Run run;
      if (row < rows) {
        const int continued = sum_runs(totals, at, run);
        if (row == 0) repeats = continued;
      }
      join_last_runs<Warp>(run);
      if (run.slot != no_slot) totals.add(run.slot, run.sum);
    }
    Warp::barrier();
    return repeats;
  }

 private:
  struct Run {
    Slot slot = no_slot;
    Partial sum = Rule::identity();
  };

  /// Sends all runs of the items from `at` on but the last, which stays in `run`.
  KOKKOS_FORCEINLINE_FUNCTION int sum_runs(const Totals& totals, int at, Run& run) const {
    int continued = 0;
    constexpr int at_once = is_plain<Totals> ? tuned::run_length : 1;
    WINNOW_DO_NOT_UNROLL
    for (int done = 0; done < tuned::run_length; done += at_once) {
      Slot slots[at_once];
      Value values[at_once];
      WINNOW_UNROLL
      for (int j = 0; j < at_once; ++j) {
        slots[j] = slots_[at + done + j];
        values[j] = values_[at + done + j];
      }
      WINNOW_UNROLL
      for (int j = 0; j < at_once; ++j) {
        if (!is_plain<Totals> && slots[j] == no_slot) continue;
        const Partial partial = totals.prepare(slots[j], values[j]);
        const bool continues =
            slots[j] == run.slot && Rule::can_grow(run.sum) && Rule::can_grow(partial);
        if (!continues && run.slot != no_slot) totals.add(run.slot, run.sum);
        run = {slots[j], continues ? Rule::combine(run.sum, partial) : partial};
        continued += continues ? 1 : 0;
      }
    }
    return continued;
  }

  /// Lanes that read the same row pass their last runs on to an earlier one with the same slot.
  template <AnyWarp Warp>
  KOKKOS_FORCEINLINE_FUNCTION static void join_last_runs(Run& run) {
    WINNOW_UNROLL
    for (int distance = rows_at_once; distance < Warp::lanes; distance *= 2) {
      const Slot offered = Rule::can_grow(run.sum) ? run.slot : no_slot;
      const bool joins =
          Warp::shuffle(offered, Warp::lane() ^ distance) == offered && offered != no_slot;
      const Partial later = Warp::from_lane(run.sum, Warp::lane() ^ distance);
      if (joins && (Warp::lane() & distance) == 0) run.sum = Rule::combine(run.sum, later);
      if (joins && (Warp::lane() & distance) != 0) run.slot = no_slot;
    }
  }

  Value* values_ = nullptr;
  Slot* slots_ = nullptr;
  unsigned rows_ = 0;
  unsigned sure_rows_ = 0;
};

}  // namespace winnow::detail
