// The totals of a fixed-point sum. Each counts how often it has wrapped around, so whether a sum
// fits does not depend on the order of its values. PlainTotals documents the interface.
#pragma once

#include <winnow/detail/accumulate/gpu/cells.hpp>
#include <winnow/detail/exact/fixed_sum.hpp>
#include <winnow/detail/scatter/plain_totals.hpp>

namespace winnow::detail {

struct FixedRule : PlainRule<std::int64_t, Sum> {
  static constexpr bool counts_wraps = true;

  /// Values and partial sums stay below this, so that those of a warp add without wrapping around.
  static constexpr std::uint64_t limit = std::uint64_t{1} << 55U;
  static_assert(2 * limit <= highest<std::int64_t> / most_lanes);

  KOKKOS_FORCEINLINE_FUNCTION static bool can_grow(std::int64_t partial) {
    return static_cast<std::uint64_t>(partial) + limit < 2 * limit;
  }
};

template <>
struct TeamCellsOf<FixedRule> {
  using type = CarryCells<FixedRule>;
};

struct FixedTotals {
  using Rule = FixedRule;
  using Value = double;

  static constexpr int planes = 1;
  static constexpr bool may_be_target = false;

  std::int64_t* data;
  int* wraps;
  FixedTerms terms;

  static TotalsMemory memory(const SlotCopies& copies) {
    return {copies.stride * copies.count * index_t{sizeof(std::int64_t) + sizeof(int)}};
  }

  template <class Exec>
  static FixedTotals in(const Exec& /*exec*/, FixedPoint op, const SlotCopies& copies,
                        std::byte* zeroed, std::byte* /*other*/, ScatterErrors* errors) {
    auto* totals = reinterpret_cast<std::int64_t*>(zeroed);
    return {totals,
            reinterpret_cast<int*>(totals + copies.stride * copies.count),
            {1 / op.resolution, {&errors->overflows}}};
  }

  KOKKOS_FORCEINLINE_FUNCTION const void* key() const { return data; }

  template <class Place>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t prepare(Place& /*slot*/, double value) const {
    return terms.units_of(value);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(index_t slot, std::int64_t value) const {
    add<1, index_t>({slot}, {value});
  }

  /// All atomics are on their way before the first answer is looked at.
  template <int Count, class Place>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Place (&slots)[Count],
                                       const std::int64_t (&values)[Count]) const {
    std::int64_t olds[Count];
    WINNOW_UNROLL
    for (int j = 0; j < Count; ++j)
      olds[j] = Kokkos::atomic_fetch_add(in_global_memory(data + slots[j]), values[j]);
    WINNOW_UNROLL
    for (int j = 0; j < Count; ++j) {
      if (const int wrap = FixedSum::wrap_of(olds[j], values[j]); wrap != 0) [[unlikely]]
        Kokkos::atomic_add(in_global_memory(wraps + slots[j]), wrap);
    }
  }

  /// Adds or subtracts the whole range of a Partial.
  KOKKOS_FORCEINLINE_FUNCTION void add_wrap(index_t slot, bool is_negative) const {
    Kokkos::atomic_add(in_global_memory(wraps + slot), is_negative ? -1 : 1);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_alone(index_t slot, std::int64_t value) const {
    if (const int wrap = FixedSum::wrap_of(data[slot], value); wrap != 0) [[unlikely]]
      wraps[slot] += wrap;
    Rule::add_to(data[slot], value);
  }

  KOKKOS_FORCEINLINE_FUNCTION void will_add(index_t slot) const { will_write(data + slot); }

  KOKKOS_FORCEINLINE_FUNCTION FixedSum take(index_t slot, const SlotCopies& copies) const {
    FixedSum sum;
    for (int copy = 0; copy < copies.count; ++copy) {
      const index_t at = copy * copies.stride + slot;
      const FixedSum own{data[at], wraps[at]};
      sum.add(own.low);
      sum.wraps += own.wraps;
      if (own.low != 0) data[at] = 0;
      if (own.wraps != 0) wraps[at] = 0;
    }
    return sum;
  }

  template <class Entries>
  KOKKOS_FORCEINLINE_FUNCTION void fold_slot(index_t slot, const SlotCopies& copies,
                                             const Entries& entries,
                                             ScatterErrors* /*errors*/) const {
    const FixedSum sum = take(slot, copies);
    if (!sum.is_zero()) sum.add_into(entries[slot], 1 / terms.per_unit, terms.overflows);
  }

  template <class Exec, class Entries>
  void fold(const Exec& exec, const SlotCopies& copies, const Entries& entries,
            ScatterErrors* errors) const {
    fold_slots(exec, *this, copies, entries, errors);
  }
};

}  // namespace winnow::detail
