// A CPU thread's way from a value to its total: its own copy of the first slots, which is its
// window, and its outbox for all others.
#pragma once

#include <winnow/detail/accumulate/cpu/outbox.hpp>

namespace winnow::detail {

template <class AccumulationRule>
class ThreadFunnel {
 public:
  using Rule = AccumulationRule;
  using Partial = typename Rule::Partial;
  static constexpr bool is_serial = true;

  KOKKOS_FORCEINLINE_FUNCTION ThreadFunnel(const ThreadPlan& plan, Partial* cells,
                                           const Outboxes<Rule>& outboxes, int thread)
      : plan_(plan), cells_(cells), stripes_(outboxes.stripes), outbox_(outboxes.of(thread)) {}

  KOKKOS_FORCEINLINE_FUNCTION void clear() const {
    for (int cell = 0; cell < plan_.window * plan_.copies; ++cell) cells_[cell] = Rule::identity();
    if (!plan_.all_near) outbox_.clear();
  }

  /// Does nothing unless `is_valid`.
  KOKKOS_FORCEINLINE_FUNCTION void add(bool is_valid, Slot slot, const Partial& value) {
    if (!is_valid) return;
    if (plan_.all_near) {
      add_to_cell(slot * plan_.copies + copy_, slot, value);
      copy_ = (copy_ + 1) & (plan_.copies - 1);
    } else if (slot < static_cast<Slot>(plan_.window)) {
      add_to_cell(slot, slot, value);
    } else {
      outbox_.add(slot, value);
    }
  }

  /// Leaves nothing but what the outbox has listed.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void close(const Team& team) const {
    if (!plan_.all_near) outbox_.empty_cache();
    // Threads start at different blocks, so that they do not queue for the same ones.
    const index_t blocks = ceil_div(plan_.window, stripes_.block_size());
    for (index_t done = 0; done < blocks; ++done) {
      const index_t block = (blocks * team.index() / team.count() + done) % blocks;
      pass_on(static_cast<int>(block) * stripes_.block_size());
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void add_to_cell(Slot cell, Slot slot, const Partial& value) const {
    const Partial sum = Rule::combine(cells_[cell], value);
    cells_[cell] = sum;
    if (Rule::can_grow(sum)) [[likely]]
      return;
    Stripes<Rule>::add_locked(stripes_, slot, sum);
    cells_[cell] = Rule::identity();
  }

  KOKKOS_FORCEINLINE_FUNCTION void pass_on(int first) const {
    const int last = min(first + stripes_.block_size(), plan_.window);
    const int stripe = stripes_.stripe_of(first);
    stripes_.lock(stripe);
    for (int slot = first; slot < last; ++slot) {
      for (int copy = 0; copy < plan_.copies; ++copy) {
        const Partial& cell = cells_[slot * plan_.copies + copy];
        if (!Rule::is_identity(cell)) stripes_.add(slot, cell);
      }
    }
    stripes_.unlock(stripe);
  }

  const ThreadPlan plan_;
  Partial* cells_;
  const Stripes<Rule> stripes_;
  const Outbox<Rule> outbox_;
  Slot copy_ = 0;
};

}  // namespace winnow::detail
