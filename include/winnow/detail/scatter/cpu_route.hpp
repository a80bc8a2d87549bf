// A CPU thread's way from a partial sum to its page. All else is out of line, to keep the user's
// loop small.
#pragma once

#include <winnow/detail/scatter/intake.hpp>
#include <winnow/detail/scatter/pages.hpp>

namespace winnow::detail {

template <class Totals>
struct CpuTarget : ScatterTarget<Totals> {
  Pages<Totals> pages{};
};

template <class Totals>
class CpuRoute {
  using Rule = typename Totals::Rule;
  using Partial = typename Rule::Partial;
  using Value = typename Totals::Value;
  static constexpr std::uint64_t page_slots = Pages<Totals>::page_slots;

 public:
  KOKKOS_FORCEINLINE_FUNCTION CpuRoute(const Pages<Totals>& pages,
                                       typename Pages<Totals>::Table table)
      : pages_(pages), table_(table) {}

  /// For a thread in any kernel.
  KOKKOS_FORCEINLINE_FUNCTION explicit CpuRoute(const CpuTarget<Totals>& target)
      : CpuRoute(target.pages, target.pages.own_table()) {}

  KOKKOS_FORCEINLINE_FUNCTION void put(bool is_valid, index_t slot, Value value) {
    if (!is_valid) return;
    const Partial partial = pages_.totals().prepare(slot, value);
    if (!Rule::can_grow(partial)) [[unlikely]]
      return pages_.miss(table_, slot, partial, false);
    if (has_whole_copy_) return add_to_cell(whole_copy_[slot], slot, partial);
    ++adds_;
    Partial* page = table_[static_cast<std::uint64_t>(slot) / page_slots];
    if (page == nullptr) [[unlikely]]
      return pages_.miss(table_, slot, partial, true);
    add_to_cell(page[static_cast<std::uint64_t>(slot) % page_slots], slot, partial);
  }

  template <int Length>
  KOKKOS_FORCEINLINE_FUNCTION void put_row(bool is_valid, index_t first, index_t step,
                                           const Value (&values)[Length]) {
    if (!is_valid) return;
    if constexpr (is_plain<Totals>) {
      Partial* page = table_[static_cast<std::uint64_t>(first) / page_slots];
      const std::uint64_t at = static_cast<std::uint64_t>(first) % page_slots;
      if (!has_whole_copy_ && page != nullptr && step == 1 && at + Length <= page_slots)
          [[likely]] {
        adds_ += Length;
        for (int j = 0; j < Length; ++j) add_to_cell(page[at + j], first + j, values[j]);
        return;
      }
    }
    for (int j = 0; j < Length; ++j) put(true, first + j * step, values[j]);
  }

  /// After the tried part of the thread's share.
  KOKKOS_FORCEINLINE_FUNCTION bool repays_whole_copy() const {
    return pages_.has_room_for_all() &&
           adds_ * tuned::tried_part_of_share >= tuned::least_adds_per_copied_slot * pages_.slots();
  }

  KOKKOS_FORCEINLINE_FUNCTION void take_whole_copy() {
    whole_copy_ = pages_.take_all(table_);
    has_whole_copy_ = true;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void add_to_cell(Partial& cell, index_t slot,
                                               const Partial& value) const {
    const Partial sum = Rule::combine(cell, value);
    cell = sum;
    if (Rule::can_grow(sum)) [[likely]]
      return;
    cell = Rule::identity();
    pages_.miss(table_, slot, sum, false);
  }

  const Pages<Totals>& pages_;
  typename Pages<Totals>::Table table_;
  index_t adds_ = 0;
  // The compiler knows this in each loop, and drops the tests of it.
  bool has_whole_copy_ = false;
  Partial* whole_copy_ = nullptr;
};

template <class Totals>
struct EmptyPages {
  Pages<Totals> pages;

  KOKKOS_FUNCTION void operator()(index_t thread) const { pages.empty(static_cast<int>(thread)); }
};

}  // namespace winnow::detail
