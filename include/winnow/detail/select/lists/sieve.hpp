// The k best of a list, found by one group in one read. Items that pass a bound are appended to a
// buffer. Whenever that is full it is cut back to about k, which tightens the bound.
//
// All threads of the group call each function together.
#pragma once

#include <winnow/detail/base/ordering.hpp>
#include <winnow/detail/primitives/bisect.hpp>
#include <winnow/detail/primitives/candidate.hpp>
#include <winnow/detail/primitives/spread_sort.hpp>
#include <winnow/detail/select/lists/chunk.hpp>

#include <cmath>

namespace winnow::detail {

template <AnyGroup Group, class Order>
class Sieve {
  using T = typename Order::Value;
  using Key = typename Order::Key;
  using Entry = ListEntry<Key>;
  static constexpr int threads = Group::size;

 public:
  Sieve() = default;

  /// The buffer must have room for 2 k entries, and for 64. With `after`, only the items that it
  /// beats count. The list has at least k that do.
  KOKKOS_FORCEINLINE_FUNCTION Sieve(const Group& group, Entry* buffer, int room, int k,
                                    const Entry* after = nullptr)
      : group_(&group),
        after_(after),
        entries_(buffer),
        capacity_(k > room / 4 ? room : min(tuned::filled_entries(k, threads), room)),
        k_(k) {}

  /// Takes the first bound from items spread over the list. Otherwise, if the items keep getting
  /// better, every one would pass. Call it before any offer.
  template <class List>
  KOKKOS_FORCEINLINE_FUNCTION void sample(const List& list, int room) {
    static_assert(Group::is_serial);
    if (after_ != nullptr || list.size() < index_t{tuned::least_sampled_per_winner} * k_) return;
    const double balanced = std::sqrt(static_cast<double>(list.size() * k_)) / 2;
    const auto count = static_cast<int>(min(balanced, room));
    bound_by(list, 0, list.size() / count, count);
  }

  /// The same for a team whose k is too large for a preview. Sampling costs it more, so it takes
  /// the list's last items, and only if those are better than the first.
  template <class List>
  KOKKOS_FORCEINLINE_FUNCTION void sample_end(const List& list) {
    if (after_ != nullptr || k_ <= tuned::most_shortlisted ||
        list.size() < index_t{tuned::least_buffers_to_sample_end} * max(capacity_, threads))
      return;
    const int own = group_->rank();
    const bool improves = Order::key(list(list.size() - 1 - own)) < Order::key(list(own));
    if (4 * group_->sum(improves ? 1 : 0) > 3 * threads)
      bound_by(list, list.size() - capacity_, 1, capacity_);
  }

  /// Offers the chunk that starts at item `first` of `length`, in the order of the list. Returns
  /// whether to go on. `load(left, chunk)` fills this thread's part, where `left` items exist.
  template <int Count, class Load>
  KOKKOS_FORCEINLINE_FUNCTION bool offer(std::uint32_t first, std::uint32_t length,
                                         const Load& load) {
    constexpr std::uint32_t span = Count * threads;
    const std::uint32_t last = first + (span - 1);
    for (std::uint32_t pending = ~0U;;) {
      const int before = size_;
      const bool taken =
          take<Count>(first, static_cast<int>(min(length - first, span)), pending, load);
      const bool unbeatable = bound_.key == Order::best_key && bound_.index <= last;
      const bool ends = taken && (last + 1 >= length || unbeatable);
      // A chunk that does not fit is loaded again, so make room if the next one is like this one.
      const bool crowded = !taken || (size_ > kept() && size_ - before > capacity_ - size_);
      const bool cuts = ends ? size_ > most_sorted() : crowded;
      if (cuts || ends) make_keys();
      if (cuts) cut(ends ? min(kept(), most_sorted()) : kept(), last);
      if (taken) return !ends;
    }
  }

  /// The k best in order, once `offer` has returned false.
  KOKKOS_FORCEINLINE_FUNCTION const Entry* winners() const {
    if (sort_by_spreading(*group_, entries_, size_, capacity_)) return entries_;
    return sort_by_merging(*group_, entries_, size_);
  }

 private:
  /// Takes the bound from `count` items, which are at least 2 k and fit the empty buffer.
  template <class List>
  KOKKOS_FORCEINLINE_FUNCTION void bound_by(const List& list, index_t first, index_t stride,
                                            int count) {
    size_ = count;
    for_each_strided(*group_, count,
                     [&](int at) { entries_[at].key = Order::key(list(first + at * stride)); });
    bound_.key = bisect_keys(kept()).bound;
    size_ = 0;
  }

  /// The most entries that a cut leaves.
  KOKKOS_FORCEINLINE_FUNCTION int kept() const {
    return min(k_ + tuned::slack_of_cut<Group::is_serial>(k_), capacity_ / 2);
  }

  /// The most entries that go to the final sort. Spreading needs spare room in the buffer. For
  /// merging, k is rounded up to whole runs, which take lanes no longer than partial ones.
  KOKKOS_FORCEINLINE_FUNCTION int most_sorted() const {
    if (k_ >= least_spread<Group>) return min(k_ + tuned::slack_of_last_cut(k_), capacity_ / 2);
    const int cheap = Group::is_serial ? max(kept(), tuned::counted_run / 2)
                                       : (k_ + tuned::counted_run - 1) & -tuned::counted_run;
    return min(cheap, capacity_ / 2);
  }

  template <int Count, class Test>
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t bits_of(const Chunk<T, Count>& chunk,
                                                           const Test& test) {
    if (Group::is_serial && chunk.rounds == Count) return gather_bits<Count, T>(test);
    std::uint32_t bits = 0;
    chunk.template for_rounds<Group>([&](int j) {
      if (test(j)) bits |= 1U << j;
    });
    return bits;
  }

  template <int Count>
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t up_to(const Chunk<T, Count>& chunk, Key key) {
    if (key == Order::worst_key) return ~0U;
    const T limit = Order::value(key);
    return bits_of(chunk, [&](int j) { return no_worse<Order>(chunk.items[j], limit); });
  }

  /// The bits of this thread's items among the first `count` of a chunk.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t among_first(std::uint32_t count) const {
    return low_bits(static_cast<int>((count + threads - 1 - group_->rank()) / threads));
  }

  /// The items that are no worse than the bound. Ties with it pass only up to its index.
  template <int Count>
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t passing(const Chunk<T, Count>& chunk,
                                                    std::uint32_t first) const {
    const bool all_ties = bound_.index >= first + (Count * threads - 1);
    std::uint32_t bits = 0;
    if (all_ties || bound_.key != Order::best_key)
      bits = up_to(chunk, bound_.key - (all_ties ? 0 : 1));
    if (all_ties || bound_.index < first) return bits;
    return bits | (up_to(chunk, bound_.key) & among_first(bound_.index - first + 1));
  }

  /// Compares keys, since `passing` lets too many through where subnormal numbers count as zero.
  template <int Count>
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t beaten_by(const Entry& entry,
                                                      const Chunk<T, Count>& chunk,
                                                      std::uint32_t first) const {
    return bits_of(chunk, [&, own = first + group_->rank()](int j) {
      return entry.beats({own + j * threads, Order::key(chunk.items[j])});
    });
  }

  /// Appends the `pending` items of a chunk that pass. If some do not fit, it leaves those pending
  /// and returns false.
  template <int Count, class Load>
  KOKKOS_FORCEINLINE_FUNCTION bool take(std::uint32_t first, int left, std::uint32_t& pending,
                                        const Load& load) {
    Chunk<T, Count> chunk;
    chunk.rounds = static_cast<int>(static_cast<unsigned>(left + threads - 1) / threads);
    load(left, chunk);
    pending &= among_first(left) & passing(chunk, first);
    if (after_ != nullptr && pending != 0) pending &= beaten_by(*after_, chunk, first);
    const int offered = group_->sum(popcount(pending));
    if (offered == 0) return true;
    if constexpr (!Group::is_serial) {
      if (offered > 2 * kept()) preview(chunk, first, pending);
    }
    const Prefix<int> slots = group_->scan(popcount(pending));
    const int room = capacity_ - size_;
    // If all items pass, threads take turns at the slots too, or they would all meet in one bank.
    const bool take_turns = !Group::is_serial && slots.total == left;
    std::uint32_t fitting = slots.before + popcount(pending) <= room ? pending : 0;
    if (take_turns) fitting = pending & among_first(min(room, left));
    append(chunk, first + group_->rank(), fitting,
           size_ + (take_turns ? group_->rank() : slots.before), take_turns ? threads : 1);
    pending ^= fitting;
    const bool all_fit = slots.total <= room;
    size_ += all_fit ? slots.total : group_->sum(popcount(fitting));
    return all_fit;
  }

  /// Tightens the bound before a crowd of items is stored. Each thread splits its items into a few
  /// classes and offers the best of each. The k-th best of those is hardly worse than the k-th best
  /// item.
  template <int Count>
  KOKKOS_FORCEINLINE_FUNCTION void preview(const Chunk<T, Count>& chunk, std::uint32_t first,
                                           std::uint32_t& pending) {
    constexpr int classes = min(Count, tuned::preview_classes);
    if (k_ > classes * threads / 2) return;
    Chunk<T, classes> bests;
    bests.rounds = min(chunk.rounds, classes);
    WINNOW_UNROLL
    for (T& best : bests.items) best = Order::value(Order::worst_number_key);
    chunk.template for_rounds<Group>([&](int j) {
      T& best = bests.items[j % classes];
      if ((pending & (1U << j)) != 0 && no_worse<Order>(chunk.items[j], best))
        best = chunk.items[j];
    });
    Key keys[classes]{};
    bests.template for_rounds<Group>([&](int j) { keys[j] = Order::key(bests.items[j]); });
    int count = 0;
    bests.template for_rounds<Group>([&](int) { count += threads; });
    const auto own_keys = [&](const auto& use) {
      bests.template for_rounds<Group>([&](int j) { use(keys[j]); });
    };
    const Key bound = bisect<Key>(*group_, own_keys, count, k_, kept()).bound;
    // A class with no number in it looks like one with the worst number.
    if (bound >= min(Order::worst_number_key, bound_.key)) return;
    bound_ = {first + (Count * threads - 1), bound};
    pending &= up_to(chunk, bound);
  }

  /// Stores the bits of the items, and leaves it to `make_keys` to turn them into keys. Most lanes
  /// are idle during an append, while `make_keys` keeps all of them busy.
  template <int Count>
  KOKKOS_FORCEINLINE_FUNCTION void append(const Chunk<T, Count>& chunk, std::uint32_t first,
                                          std::uint32_t pending, int slot, int step) const {
    Entry* to = entries_ + slot;
    const auto add = [&](int j) {
      // As one store, this would tie up a second register beside each item of the chunk.
      store_relaxed<std::uint32_t>(&to->index, first + j * threads);
      store_relaxed(&to->key, to_bits(chunk.items[j]));
      to += step;
    };
    if constexpr (Group::is_serial) {
      for (; pending != 0; pending &= pending - 1) add(lowest_bit(pending));
    } else {
      chunk.template for_rounds<Group>([&](int j) {
        if ((pending & (1U << j)) != 0) add(j);
      });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void make_keys() {
    group_->barrier();
    Entry* fresh = entries_ + keyed_;
    for_each_strided(*group_, size_ - keyed_,
                     [&](int at) { fresh[at].key = Order::key(from_bits<T>(fresh[at].key)); });
    group_->barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION Bisection<Key> bisect_keys(int most) const {
    const auto own_keys = [&](const auto& use) {
      WINNOW_UNROLL_TWICE
      for (int at = group_->rank(); at < size_; at += threads) use(entries_[at].key);
    };
    return bisect<Key>(*group_, own_keys, size_, k_, most);
  }

  /// Keeps from k to `most` of the best entries. None has an index above `last_index`.
  KOKKOS_FORCEINLINE_FUNCTION void cut(int most, std::uint32_t last_index) {
    const Bisection<Key> keys = bisect_keys(most);
    Entry worst{last_index, keys.bound};
    if (keys.up_to > most) {
      const auto own_ties = [&](const auto& use) {
        for_each_strided(*group_, size_, [&](int at) {
          if (entries_[at].key == keys.bound) use(entries_[at].index);
        });
      };
      worst.index = bisect<std::uint32_t>(*group_, own_ties, keys.up_to - keys.below,
                                          k_ - keys.below, most - keys.below)
                        .bound;
    }
    keep_up_to(worst);
    if (worst.beats(bound_)) bound_ = worst;
  }

  KOKKOS_FORCEINLINE_FUNCTION void keep_up_to(const Entry& worst) {
    constexpr int at_once = Group::is_serial ? 1 : tuned::moved_at_once;
    int kept = 0;
    WINNOW_DO_NOT_UNROLL
    for (int done = 0; done < size_; done += at_once * threads) {
      Entry own[at_once]{};
      std::uint32_t stays = 0;
      WINNOW_UNROLL
      for (int j = 0; j < at_once; ++j) {
        const int at = done + j * threads + group_->rank();
        if (at < size_) own[j] = entries_[at];
        stays |= at < size_ && !worst.beats(own[j]) ? 1U << j : 0;
      }
      const Prefix<int> slots =
          group_->scan(at_once == 1 ? static_cast<int>(stays) : popcount(stays));
      group_->barrier();
      Entry* to = entries_ + kept + slots.before;
      WINNOW_UNROLL
      for (int j = 0; j < at_once; ++j) {
        // A lone thread overwrites a loser, rather than branch on it.
        if (Group::is_serial || (stays & (1U << j)) != 0) *to++ = own[j];
      }
      kept += slots.total;
    }
    group_->barrier();
    keyed_ = size_ = kept;
  }

  const Group* group_ = nullptr;
  const Entry* after_ = nullptr;
  Entry* entries_ = nullptr;
  int capacity_ = 0;
  int k_ = 0;
  int size_ = 0;
  int keyed_ = 0;  ///< the entries from here on hold items, not yet keys
  Entry bound_{highest<std::uint32_t>, Order::worst_key};  ///< no winner is worse than this
};

}  // namespace winnow::detail
