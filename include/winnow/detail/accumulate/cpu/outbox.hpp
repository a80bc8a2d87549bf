// What a CPU thread has for totals that are too many to copy. It gathers the values of its hot
// slots in a cache, and lists all others by stripe. A later kernel has each stripe's owner add its
// lists, so that the totals stay in that core's cache.
#pragma once

#include <winnow/detail/accumulate/cpu/stripes.hpp>

namespace winnow::detail {

template <class Rule>
class Outbox {
  using Partial = typename Rule::Partial;

  /// Has no padding, since each passes from one core to another.
  struct Record {
    std::byte value[sizeof(Partial)];
    Slot slot;

    KOKKOS_FORCEINLINE_FUNCTION Partial partial() const { return detail::bit_cast<Partial>(value); }
    KOKKOS_FORCEINLINE_FUNCTION void set(Slot to, const Partial& partial) {
      memcpy(value, &partial, sizeof(Partial));
      slot = to;
    }
  };

  static constexpr index_t record_bytes = sizeof(Record);

 public:
  KOKKOS_FORCEINLINE_FUNCTION Outbox(const Stripes<Rule>& stripes, OutboxPlan shape,
                                     std::byte* memory)
      : stripes_(stripes),
        shape_(shape),
        sizes_(reinterpret_cast<std::uint32_t*>(memory)),
        cache_(reinterpret_cast<Record*>(sizes_ + stripes.count())),
        lists_(cache_ + (1 << shape.cache_bits)) {}

  KOKKOS_FUNCTION void clear() const {
    for (int stripe = 0; stripe < stripes_.count(); ++stripe) sizes_[stripe] = 0;
    for (Record* cached = cache_; cached != lists_; ++cached) cached->set(no_slot, {});
  }

  /// Now and then a slot that misses the cache takes its place there, so hot slots soon have one.
  /// It does so at once if the slot that it drives out is near, as when bins come nearly sorted.
  KOKKOS_FORCEINLINE_FUNCTION void add(Slot slot, const Partial& value) const {
    Record& cached = cache_[slot * golden_word >> (word_bits - shape_.cache_bits)];
    if (cached.slot == slot && Rule::can_grow(cached.partial()))
      return cached.set(slot, Rule::combine(cached.partial(), value));
    const Slot near = Slot{2} << shape_.cache_bits;
    const bool sweeps = cached.slot - slot + near < 2 * near;
    if (!sweeps && list(slot, value) % tuned::misses_per_cached_slot != 0) [[likely]]
      return;
    evict(cached);
    cached.set(slot, sweeps ? value : Rule::identity());
  }

  KOKKOS_FUNCTION void empty_cache() const {
    for (Record* cached = cache_; cached != lists_; ++cached) evict(*cached);
  }

  /// For a thread that owns the stripe, or holds its lock.
  KOKKOS_FORCEINLINE_FUNCTION void deliver(int stripe) const {
    const Record* records = list_of(stripe);
    const std::uint32_t size = sizes_[stripe];
    for (std::uint32_t at = 0; at < size; ++at) {
      if (at + tuned::records_ahead < size) {
        prefetch(records + at + tuned::records_ahead);
        stripes_.will_add(records[at + tuned::totals_ahead].slot);
      }
      stripes_.add(records[at].slot, records[at].partial());
    }
    if (size != 0) sizes_[stripe] = 0;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Record* list_of(int stripe) const {
    return lists_ + index_t{stripe} * shape_.capacity;
  }

  KOKKOS_FORCEINLINE_FUNCTION void evict(Record& cached) const {
    if (cached.slot != no_slot) list(cached.slot, cached.partial());
    cached.slot = no_slot;
  }

  /// Returns the record's place in its list.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t list(Slot slot, const Partial& value) const {
    constexpr int records_ahead = tuned::listed_bytes_ahead / record_bytes;
    const int stripe = stripes_.stripe_of(slot);
    const std::uint32_t size = sizes_[stripe]++;
    Record* record = list_of(stripe) + size;
    will_write(record + records_ahead);
    record->set(slot, value);
    if (size + 1 == shape_.capacity) [[unlikely]]
      deliver_locked(*this, stripe);
    return size;
  }

  /// Takes a copy, so that the caller's fields can stay in registers.
  WINNOW_DO_NOT_INLINE KOKKOS_FUNCTION static void deliver_locked(const Outbox self, int stripe) {
    self.stripes_.lock(stripe);
    self.deliver(stripe);
    self.stripes_.unlock(stripe);
  }

  const Stripes<Rule> stripes_;
  OutboxPlan shape_;
  std::uint32_t* sizes_;
  Record* cache_;
  Record* lists_;
};

/// The outboxes of all threads.
template <class Rule>
struct Outboxes {
  Stripes<Rule> stripes;
  OutboxPlan shape{};
  int threads = 0;
  std::byte* memory = nullptr;
  index_t stride = 0;

  KOKKOS_FORCEINLINE_FUNCTION Outbox<Rule> of(index_t thread) const {
    return {stripes, shape, memory + thread * stride};
  }

  /// The body of the kernel in which each thread adds all lists of its own stripes.
  KOKKOS_FUNCTION void operator()(index_t owner) const {
    const Outboxes self = *this;
    const Range own = share_of(stripes.count(), owner, threads);
    for (index_t stripe = own.first; stripe < own.last; ++stripe) {
      for (index_t done = 0; done < threads; ++done)
        self.of((owner + done) % threads).deliver(static_cast<int>(stripe));
    }
  }

  template <class Exec>
  void deliver(const Exec& exec) const {
    launch_range(exec, "winnow::accumulate::deliver", threads, *this);
  }
};

}  // namespace winnow::detail
