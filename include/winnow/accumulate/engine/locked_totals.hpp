// Totals that all threads of a CPU share. An atomic there waits out each cache miss, so a thread
// collects its values by range of slots instead, and adds a full batch under that range's lock.
#pragma once

#include <winnow/backend/active_lanes.hpp>
#include <winnow/core/outputs.hpp>

namespace winnow::detail {

inline constexpr int locked_ranges = 128;

struct alignas(64) RangeLock {
  int taken;
};

template <class Rule>
class LockedTotals {
  using Partial = typename Rule::Partial;
  static constexpr int batch_size = 63;

 public:
  struct Batches {
    int sizes[locked_ranges];
    struct {
      index_t slot;
      Partial value;
    } held[locked_ranges][batch_size];
  };

  LockedTotals() = default;

  /// `locks` is null for a thread that is alone, which needs no batches either.
  KOKKOS_FORCEINLINE_FUNCTION LockedTotals(const Slots<typename Rule::Total>& totals,
                                           RangeLock* locks, Batches* batches)
      : totals_(totals),
        locks_(locks),
        batches_(batches),
        shift_(bit_width(totals.size / locked_ranges)) {
    for (int range = 0; locks != nullptr && range < locked_ranges; ++range)
      batches->sizes[range] = 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(index_t slot, const Partial& value) const {
    if (locks_ == nullptr) return Rule::add_to(totals_[slot], value);
    const auto range = static_cast<int>(slot >> shift_);
    const int size = batches_->sizes[range]++;
    batches_->held[range][size] = {slot, value};
    if (size + 1 == batch_size) flush(*this, range);
  }

  /// Threads should start at different ranges.
  KOKKOS_FUNCTION void close(int first_range) const {
    for (int done = 0; locks_ != nullptr && done < locked_ranges; ++done)
      flush(*this, (first_range + done) % locked_ranges);
  }

 private:
  /// Takes a copy, so that the caller's fields can stay in registers.
  KOKKOS_FUNCTION static void flush(const LockedTotals self, int range) {
    const int size = self.batches_->sizes[range];
    if (size == 0) return;
    const auto* held = self.batches_->held[range];
    while (take_word(&self.locks_[range].taken, 1) != 0) yield_thread();
    acquire_taken();
    for (int at = 0; at < size; ++at) Rule::add_to(self.totals_[held[at].slot], held[at].value);
    release_word(&self.locks_[range].taken, 0);
    self.batches_->sizes[range] = 0;
  }

  Slots<typename Rule::Total> totals_;
  RangeLock* locks_ = nullptr;
  Batches* batches_ = nullptr;
  int shift_ = 0;
};

}  // namespace winnow::detail
