// AppendQueue: a list that the user's own kernels add to.
#pragma once

#include <winnow/detail/arguments/call.hpp>
#include <winnow/detail/compact/queue_storage.hpp>
#include <winnow/detail/memory/allocate.hpp>
#include <winnow/detail/memory/scratch.hpp>

namespace winnow {

/// Items come in no particular order. Like a View, a copy shares the items of its original.
/// `push` and `reserve` are safe from any kernel and from divergent code. The functions that take
/// `exec` must be ordered after those kernels, as they are on the same instance.
template <class T, class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class AppendQueue {
  static_assert(std::is_trivially_copyable_v<T>,
                "winnow::AppendQueue: items must be trivially copyable");

 public:
  using memory_space = typename MemorySpace::memory_space;
  using Items = Kokkos::View<T*, memory_space>;

  /// A placeholder, to be assigned a queue before any use.
  AppendQueue() = default;

  /// Throws `std::invalid_argument` for a capacity below 0 or above 2^42.
  template <ExecutionSpace Exec>
  AppendQueue(const Exec& exec, const std::string& label, std::int64_t capacity) {
    detail::require_in_range("winnow::AppendQueue", "the capacity", capacity, detail::most_items);
    queue_.plan_shards(exec, capacity);
    const std::int64_t held = std::int64_t{queue_.shard_count} * queue_.shard_capacity;
    items_ = detail::allocate<Items>(exec, label, capacity + held);
    control_ = detail::allocate<decltype(control_)>(exec, "winnow::AppendQueue::counts",
                                                    queue_.shard_count + 1);
    queue_.items = items_.data();
    queue_.capacity = capacity;
    queue_.held_items = items_.data() + capacity;
    queue_.counts = reinterpret_cast<detail::SlotCounts*>(control_.data());
    queue_.shards = control_.data() + 1;
    clear(exec);
  }

  KOKKOS_FUNCTION std::int64_t capacity() const { return queue_.capacity; }

  /// Adds an item. One that does not fit is counted, and `items` then throws.
  KOKKOS_FORCEINLINE_FUNCTION void push(const T& item) const { queue_.push(item); }

  /// Returns the first of n consecutive slots, which the caller must fill through `operator[]`.
  /// Returns `no_index`, and counts them, if they do not fit. A negative n gives `no_index` too.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t reserve(std::int64_t n) const {
    return queue_.reserve(n);
  }

  /// A slot that `reserve` gave, or that `attempted` counted.
  KOKKOS_FORCEINLINE_FUNCTION T& operator[](std::int64_t slot) const { return items_(slot); }

  /// The capacity that would have sufficed so far. Waits for `exec`.
  template <ExecutionSpace Exec>
  std::int64_t attempted(const Exec& exec) const {
    return settle(exec).attempted;
  }

  /// Enqueues the writing of that number to the rank-0 View `count`, whose type must hold more than
  /// the capacity. If it is within the capacity, later kernels can read as many slots.
  template <ExecutionSpace Exec, AnyView Count>
  void attempted(const Exec& exec, const Count& count) const {
    const detail::Call<Exec> call("winnow::AppendQueue::attempted");
    call.template check_index_output<0>(count, capacity() + 1, items_);
    settle(call, exec, detail::IndexArray(count), detail::most_countable<Count>, {});
  }

  /// A View of the queue's own memory that holds all items so far. Waits for `exec`.
  /// Throws `std::length_error`, with the capacity needed, if some did not fit.
  template <ExecutionSpace Exec>
  Items items(const Exec& exec) const {
    const std::int64_t count = attempted(exec);
    if (count > capacity()) detail::throw_queue_overflow(items_.label(), capacity(), count);
    return first_items(count);
  }

  /// As `items`, but after an overflow it gives those that did fit.
  template <ExecutionSpace Exec>
  Items items_that_fit(const Exec& exec) const {
    const detail::SlotCounts counts = settle(exec);
    return first_items(detail::min(counts.attempted, capacity() - counts.unused));
  }

  /// Enqueues the emptying of the queue.
  template <ExecutionSpace Exec>
  void clear(const Exec& exec) const {
    const detail::Call<Exec> call("winnow::AppendQueue::clear");
    call.template check_output<1>(control_);
    constexpr std::size_t words_per_shard = sizeof(detail::QueueShard) / sizeof(std::uint32_t);
    detail::clear_words(exec, reinterpret_cast<std::uint32_t*>(control_.data()),
                        static_cast<std::int64_t>(control_.size() * words_per_shard));
  }

 private:
  /// Enqueues the emptying of the shards, and the writing of the counts.
  template <class Exec>
  void settle(const detail::Call<Exec>& call, const Exec& exec, detail::IndexArray attempted,
              std::int64_t most_attempted, detail::IndexArray unused) const {
    using Team = detail::team_t<Exec, detail::tuned::lone_team>;
    if (queue_.counts == nullptr) call.refuse("the queue was default-constructed");
    call.template check_output<1>(items_);
    const detail::ZeroedScratch<int, Exec> arrived(exec, 1);
    const auto teams =
        detail::ceil_div(detail::max(queue_.shard_count, 1), Team::size / Team::Warp::lanes);
    Team::launch(
        exec, "winnow::compact::settle_queue", static_cast<int>(teams),
        detail::SettleKernel<Team, T>{queue_, arrived.data(), attempted, most_attempted, unused});
  }

  template <class Exec>
  detail::SlotCounts settle(const Exec& exec) const {
    const detail::Call<Exec> call("winnow::AppendQueue");
    const detail::Readback<detail::SlotCounts, Exec> counts(exec);
    settle(call, exec, detail::IndexArray(&counts.data()->attempted), detail::highest<std::int64_t>,
           detail::IndexArray(&counts.data()->unused));
    return counts.wait();
  }

  Items first_items(std::int64_t count) const {
    return Kokkos::subview(items_, Kokkos::pair<std::int64_t, std::int64_t>(0, count));
  }

  Items items_;                                              ///< the queue, then the shards' items
  Kokkos::View<detail::QueueShard*, memory_space> control_;  ///< the counts, then the shards
  detail::QueueStorage<T> queue_;
};

}  // namespace winnow
