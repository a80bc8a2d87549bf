// The totals of a target under an operator that needs one number per slot.
//
// All kinds of totals have a Rule, the memory that they need, and these functions: `prepare`, which
// makes a Partial of a Value; `add`, which is atomic; `add_alone`, for a thread that has the slot
// to itself; and `fold`, which empties them into the target.
#pragma once

#include <winnow/detail/accumulate/common_totals.hpp>
#include <winnow/detail/scatter/errors.hpp>

namespace winnow::detail {

/// The bytes that totals need beside the target.
struct TotalsMemory {
  index_t zeroed_bytes = 0;  ///< which `fold` leaves zero again
  index_t other_bytes = 0;
};

/// A flag for each group of slots that has got a value, so that a fold can pass over the others.
/// Without flags, all groups count as touched.
struct TouchedGroups {
  bool* flags = nullptr;
  int bits = 0;  ///< a group has 2 to this power of slots

  KOKKOS_FORCEINLINE_FUNCTION void touch(index_t slot) const {
    if (flags == nullptr) return;
    // A CPU's store takes the cache line from all other threads, and a GPU's load waits.
    if (is_device_code || !load_relaxed(flags + (slot >> bits)))
      store_relaxed(flags + (slot >> bits), true);
  }
};

/// Separate totals have `count` copies of their slots, `stride` apart.
struct SlotCopies {
  index_t slots;
  index_t stride;
  int count;
  TouchedGroups touched{};
};

template <class Totals, class Entries>
struct FoldSlot {
  Totals totals;
  SlotCopies copies;
  Entries entries;
  ScatterErrors* errors;

  KOKKOS_FUNCTION void operator()(index_t slot) const {
    totals.fold_slot(slot, copies, entries, errors);
  }
};

template <class Totals, class Entries>
struct FoldGroup {
  FoldSlot<Totals, Entries> fold;

  KOKKOS_FUNCTION void operator()(index_t group) const {
    const TouchedGroups touched = fold.copies.touched;
    if (!touched.flags[group]) return;
    touched.flags[group] = false;
    const index_t last = min((group + 1) << touched.bits, fold.copies.slots);
    for (index_t slot = group << touched.bits; slot < last; ++slot) fold(slot);
  }
};

/// Enqueues `totals.fold_slot` for each slot that may have got a value.
template <class Exec, class Totals, class Entries>
void fold_slots(const Exec& exec, const Totals& totals, const SlotCopies& copies,
                const Entries& entries, ScatterErrors* errors) {
  const FoldSlot<Totals, Entries> fold{totals, copies, entries, errors};
  if (copies.touched.flags == nullptr)
    return launch_range(exec, "winnow::scatter::fold", copies.slots, fold);
  launch_range(exec, "winnow::scatter::fold_touched",
               ceil_div(copies.slots, index_t{1} << copies.touched.bits),
               FoldGroup<Totals, Entries>{fold});
}

template <class Real, class Op>
struct PlainTotals {
  using Rule = rule_t<Real, Op>;
  using Total = typename Rule::Total;
  using Value = Total;

  static constexpr int planes = 1;
  static constexpr bool may_be_target = std::same_as<Total, Real>;
  static constexpr bool is_sum = std::same_as<Op, Sum>;
  static constexpr bool starts_at_zero = is_sum || std::same_as<Op, Or>;

  Total* data;

  static TotalsMemory memory(const SlotCopies& copies) {
    const index_t bytes = copies.stride * copies.count * index_t{sizeof(Total)};
    return {starts_at_zero ? bytes : 0, starts_at_zero ? 0 : bytes};
  }

  /// Enqueues their initialisation.
  template <class Exec>
  static PlainTotals in(const Exec& exec, Op /*op*/, const SlotCopies& copies, std::byte* zeroed,
                        std::byte* other, ScatterErrors* /*errors*/) {
    auto* totals = reinterpret_cast<Total*>(starts_at_zero ? zeroed : other);
    if constexpr (!starts_at_zero)
      launch_range(exec, "winnow::scatter::start", copies.stride * copies.count,
                   Fill<Total>{totals, start()});
    return {totals};
  }

  KOKKOS_FORCEINLINE_FUNCTION static Total start() {
    return starts_at_zero ? Total{0} : Rule::identity();
  }

  KOKKOS_FORCEINLINE_FUNCTION const void* key() const { return data; }

  /// It may move the slot to another plane. A result that cannot grow must go straight to its
  /// total.
  template <class Place>
  KOKKOS_FORCEINLINE_FUNCTION static Total prepare(Place& /*slot*/, Value value) {
    return value;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(index_t slot, Total value) const {
    if constexpr (is_sum) {
      Kokkos::atomic_add(in_global_memory(data + slot), value);
    } else {
      combine_atomically<Op>(in_global_memory(data + slot), value);
    }
  }

  template <int Count, class Place>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Place (&slots)[Count],
                                       const Total (&values)[Count]) const {
    WINNOW_UNROLL
    for (int j = 0; j < Count; ++j) add(slots[j], values[j]);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_alone(index_t slot, Total value) const {
    Rule::add_to(data[slot], value);
  }
  KOKKOS_FORCEINLINE_FUNCTION void will_add(index_t slot) const { will_write(data + slot); }

  /// Returns the total of all copies of a slot, and leaves them as they started.
  KOKKOS_FORCEINLINE_FUNCTION Total take(index_t slot, const SlotCopies& copies) const {
    Total total = start();
    bool is_used = false;
    for (int copy = 0; copy < copies.count; ++copy) {
      const Total own = data[copy * copies.stride + slot];
      is_used = is_used || !same_bits(own, start());
      total = Rule::combine(total, own);
    }
    for (int copy = 0; is_used && copy < copies.count; ++copy)
      data[copy * copies.stride + slot] = start();
    return total;
  }

  template <class Entries>
  KOKKOS_FORCEINLINE_FUNCTION void fold_slot(index_t slot, const SlotCopies& copies,
                                             const Entries& entries,
                                             ScatterErrors* /*errors*/) const {
    const Total total = take(slot, copies);
    if (same_bits(total, start())) return;
    Real& entry = entries[slot];
    entry = convert<Real>(Rule::combine(convert<Total>(entry), total));
  }

  template <class Exec, class Entries>
  void fold(const Exec& exec, const SlotCopies& copies, const Entries& entries,
            ScatterErrors* errors) const {
    fold_slots(exec, *this, copies, entries, errors);
  }
};

template <class Totals>
inline constexpr bool is_plain = false;
template <class Real, class Op>
inline constexpr bool is_plain<PlainTotals<Real, Op>> = true;

}  // namespace winnow::detail
