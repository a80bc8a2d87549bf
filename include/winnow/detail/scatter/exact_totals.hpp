// The totals of an exact sum whose values come only once, so that their binades are not known
// beforehand. Each block of binades is a plane of slots. The first plane, of ordinary numbers, is
// stored whole, and the others get a patch of slots from a pool where a value needs one.
// PlainTotals documents the interface.
#pragma once

#include <winnow/detail/backend/locks.hpp>
#include <winnow/detail/scatter/fixed_totals.hpp>
#include <winnow/detail/scatter/rows.hpp>

namespace winnow::detail {

struct ExactTotals {
  using Rule = ExactRule;
  using Value = double;

  static constexpr int planes = Blocks::count;
  static constexpr bool may_be_target = false;
  static constexpr int patch_slots = 16;

  struct alignas(Limbs) PoolState {
    std::uint64_t used_blocks;
    index_t taken;
    index_t refused;  ///< the values that found the pool empty
  };

  Limbs* first_plane;
  PoolState* state;
  int* patch_numbers;  ///< for the later planes: zero for none, and else one more than its number
  Limbs* pool;
  index_t* owners;  ///< of each patch, among `patch_numbers`
  index_t stride;   ///< from plane to plane
  index_t patches;

  /// Room for all planes, or else for two more, or 48 MiB if that is more.
  static index_t patches_for(const SlotCopies& copies) {
    constexpr index_t least = (48 << 20) / (patch_slots * sizeof(Limbs));
    const index_t per_plane = copies.stride / patch_slots;
    return min(min((planes - 1) * per_plane, max(least, 2 * per_plane)), highest<int> - 1);
  }

  static TotalsMemory memory(const SlotCopies& copies) {
    constexpr index_t slot_bytes = sizeof(Limbs);
    const index_t numbers_bytes =
        (planes - 1) * (copies.stride / patch_slots) * index_t{sizeof(int)};
    return {copies.stride * slot_bytes + index_t{sizeof(PoolState)} + numbers_bytes,
            patches_for(copies) * (patch_slots * slot_bytes + index_t{sizeof(index_t)})};
  }

  template <class Exec>
  static ExactTotals in(const Exec& /*exec*/, Exact /*op*/, const SlotCopies& copies,
                        std::byte* zeroed, std::byte* other, ScatterErrors* /*errors*/) {
    auto* plane = reinterpret_cast<Limbs*>(zeroed);
    auto* pool_state = reinterpret_cast<PoolState*>(plane + copies.stride);
    auto* limbs = reinterpret_cast<Limbs*>(other);
    const index_t count = patches_for(copies);
    return {plane,
            pool_state,
            reinterpret_cast<int*>(pool_state + 1),
            limbs,
            reinterpret_cast<index_t*>(limbs + count * patch_slots),
            copies.stride,
            count};
  }

  KOKKOS_FORCEINLINE_FUNCTION const void* key() const { return first_plane; }

  /// Zero stays in the first plane, where it needs no patch.
  template <class Place>
  KOKKOS_FORCEINLINE_FUNCTION Wide prepare(Place& slot, double value) const {
    const Term term = term_of(value);
    if (term.block != 0 && !Rule::is_identity(term.wide)) [[unlikely]]
      slot += static_cast<Place>(term.block * stride);
    return {term.wide.low, term.wide.high};
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(index_t slot, const Wide& wide) const {
    Limbs* limbs = find_or_take(slot);
    if (limbs == nullptr) return;
    std::uint32_t words[] = {wide.word(0), wide.word(1), wide.word(2), wide.word(3)};
    std::uintptr_t places[Limbs::count];
    constexpr std::size_t limb_bytes = sizeof(std::uint64_t);
    transpose_rows_of_lanes(key(), reinterpret_cast<std::uintptr_t>(limbs) / limb_bytes, words,
                            places);
    const auto limb_at = [](std::uintptr_t place) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): only numbers pass between lanes
      return in_global_memory(reinterpret_cast<std::uint64_t*>(place * limb_bytes));
    };
    std::uint64_t olds[Limbs::count]{};
    WINNOW_UNROLL
    for (int j = 0; j < Limbs::count; ++j) {
      if (words[j] != 0)
        olds[j] = Kokkos::atomic_fetch_add(limb_at(places[j]),
                                           Limbs::digit(places[j] % Limbs::count, words[j]));
    }
    WINNOW_UNROLL
    for (int j = 0; j < Limbs::count; ++j) {
      // A limb wraps after 2^32 additions at the earliest, and then carries into the next.
      constexpr std::uint64_t carry = std::uint64_t{1} << word_bits;
      bool wraps = olds[j] + words[j] < olds[j];
      for (std::uintptr_t next = places[j] + 1; wraps && next % Limbs::count != 0; ++next)
        [[unlikely]] wraps = Kokkos::atomic_fetch_add(limb_at(next), carry) + carry < carry;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_wrap(index_t slot, bool is_negative) const {
    constexpr std::uint64_t range = std::uint64_t{1} << word_bits;
    if (Limbs* limbs = find_or_take(slot))
      Kokkos::atomic_add(limbs->at + Limbs::count - 1, is_negative ? -range : range);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_alone(index_t slot, const Wide& wide) const {
    if (Limbs* limbs = find_or_take(slot)) Rule::add_to(*limbs, wide);
  }

  KOKKOS_FORCEINLINE_FUNCTION void will_add(index_t slot) const {
    if (slot < stride) will_write(first_plane + slot);
  }

  /// If any value was refused, none counts.
  template <class Entries>
  KOKKOS_FORCEINLINE_FUNCTION void fold_slot(index_t slot, const SlotCopies& /*copies*/,
                                             const Entries& entries, ScatterErrors* errors) const {
    const Limbs ordinary = first_plane[slot];
    const bool is_used = (ordinary.at[0] | ordinary.at[1] | ordinary.at[2] | ordinary.at[3]) != 0;
    const std::uint64_t blocks = state->used_blocks;
    if (is_used) first_plane[slot] = {};
    if ((!is_used && blocks == 0) || state->refused != 0) return;
    LongSum sum;
    if (is_used) sum.add(0, ordinary);
    for (int block = 1; blocks >> block != 0; ++block) {
      const int number = (blocks >> block & 1U) == 0 ? 0 : *number_of(block * stride + slot);
      if (number > 0) sum.add(block, in_patch(number, slot));
    }
    if (!sum.is_zero()) sum.add_into(entries[slot], {&errors->overflows});
  }

  template <class Exec, class Entries>
  void fold(const Exec& exec, const SlotCopies& copies, const Entries& entries,
            ScatterErrors* errors) const;

 private:
  static constexpr int being_taken = -1;

  KOKKOS_FORCEINLINE_FUNCTION int* number_of(index_t slot) const {
    return patch_numbers + static_cast<std::uint64_t>(slot - stride) / patch_slots;
  }

  KOKKOS_FORCEINLINE_FUNCTION Limbs& in_patch(int number, index_t slot) const {
    return pool[index_t{number - 1} * patch_slots + static_cast<std::uint64_t>(slot) % patch_slots];
  }

  /// Null if the pool is empty.
  KOKKOS_FORCEINLINE_FUNCTION Limbs* find_or_take(index_t slot) const {
    if (slot < stride) [[likely]]
      return first_plane + slot;
    return ExactTotals(*this).find_in_pool(slot);
  }

  /// It is called on a copy, so that a kernel's own stays in its parameters.
  WINNOW_DO_NOT_INLINE KOKKOS_FUNCTION Limbs* find_in_pool(index_t slot) const {
    int* entry = number_of(slot);
    int number = load_relaxed(entry);
    // The thread that takes a patch finishes within one turn, so no lane of its warp waits for it.
    for (bool is_empty = false; number <= 0 && !is_empty; number = load_relaxed(entry)) {
      if (number != 0 || Kokkos::atomic_compare_exchange(entry, 0, int{being_taken}) != 0) continue;
      const index_t patch = Kokkos::atomic_fetch_add(&state->taken, index_t{1});
      is_empty = patch >= patches;
      if (!is_empty) {
        for (int at = 0; at < patch_slots; ++at) pool[patch * patch_slots + at] = {};
        owners[patch] = entry - patch_numbers;
        Kokkos::atomic_or(&state->used_blocks, std::uint64_t{1} << (slot / stride));
      }
      release_word(entry, is_empty ? 0 : static_cast<int>(patch) + 1);
    }
    if (number > 0) return &in_patch(number, slot);
    Kokkos::atomic_add(&state->refused, index_t{1});
    return nullptr;
  }
};

/// Gives all patches back, and hands over the values that found none.
template <AnyTeam Team>
struct FreePatchesKernel {
  using Shared = NoSharedMemory;

  ExactTotals totals;
  ScatterErrors* errors;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    const index_t taken = min(totals.state->taken, totals.patches);
    for (index_t patch = team.rank(); patch < taken; patch += Team::size)
      totals.patch_numbers[totals.owners[patch]] = 0;
    team.barrier();
    if (team.rank() != 0) return;
    errors->without_room += totals.state->refused;
    *totals.state = {};
  }
};

template <class Exec, class Entries>
void ExactTotals::fold(const Exec& exec, const SlotCopies& copies, const Entries& entries,
                       ScatterErrors* errors) const {
  using Team = team_t<Exec, tuned::large_lone_team>;
  fold_slots(exec, *this, copies, entries, errors);
  Team::launch(exec, "winnow::scatter::free_patches", 1, FreePatchesKernel<Team>{*this, errors});
}

template <class Real, class Op>
using totals_t = std::conditional_t<
    std::same_as<Op, Exact>, ExactTotals,
    std::conditional_t<std::same_as<Op, FixedPoint>, FixedTotals, PlainTotals<Real, Op>>>;

}  // namespace winnow::detail
