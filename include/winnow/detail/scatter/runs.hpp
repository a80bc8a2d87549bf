// The runs of one GPU thread: for each of an item's first adds, the sum of consecutive items for
// one slot. They lie in the team's memory, since registers would need the body's loops to be
// unrolled.
#pragma once

#include <winnow/detail/scatter/private_bins.hpp>
#include <winnow/detail/tuning/scatter.hpp>

namespace winnow::detail {

template <class Totals>
class Runs {
  using Rule = typename Totals::Rule;
  using Partial = typename Rule::Partial;
  static constexpr int threads = tuned::scatter_team.size;

 public:
  KOKKOS_FORCEINLINE_FUNCTION Runs(std::byte* memory, int count, unsigned thread)
      : sums_(reinterpret_cast<Partial*>(memory) + thread),
        slots_(reinterpret_cast<Slot*>(reinterpret_cast<Partial*>(memory) + count * threads) +
               thread),
        count_(count) {}

  KOKKOS_FORCEINLINE_FUNCTION void clear() const {
    for (int run = 0; run < count_; ++run) {
      slots_[run * threads] = no_slot;
      sums_[run * threads] = Rule::identity();
    }
  }

  /// True if nothing is left to send. Otherwise `slot` and `value` are what is.
  KOKKOS_FORCEINLINE_FUNCTION bool add(unsigned run, Slot& slot, Partial& value) const {
    if (run >= static_cast<unsigned>(count_)) return false;
    const Slot held = slots_[run * threads];
    const Partial sum = sums_[run * threads];
    if (held == slot && Rule::can_grow(sum)) {
      sums_[run * threads] = Rule::combine(sum, value);
      return true;
    }
    slots_[run * threads] = slot;
    sums_[run * threads] = value;
    slot = held;
    value = sum;
    return held == no_slot;
  }

  /// All lanes of a warp call this together.
  KOKKOS_FORCEINLINE_FUNCTION void empty(const Totals& totals) const {
    WINNOW_DO_NOT_UNROLL
    for (int run = 0; run < count_; ++run) {
      const Slot slot = slots_[run * threads];
      if (!OwnWarp::any_active(slot != no_slot)) continue;
      slots_[run * threads] = no_slot;
      merge_and_send(totals, slot != no_slot, slot, sums_[run * threads]);
    }
  }

 private:
  Partial* sums_;
  Slot* slots_;
  int count_;
};

}  // namespace winnow::detail
