// A cell for every slot in a GPU team's memory, in as many copies as fit.
#pragma once

#include <winnow/detail/accumulate/across_lanes.hpp>
#include <winnow/detail/primitives/scan.hpp>
#include <winnow/detail/scatter/scaled_cells.hpp>

namespace winnow::detail {

/// TeamCells documents the interface.
template <class Totals>
class PrivateBins {
  using Rule = typename Totals::Rule;
  using Partial = typename Rule::Partial;

 public:
  KOKKOS_FORCEINLINE_FUNCTION PrivateBins(std::byte* memory, int count, unsigned copy_bits)
      : cells_(memory, static_cast<int>(in_whole_rows(count))),
        count_(count),
        copy_bits_(copy_bits) {}

  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void clear(const Team& team) const {
    cells_.clear(team);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(unsigned copy, Slot slot, const Partial& value,
                                       const Totals& totals) const {
    cells_.add(cell_of(slot, copy), value, totals, slot);
  }

  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void empty(const Team& team, const Totals& totals) const {
    // A slot's copies become one atomic, since all teams send theirs at about the same time.
    const unsigned lane_bits =
        min(copy_bits_, static_cast<unsigned>(highest_bit_of_word(gpu_lanes)));
    for_each_strided(team, count_ >> (copy_bits_ - lane_bits), [&](int at) {
      const auto slot = static_cast<Slot>(at) >> lane_bits;
      Partial sum = Rule::identity();
      for (unsigned copy = at & low_bits(static_cast<int>(lane_bits)); copy < 1U << copy_bits_;
           copy += 1U << lane_bits) {
        const Partial own = cells_.take(cell_of(slot, copy));
        if (Rule::can_grow(sum) && Rule::can_grow(own)) {
          sum = Rule::combine(sum, own);
        } else {
          totals.add(slot, own);
        }
      }
      const bool is_large = !Rule::can_grow(sum);
      bool is_left = !is_large && !Rule::is_identity(sum);
      merge_lanes<Rule>(is_left, slot, sum);
      if (is_left || is_large) totals.add(slot, sum);
    });
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int cell_of(Slot slot, unsigned copy) const {
    return static_cast<int>(swizzled((slot << copy_bits_) + copy));
  }

  UnscaledCells<Totals> cells_;
  int count_;
  unsigned copy_bits_;
};

}  // namespace winnow::detail
