// Totals that all threads of a CPU share. An atomic there waits out each cache miss, so a thread
// collects its values by stripe of slots instead, and adds a full batch under that stripe's lock.
// Stripes take turns at blocks of slots, so that a cluster of busy slots does not share one lock.
#pragma once

#include <winnow/backend/active_lanes.hpp>
#include <winnow/core/outputs.hpp>

namespace winnow::detail {

inline constexpr int locked_stripes = 128;

struct alignas(64) StripeLock {
  int taken;
};

template <class Rule>
class LockedTotals {
  using Partial = typename Rule::Partial;
  static constexpr int block_bytes = 32
                                     << 10;  // smaller ones cost a batch more walks of page tables
  static constexpr int block_bits = bit_width(block_bytes / sizeof(typename Rule::Total)) - 1;
  static constexpr int batch_size = 63;

 public:
  struct Batches {
    int sizes[locked_stripes];
    struct {
      index_t slot;
      Partial value;
    } held[locked_stripes][batch_size];
  };

  LockedTotals() = default;

  /// `locks` is null for a thread that is alone, which needs no batches either.
  KOKKOS_FORCEINLINE_FUNCTION LockedTotals(const Slots<typename Rule::Total>& totals,
                                           StripeLock* locks, Batches* batches)
      : totals_(totals), locks_(locks), batches_(batches) {
    for (int stripe = 0; locks != nullptr && stripe < locked_stripes; ++stripe)
      batches->sizes[stripe] = 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(index_t slot, const Partial& value) const {
    if (locks_ == nullptr) return Rule::add_to(totals_[slot], value);
    const auto stripe = static_cast<int>(slot >> block_bits) & (locked_stripes - 1);
    const int size = batches_->sizes[stripe]++;
    batches_->held[stripe][size] = {slot, value};
    if (size + 1 == batch_size) flush(*this, stripe);
  }

  /// Threads should start at different stripes.
  KOKKOS_FUNCTION void close(int first_stripe) const {
    for (int done = 0; locks_ != nullptr && done < locked_stripes; ++done)
      flush(*this, (first_stripe + done) % locked_stripes);
  }

 private:
  /// Takes a copy, so that the caller's fields can stay in registers.
  KOKKOS_FUNCTION static void flush(const LockedTotals self, int stripe) {
    const int size = self.batches_->sizes[stripe];
    if (size == 0) return;
    const auto* held = self.batches_->held[stripe];
    for (int at = 0; at < size; ++at) will_write(&self.totals_[held[at].slot]);
    take_lock(&self.locks_[stripe].taken);
    for (int at = 0; at < size; ++at) Rule::add_to(self.totals_[held[at].slot], held[at].value);
    release_word(&self.locks_[stripe].taken, 0);
    self.batches_->sizes[stripe] = 0;
  }

  Slots<typename Rule::Total> totals_;
  StripeLock* locks_ = nullptr;
  Batches* batches_ = nullptr;
};

}  // namespace winnow::detail
