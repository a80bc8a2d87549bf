// A CPU thread's private copy of the totals, page by page. It has only the pages that it has used,
// so its cost follows its adds, and not the size of the target. Once its pages run out, it lists
// the values that miss them. Pages and lists reach the totals under the locks of stripes.
#pragma once

#include <winnow/detail/accumulate/cpu/stripes.hpp>
#include <winnow/detail/backend/thread_id.hpp>
#include <winnow/detail/memory/team_memory.hpp>
#include <winnow/detail/scatter/plain_totals.hpp>

namespace winnow::detail {

/// The memory of all threads for one target. It starts as zero, but for `other`, and is zero again
/// once each thread has been emptied.
template <class Totals>
class Pages {
  using Rule = typename Totals::Rule;
  using Partial = typename Rule::Partial;

 public:
  static constexpr index_t page_slots = index_t{1} << tuned::page_bits;
  /// By page number, the thread's copy or null.
  using Table = Partial* const*;

  Pages() = default;

  /// For `threads` threads with up to `pages` pages each. Threads that are known only by their id
  /// need a directory.
  Pages(const SlotCopies& copies, bool has_gaps, int threads, int pages, bool has_directory)
      : slots_(copies.slots),
        plane_stride_(copies.stride),
        has_gaps_(has_gaps),
        threads_(threads),
        pages_(pages),
        directory_bytes_(has_directory ? thread_id_count * sizeof(index_t) : 0),
        zeroed_stride_(
            kept_apart(sizeof(Worker) +
                       ceil_div(copies.stride * Totals::planes, page_slots) * sizeof(Partial*))),
        other_stride_(kept_apart(sizeof(Listed) +
                                 pages * (page_slots * sizeof(Partial) + sizeof(index_t)))) {}

  /// There is one more table, which stays empty, for the threads that have none.
  TotalsMemory memory() const {
    return {index_t{sizeof(Common)} + directory_bytes_ + (threads_ + 1) * zeroed_stride_,
            threads_ * other_stride_};
  }

  void place_in(const Totals& totals, TouchedGroups touched, std::byte* zeroed, std::byte* other) {
    totals_ = totals;
    touched_ = touched;
    common_ = reinterpret_cast<Common*>(zeroed);
    directory_ = reinterpret_cast<index_t*>(common_ + 1);
    zeroed_ = zeroed + sizeof(Common) + directory_bytes_;
    other_ = other;
  }

  int threads() const { return threads_; }
  KOKKOS_FORCEINLINE_FUNCTION const Totals& totals() const { return totals_; }
  KOKKOS_FORCEINLINE_FUNCTION index_t slots() const { return slots_; }
  KOKKOS_FORCEINLINE_FUNCTION bool has_room_for_all() const {
    return Totals::planes == 1 && pages_ * page_slots >= slots_;
  }

  KOKKOS_FORCEINLINE_FUNCTION Table table_of(int thread) const {
    return table_at((thread + 1) * zeroed_stride_);
  }

  /// That of the calling thread, which is the empty one until it has missed.
  KOKKOS_FORCEINLINE_FUNCTION Table own_table() const {
    return table_at(directory_[own_thread_id()]);
  }

  /// For a slot whose page is not in `table`, or a sum that must leave its page.
  WINNOW_DO_NOT_INLINE KOKKOS_FUNCTION void miss(Table table, index_t slot, Partial value,
                                                 bool may_stay) const {
    index_t distance = distance_of(table);
    if (distance == 0) distance = join();
    if (distance == 0) {
      const Lock lock(*this, slot);
      touch(slot);
      return totals_.add_alone(slot, value);
    }
    Worker& worker = worker_at(distance);
    Partial*& page = worker.table()[slot >> tuned::page_bits];
    if (may_stay && page == nullptr && has_free_page(worker)) page = take_page(worker, slot);
    if (!may_stay || page == nullptr || !Rule::can_grow(page[slot % page_slots]))
      return list(worker, slot, value);
    page[slot % page_slots] = Rule::combine(page[slot % page_slots], value);
  }

  /// Gives a thread that has a table all pages, if `has_room_for_all`, and returns them as one
  /// array. Threads start at different ones, so that they do not queue for a lock when they empty
  /// them.
  WINNOW_DO_NOT_INLINE KOKKOS_FUNCTION Partial* take_all(Table table) const {
    Worker& worker = worker_at(distance_of(table));
    const index_t count = ceil_div(slots_, page_slots);
    const index_t start = count * (distance_of(table) / zeroed_stride_ - 1) / threads_;
    for (index_t at = 0; at < count; ++at) {
      const index_t number = (start + at) % count;
      if (table[number] == nullptr) worker.table()[number] = take_page(worker, number * page_slots);
    }
    return worker.page(0);
  }

  /// Moves all that a thread holds to the totals.
  WINNOW_DO_NOT_INLINE KOKKOS_FUNCTION void empty(int thread) const {
    Worker& worker = *reinterpret_cast<Worker*>(zeroed_ + (thread + 1) * zeroed_stride_);
    empty_pages(worker);
    for (int stripe = 0; stripe < tuned::page_stripes; ++stripe) empty_list(worker, stripe);
    if (worker.id != 0) directory_[worker.id] = 0;
    if (thread == 0) common_->joined = 0;
    worker = {};
  }

  /// Gives the calling thread a table, if it has none and one is left. Returns its distance.
  WINNOW_DO_NOT_INLINE_ON_HOST KOKKOS_FUNCTION index_t join() const {
#if !defined(WINNOW_DEVICE_CODE)
    // A new thread may have got the id of an ended one, and with it that thread's table.
    if (take_thread_id() != 0 && directory_[thread_id] == 0 &&
        load_relaxed(&common_->joined) < threads_) {
      const int thread = Kokkos::atomic_fetch_add(&common_->joined, 1);
      if (thread >= threads_) return 0;
      directory_[thread_id] = (thread + 1) * zeroed_stride_;
      reinterpret_cast<Worker*>(zeroed_ + directory_[thread_id])->id = thread_id;
    }
#endif
    return directory_[own_thread_id()];
  }

 private:
  struct Record {
    index_t slot;
    Partial value;
  };

  /// A thread's pages, and then their numbers, follow this.
  struct alignas(64) Listed {
    Record records[tuned::page_stripes][tuned::listed_per_stripe];
  };

  /// A thread's table follows this.
  struct Worker {
    Listed* lists;
    int id;
    int used_pages;
    index_t misses;  ///< since its pages ran out
    int listed[tuned::page_stripes];

    KOKKOS_FORCEINLINE_FUNCTION Partial** table() { return reinterpret_cast<Partial**>(this + 1); }
    KOKKOS_FORCEINLINE_FUNCTION Partial* page(index_t at) const {
      return reinterpret_cast<Partial*>(lists + 1) + at * page_slots;
    }
  };

  struct Common {
    StripeLock locks[tuned::page_stripes];
    alignas(64) int joined;
  };

  class Lock {
   public:
    KOKKOS_FORCEINLINE_FUNCTION Lock(const Pages& pages, index_t slot)
        : word_(&pages.common_->locks[stripe_of(slot)].taken) {
      take_lock(word_);
    }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    KOKKOS_FORCEINLINE_FUNCTION ~Lock() { release_word(word_, 0); }

   private:
    int* word_;
  };

  KOKKOS_FORCEINLINE_FUNCTION static int stripe_of(index_t slot) {
    const std::uint32_t hash = static_cast<std::uint32_t>(slot >> tuned::page_bits) * golden_word;
    return static_cast<int>(std::uint64_t{hash} * tuned::page_stripes >> word_bits);
  }

  KOKKOS_FORCEINLINE_FUNCTION Table table_at(index_t distance) const {
    return reinterpret_cast<Table>(zeroed_ + distance + sizeof(Worker));
  }
  KOKKOS_FORCEINLINE_FUNCTION index_t distance_of(Table table) const {
    return reinterpret_cast<const std::byte*>(table) - zeroed_ - index_t{sizeof(Worker)};
  }
  KOKKOS_FORCEINLINE_FUNCTION Worker& worker_at(index_t distance) const {
    Worker& worker = *reinterpret_cast<Worker*>(zeroed_ + distance);
    if (worker.lists == nullptr)
      worker.lists =
          reinterpret_cast<Listed*>(other_ + (distance / zeroed_stride_ - 1) * other_stride_);
    return worker;
  }
  KOKKOS_FORCEINLINE_FUNCTION index_t* first_slots(const Worker& worker) const {
    return reinterpret_cast<index_t*>(worker.page(pages_));
  }

  KOKKOS_FORCEINLINE_FUNCTION void touch(index_t slot) const {
    touched_.touch(Totals::planes == 1 ? slot : slot % plane_stride_);
  }

  /// The slots of the page from `first` on that exist.
  KOKKOS_FORCEINLINE_FUNCTION index_t length_from(index_t first) const {
    return min(slots_ - (Totals::planes == 1 ? first : first % plane_stride_), page_slots);
  }

  /// Pages that have run out are emptied once the misses repay that, in case the data has moved on.
  KOKKOS_FORCEINLINE_FUNCTION bool has_free_page(Worker& worker) const {
    if (worker.used_pages < pages_) return true;
    if (++worker.misses * tuned::cells_per_miss < pages_ * page_slots) return false;
    empty_pages(worker);
    return true;
  }

  KOKKOS_FORCEINLINE_FUNCTION Partial* take_page(Worker& worker, index_t slot) const {
    const index_t first = first_slots(worker)[worker.used_pages] = slot - slot % page_slots;
    Partial* page = worker.page(has_room_for_all() ? first / page_slots : worker.used_pages);
    ++worker.used_pages;
    const index_t length = length_from(first);
    for (index_t at = 0; at < length; ++at) page[at] = Rule::identity();
    return page;
  }

  KOKKOS_FORCEINLINE_FUNCTION static bool is_unused(const Partial* page, index_t length) {
    index_t used = 0;
    for (index_t at = 0; at < length; ++at) used |= Rule::is_identity(page[at]) ? 0 : 1;
    return used == 0;
  }

  WINNOW_DO_NOT_INLINE KOKKOS_FUNCTION void empty_pages(Worker& worker) const {
    const Totals totals = totals_;
    for (int used = 0; used < worker.used_pages; ++used) {
      const index_t first = first_slots(worker)[used];
      const index_t length = length_from(first);
      const Partial* page = worker.table()[first >> tuned::page_bits];
      worker.table()[first >> tuned::page_bits] = nullptr;
      if (is_unused(page, length)) continue;
      touch(first);
      const Lock lock(*this, first);
      if (has_gaps_ || Totals::planes > 1) {
        for (index_t at = 0; at < length; ++at) {
          if (!Rule::is_identity(page[at])) totals.add_alone(first + at, page[at]);
        }
      } else {
        for (index_t at = 0; at < length; ++at) totals.add_alone(first + at, page[at]);
      }
    }
    worker.used_pages = 0;
    worker.misses = 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION void list(Worker& worker, index_t slot, const Partial& value) const {
    const int stripe = stripe_of(slot);
    worker.lists->records[stripe][worker.listed[stripe]++] = {slot, value};
    if (worker.listed[stripe] == tuned::listed_per_stripe) empty_list(worker, stripe);
  }

  WINNOW_DO_NOT_INLINE KOKKOS_FUNCTION void empty_list(Worker& worker, int stripe) const {
    const int count = worker.listed[stripe];
    if (count == 0) return;
    const Record* records = worker.lists->records[stripe];
    for (int at = 0; at < count; ++at) {
      totals_.will_add(records[at].slot);
      touch(records[at].slot);
    }
    const Lock lock(*this, records[0].slot);
    for (int at = 0; at < count; ++at) totals_.add_alone(records[at].slot, records[at].value);
    worker.listed[stripe] = 0;
  }

  Totals totals_{};
  TouchedGroups touched_{};  ///< a group is a page
  index_t slots_ = 0;
  index_t plane_stride_ = 0;
  bool has_gaps_ = false;
  int threads_ = 0;
  int pages_ = 0;
  index_t directory_bytes_ = 0;
  index_t zeroed_stride_ = 0;
  index_t other_stride_ = 0;
  Common* common_ = nullptr;
  index_t* directory_ = nullptr;  ///< by thread id, the distance of its Worker
  std::byte* zeroed_ = nullptr;
  std::byte* other_ = nullptr;
};

}  // namespace winnow::detail
