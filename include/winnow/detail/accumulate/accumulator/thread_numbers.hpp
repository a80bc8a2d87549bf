// Gives the CPU threads that use one Accumulator consecutive numbers.
#pragma once

#include <winnow/detail/backend/launch.hpp>
#include <winnow/detail/backend/thread_id.hpp>
#include <winnow/detail/memory/allocate.hpp>

namespace winnow::detail {

/// Numbers up to `count` threads from zero, in the order in which they first ask. Copies share
/// their state.
template <class Exec>
class ThreadNumbers {
 public:
  static constexpr int none = highest<std::uint16_t>;

  ThreadNumbers(const Exec& exec, const std::string& label, int count)
      : table_(allocate<decltype(table_)>(exec, label)), count_(count) {
    reset(exec);
  }

  KOKKOS_FORCEINLINE_FUNCTION int count() const { return count_; }

  /// This thread's number if it has one already, or else `none`.
  KOKKOS_FORCEINLINE_FUNCTION int known() const { return table_.data()->by_id[own_thread_id()]; }

  /// For a thread that has no number: the next one, or `none` if all are taken.
  WINNOW_DO_NOT_INLINE KOKKOS_FUNCTION int take() const {
#if !defined(WINNOW_DEVICE_CODE)
    Table& table = *table_.data();
    if (load_relaxed(&table.taken) < count_ && take_thread_id() != 0) {
      // A new thread may have got the id of an ended one, and with it that thread's number.
      if (known() == none) {
        const int number = Kokkos::atomic_fetch_add(&table.taken, 1);
        if (number < count_) table.by_id[thread_id] = static_cast<std::uint16_t>(number);
      }
    }
#endif
    return known();
  }

  /// Enqueues the freeing of all numbers.
  void reset(const Exec& exec) const {
    launch_range(exec, "winnow::accumulate::start", 1, Reset{table_.data()});
  }

 private:
  struct Table {
    std::uint16_t by_id[thread_id_count];
    int taken;
  };

  struct Reset {
    Table* table;

    KOKKOS_FUNCTION void operator()(index_t /*i*/) const {
      for (std::uint16_t& number : table->by_id) number = none;
      table->taken = 0;
    }
  };

  Kokkos::View<Table, typename Exec::memory_space> table_;
  int count_;
};

}  // namespace winnow::detail
