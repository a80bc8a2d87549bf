// Totals that all threads of a CPU share. An atomic there waits out each cache miss, so they are
// cut into stripes that one thread at a time adds to. Blocks of slots go to the stripes by a hash,
// which spreads a cluster of busy slots over them all.
#pragma once

#include <winnow/detail/accumulate/plan.hpp>
#include <winnow/detail/accumulate/rules.hpp>
#include <winnow/detail/backend/locks.hpp>
#include <winnow/detail/primitives/overflows.hpp>

namespace winnow::detail {

struct alignas(64) StripeLock {
  int taken;
};

template <class Rule>
class Stripes {
  using Total = typename Rule::Total;

 public:
  Stripes() = default;

  /// `locks` are `stripes_for(threads)` free ones.
  Stripes(const StridedArray<Total>& totals, int threads, StripeLock* locks,
          Overflows overflows = {})
      : totals_(totals), overflows_(overflows), locks_(locks), count_(stripes_for(threads)) {
    constexpr index_t least = tuned::least_block_bytes / sizeof(Total);
    constexpr index_t most = tuned::most_block_bytes / sizeof(Total);
    block_bits_ =
        bit_width(clamp(totals.size / tuned::blocks_per_stripe / count_, least, most)) - 1;
  }

  KOKKOS_FORCEINLINE_FUNCTION int count() const { return count_; }
  KOKKOS_FORCEINLINE_FUNCTION int block_size() const { return 1 << block_bits_; }

  KOKKOS_FORCEINLINE_FUNCTION int stripe_of(Slot slot) const {
    const std::uint32_t hash = (slot >> block_bits_) * golden_word;
    return static_cast<int>(std::uint64_t{hash} * static_cast<unsigned>(count_) >> word_bits);
  }

  /// For a thread that owns the stripe, or holds its lock.
  KOKKOS_FORCEINLINE_FUNCTION void add(index_t slot, const typename Rule::Partial& value) const {
    if constexpr (checks_totals<Rule>)
      overflows_.check_count(totals_[slot], static_cast<Total>(value));
    Rule::add_to(totals_[slot], value);
  }
  KOKKOS_FORCEINLINE_FUNCTION void will_add(index_t slot) const { will_write(&totals_[slot]); }

  KOKKOS_FORCEINLINE_FUNCTION void lock(int stripe) const { take_lock(&locks_[stripe].taken); }
  KOKKOS_FORCEINLINE_FUNCTION void unlock(int stripe) const {
    release_word(&locks_[stripe].taken, 0);
  }

  /// Takes a copy, so that the caller's fields can stay in registers.
  WINNOW_DO_NOT_INLINE KOKKOS_FUNCTION static void add_locked(const Stripes self, index_t slot,
                                                              const typename Rule::Partial value) {
    const int stripe = self.stripe_of(static_cast<Slot>(slot));
    self.lock(stripe);
    self.add(slot, value);
    self.unlock(stripe);
  }

 private:
  StridedArray<Total> totals_;
  Overflows overflows_;
  StripeLock* locks_ = nullptr;
  int count_ = 0;
  int block_bits_ = 0;
};

}  // namespace winnow::detail
