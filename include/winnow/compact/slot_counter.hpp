// SlotCounter: hands out slots of the user's own arrays to the user's own kernels.
#pragma once

#include <winnow/detail/arguments/call.hpp>
#include <winnow/detail/compact/slot_claims.hpp>
#include <winnow/detail/memory/allocate.hpp>
#include <winnow/detail/memory/scratch.hpp>

namespace winnow {

/// Slots come in no particular order, and with no gaps. Like a View, a copy shares the count of its
/// original. The functions that take `exec` must be ordered after the kernels that take slots, as
/// they are on the same instance.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class SlotCounter {
 public:
  using memory_space = typename MemorySpace::memory_space;

  /// A placeholder, to be assigned a counter before any use.
  SlotCounter() = default;

  /// Throws `std::invalid_argument` for a capacity below 0 or above 2^42.
  template <ExecutionSpace Exec>
  SlotCounter(const Exec& exec, const std::string& label, std::int64_t capacity) {
    detail::require_in_range("winnow::SlotCounter", "the capacity", capacity, detail::most_items);
    counts_ = detail::allocate<decltype(counts_)>(exec, label, 1);
    capacity_ = capacity;
    clear(exec);
  }

  KOKKOS_FUNCTION std::int64_t capacity() const { return capacity_; }

  /// Returns the first of n consecutive slots. Returns `no_index`, and counts them, if they do not
  /// fit. A negative n gives `no_index` too. Safe from any kernel and from divergent code.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t take(std::int64_t n = 1) const {
    return claims().reserve(n);
  }

  /// The capacity that would have sufficed so far. Waits for `exec`.
  template <ExecutionSpace Exec>
  std::int64_t attempted(const Exec& exec) const {
    const detail::Call<Exec> call("winnow::SlotCounter::attempted");
    const detail::Readback<std::int64_t, Exec> count(exec);
    read(call, exec, detail::IndexArray(count.data()), detail::highest<std::int64_t>, {});
    return count.wait();
  }

  /// Enqueues the writing of that number to the rank-0 View `count`, whose type must hold more than
  /// the capacity.
  template <ExecutionSpace Exec, AnyView Count>
  void attempted(const Exec& exec, const Count& count) const {
    const detail::Call<Exec> call("winnow::SlotCounter::attempted");
    call.template check_index_output<0>(count, capacity_ + 1);
    read(call, exec, detail::IndexArray(count), detail::most_countable<Count>, {});
  }

  /// The end of the slots that have been given out, even after an overflow. Waits for `exec`.
  template <ExecutionSpace Exec>
  std::int64_t taken(const Exec& exec) const {
    const detail::Call<Exec> call("winnow::SlotCounter::taken");
    const detail::Readback<std::int64_t, Exec> count(exec);
    read(call, exec, {}, 0, detail::IndexArray(count.data()));
    return count.wait();
  }

  /// Enqueues a new start, with the slots before `first` as taken. Throws `std::invalid_argument`
  /// unless that is from 0 to the capacity.
  template <ExecutionSpace Exec>
  void clear(const Exec& exec, std::int64_t first = 0) const {
    const detail::Call<Exec> call("winnow::SlotCounter::clear");
    check(call);
    detail::require_in_range(call.name(), "the first slot", first, capacity_);
    detail::launch_range(exec, "winnow::compact::start_counts", 1,
                         detail::StartCounts{counts_.data(), first});
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION detail::SlotClaims claims() const {
    return {capacity_, counts_.data()};
  }

  template <class Exec>
  void check(const detail::Call<Exec>& call) const {
    call.template check_output<1>(counts_);
    if (counts_.data() == nullptr) call.refuse("the counter was default-constructed");
  }

  template <class Exec>
  void read(const detail::Call<Exec>& call, const Exec& exec, detail::IndexArray attempted,
            std::int64_t most, detail::IndexArray taken) const {
    check(call);
    detail::launch_range(exec, "winnow::compact::read_counts", 1,
                         detail::ReadCounts{claims(), attempted, most, taken});
  }

  Kokkos::View<detail::SlotCounts*, memory_space> counts_;
  std::int64_t capacity_ = 0;
};

}  // namespace winnow
