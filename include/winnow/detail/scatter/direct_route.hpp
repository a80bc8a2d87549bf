// The way from a value to its total for a GPU thread in any kernel: an atomic, which neighbouring
// lanes share where they can.
#pragma once

#include <winnow/detail/scatter/intake.hpp>
#include <winnow/detail/scatter/plan.hpp>

namespace winnow::detail {

template <class Totals>
struct GpuTarget : ScatterTarget<Totals> {
  CellsPlan cells{};
  int first_byte = 0;  ///< of its cells in a team's memory
  int copies = 1;      ///< of the totals: a power of two
  index_t copy_stride = 0;
  bool has_short_slots = false;  ///< each is a Slot
  bool sends_rows = false;       ///< and those of a row are consecutive
  bool flags_groups = false;

  /// The flags follow the errors, which keeps an Accumulator small.
  KOKKOS_FORCEINLINE_FUNCTION TouchedGroups touched() const {
    return {flags_groups ? reinterpret_cast<bool*>(this->errors + 1) : nullptr,
            tuned::gpu_group_bits};
  }
};

template <class Totals>
class DirectRoute {
  using Rule = typename Totals::Rule;
  using Partial = typename Rule::Partial;
  using Value = typename Totals::Value;

 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit DirectRoute(const GpuTarget<Totals>& target)
      : totals_(target.totals),
        own_copy_(target.copies == 1
                      ? 0
                      : (ActiveLanes::warp_id() * golden_word >> 16U & (target.copies - 1)) *
                            target.copy_stride),
        sends_rows_(target.sends_rows) {}

  KOKKOS_FORCEINLINE_FUNCTION const Totals& totals() const { return totals_; }
  KOKKOS_FORCEINLINE_FUNCTION bool sends_rows() const { return sends_rows_; }

  KOKKOS_FORCEINLINE_FUNCTION void put(bool is_valid, index_t slot, Value value) const {
    if (is_valid) merge_and_add(totals_, slot + own_copy_, value);
  }

  /// The same as one call, which keeps a body small.
  KOKKOS_FORCEINLINE_FUNCTION void put_by_call(index_t slot, Value value) const {
    call_merge_and_add(totals_, slot + own_copy_, value);
  }

  template <int Length>
  KOKKOS_FORCEINLINE_FUNCTION void put_row(bool is_valid, index_t first, index_t step,
                                           const Value (&values)[Length]) const {
    if (!is_valid) return;
    if (sends_rows_) return send_row<0>(first, values);
    WINNOW_UNROLL
    for (int j = 0; j < Length; ++j) put(true, first + j * step, values[j]);
  }

  /// Needs `sends_rows`.
  template <int From, int Length>
  KOKKOS_FORCEINLINE_FUNCTION void send_row(index_t first, const Value (&values)[Length]) const {
    constexpr int count = min(Length - From, tuned::longest_row_piece);
    Value piece[count];
    Slot slots[count];
    WINNOW_UNROLL
    for (int j = 0; j < count; ++j) piece[j] = values[From + j];
    transpose_rows_of_lanes(totals_.key(), static_cast<Slot>(first + own_copy_ + From), piece,
                            slots);
    Partial partials[count];
    WINNOW_UNROLL
    for (int j = 0; j < count; ++j) partials[j] = totals_.prepare(slots[j], piece[j]);
    totals_.add(slots, partials);
    if constexpr (From + count < Length) send_row<From + count>(first, values);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static void merge_and_add(const Totals& totals, index_t slot,
                                                        Value value) {
    Partial partial = totals.prepare(slot, value);
    const bool may_combine = Rule::can_grow(partial);
    bool is_left = may_combine;
    if constexpr (Totals::planes == 1) {
      // Neighbouring lanes may be adding to different targets, so the key is an address.
      merge_lanes<Rule>(is_left,
                        reinterpret_cast<std::uintptr_t>(totals.key()) + slot * sizeof(Partial),
                        partial);
    }
    if (is_left || !may_combine) totals.add(slot, partial);
  }

  WINNOW_DO_NOT_INLINE KOKKOS_FUNCTION static void call_merge_and_add(Totals totals, index_t slot,
                                                                      Value value) {
    merge_and_add(totals, slot, value);
  }

  Totals totals_;
  index_t own_copy_;  ///< the first slot of a copy of the totals that few other warps use
  bool sends_rows_;
};

}  // namespace winnow::detail
