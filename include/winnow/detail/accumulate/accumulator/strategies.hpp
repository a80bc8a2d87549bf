// How an Accumulator's values reach its copies, on a GPU and on a CPU.
#pragma once

#include <winnow/detail/accumulate/accumulator/copies.hpp>
#include <winnow/detail/accumulate/accumulator/spare_copy.hpp>
#include <winnow/detail/accumulate/accumulator/thread_numbers.hpp>
#include <winnow/detail/backend/active_lanes.hpp>

namespace winnow::detail {

/// Atomics, into a copy that few other warps use. The copies stay in the GPU's cache.
template <class Real, class Op, class Exec>
class ByWarps {
  using Totals = Copies<Real, Op, Exec>;
  using Rule = typename Totals::Rule;

 public:
  ByWarps(const Call<Exec>& call, const Exec& exec, const Target<Real>& target)
      : copies_(call, exec, target,
                plan_for(exec, AccumulatorProblem{Totals::bytes_of_one(target),
                                                  sizeof(typename Rule::Partial)})
                    .copies),
        common_(copies_.slots(), 0) {}

  KOKKOS_FORCEINLINE_FUNCTION const TargetLayout& layout() const { return copies_.layout(); }

  KOKKOS_FORCEINLINE_FUNCTION void add(bool is_valid, index_t place,
                                       typename Rule::Total value) const {
    const auto copy = static_cast<int>(ActiveLanes::warp_id() * golden_word >> 16U);
    const index_t slot = is_valid ? copies_.slot_of(copy & (copies_.count() - 1), place) : 0;
    // Neighbouring lanes may be adding to different accumulators, so the key is an address.
    merge_lanes<Rule>(is_valid, reinterpret_cast<std::uintptr_t>(&copies_.slots()[slot]), value);
    common_.add(is_valid, slot, value);
  }

  void finish(const Exec& exec, const HandOverBadBins& hand_over) const {
    copies_.finish(exec, hand_over);
  }

 private:
  Totals copies_;
  CommonTotals<Rule> common_;
};

template <class Rule>
struct ClearOutbox {
  Outboxes<Rule> outboxes;
  KOKKOS_FUNCTION void operator()(index_t thread) const { outboxes.of(thread).clear(); }
};

template <class Rule>
struct EmptyOutboxCache {
  Outboxes<Rule> outboxes;
  KOKKOS_FUNCTION void operator()(index_t thread) const { outboxes.of(thread).empty_cache(); }
};

/// A copy per thread, or an outbox per thread if those would outgrow the caches. Any further
/// threads share a spare copy, or lock the totals behind the outboxes.
template <class Real, class Op, class Exec>
class ByThreads {
  using Totals = Copies<Real, Op, Exec>;
  using Rule = typename Totals::Rule;
  using Numbers = ThreadNumbers<Exec>;

 public:
  ByThreads(const Call<Exec>& call, const Exec& exec, const Target<Real>& target)
      : ByThreads(
            call, exec, target,
            plan_for(exec, AccumulatorProblem{Totals::bytes_of_one(target),
                                              sizeof(typename Rule::Partial), threads_for(exec)})) {
  }

  KOKKOS_FORCEINLINE_FUNCTION const TargetLayout& layout() const { return copies_.layout(); }

  KOKKOS_FORCEINLINE_FUNCTION void add(bool is_valid, index_t place,
                                       typename Rule::Total value) const {
    if (!is_valid) return;
    typename Rule::Total* own = own_copies_.data()[own_thread_id()].totals;
    if (own != nullptr) [[likely]]
      return Rule::add_to(own[place], value);
    int number = numbers_.known();
    if (number == Numbers::none) [[unlikely]] {
      number = numbers_.take();
      if (has_own_copies_ && number != Numbers::none && copies_.slots().stride == 1)
        own_copies_.data()[own_thread_id()].totals = &copies_.slots()[copies_.slot_of(number, 0)];
    }
    if (has_own_copies_) {
      if (number == Numbers::none) [[unlikely]]
        return spare_.add(place, value);
      Rule::add_to(copies_.slots()[copies_.slot_of(number, place)], value);
    } else if (number != Numbers::none && place < index_t{no_slot}) {
      outboxes_.of(number).add(static_cast<Slot>(place), value);
    } else {
      Stripes<Rule>::add_locked(outboxes_.stripes, place, value);
    }
  }

  void finish(const Exec& exec, const HandOverBadBins& hand_over) const {
    launch_range(exec, "winnow::accumulate::empty_cache", outboxes_.threads,
                 EmptyOutboxCache<Rule>{outboxes_});
    outboxes_.deliver(exec);
    spare_.empty_into(exec, copies_.slots());
    copies_.finish(exec, hand_over);
    numbers_.reset(exec);
    forget_own_copies(exec);
  }

 private:
  struct OwnCopy {
    typename Rule::Total* totals;
  };

  /// Kernels on the default instance may add too.
  static int threads_for(const Exec& exec) { return max(exec.concurrency(), Exec().concurrency()); }

  ByThreads(const Call<Exec>& call, const Exec& exec, const Target<Real>& target,
            const AccumulatorPlan& plan)
      : numbers_(exec, call.label("threads"), threads_for(exec)),
        has_own_copies_(plan.outbox.bytes == 0),
        copies_(call, exec, target, plan.copies),
        own_copies_(
            allocate<decltype(own_copies_)>(exec, call.label("own_totals"), thread_id_count)),
        spare_(call, exec, has_own_copies_ ? target.size() : 0) {
    forget_own_copies(exec);
    if (!has_own_copies_) make_outboxes(call, exec, plan.outbox);
  }

  void forget_own_copies(const Exec& exec) const {
    launch_range(exec, "winnow::accumulate::start", thread_id_count,
                 Fill<OwnCopy>{own_copies_.data(), {}});
  }

  void make_outboxes(const Call<Exec>& call, const Exec& exec, const OutboxPlan& shape) {
    const int threads = numbers_.count();
    const int stripes = stripes_for(threads);
    const index_t stride = shape.bytes;
    memory_ = allocate<decltype(memory_)>(exec, call.label("outboxes"), stride * threads);
    locks_ = allocate<decltype(locks_)>(exec, call.label("locks"), stripes);
    outboxes_ = {{copies_.slots(), threads, locks_.data()}, shape, threads, memory_.data(), stride};
    launch_range(exec, "winnow::accumulate::start", stripes, Fill<StripeLock>{locks_.data(), {}});
    launch_range(exec, "winnow::accumulate::start", threads, ClearOutbox<Rule>{outboxes_});
  }

  Numbers numbers_;
  bool has_own_copies_;
  Totals copies_;
  vector_t<OwnCopy, Exec>
      own_copies_;  ///< by thread id: a shortcut for those whose copy has no gaps
  SpareCopy<Rule, Exec> spare_;
  vector_t<std::byte, Exec> memory_;
  vector_t<StripeLock, Exec> locks_;
  Outboxes<Rule> outboxes_;
};

}  // namespace winnow::detail
