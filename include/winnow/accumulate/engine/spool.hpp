// Totals that outgrow a GPU's cache, where each atomic would wait for the memory. Teams spool their
// values by range of slots instead, and a second kernel adds them one range after another.
#pragma once

#include <winnow/accumulate/engine/common_totals.hpp>
#include <winnow/core/launch.hpp>

namespace winnow::detail {

inline constexpr int most_spool_ranges = 256;

/// Each team has a list of records for each range.
template <class Rule>
struct Spool {
  using Partial = typename Rule::Partial;

  struct alignas(min<int>(2 * sizeof(Partial), vector_bytes)) Record {
    Partial value;
    std::uint32_t slot;  ///< within the range
  };

  int ranges = 0;                  ///< zero for no spool
  int range_bits = 0;              ///< a range has 2^range_bits slots
  std::uint32_t capacity = 0;      ///< of a list
  Record* records = nullptr;       ///< by team, then by range
  std::uint32_t* sizes = nullptr;  ///< likewise; they count what did not fit too
};

/// A spool of about `bytes` for a part of `items` evenly spread items, or none if it would not pay.
template <class Rule>
Spool<Rule> plan_spool(index_t slots, index_t items, int teams, index_t bytes) {
  constexpr index_t range_bytes = 16 << 20;
  constexpr int least_ranges = 4;
  constexpr int most_slots_per_record = 4;  // beyond that, few records share a sector
  constexpr index_t total_bytes = sizeof(typename Rule::Total);
  const int range_bits = bit_width(range_bytes / total_bytes) - 1;
  const index_t ranges = ceil_div(slots, index_t{1} << range_bits);
  const index_t records =
      min(items + items / 8, bytes / static_cast<index_t>(sizeof(typename Spool<Rule>::Record)));
  if (ranges < least_ranges || ranges > most_spool_ranges ||
      records * most_slots_per_record < slots)
    return {};
  const index_t capacity = min(records / (teams * ranges), highest<int>);
  return {static_cast<int>(ranges), range_bits, static_cast<std::uint32_t>(capacity)};
}

/// One thread's end of its team's lists.
template <class Rule>
class SpoolWriter {
 public:
  /// `sizes` is in the team's memory. A barrier must follow.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION SpoolWriter(const Team& team, const Spool<Rule>& spool,
                                          std::uint32_t* sizes)
      : spool_(spool), sizes_(sizes), first_list_(team.index() * spool.ranges) {
    for (int range = team.rank(); range < spool.ranges; range += Team::size) sizes[range] = 0;
  }

  /// False if there is no room.
  KOKKOS_FORCEINLINE_FUNCTION bool push(index_t slot, const typename Rule::Partial& value) const {
    if (spool_.ranges == 0) return false;
    const auto range = static_cast<int>(slot >> spool_.range_bits);
    const std::uint32_t at = shared_fetch_add(sizes_ + range, 1U);
    if (at >= spool_.capacity) return false;
    spool_.records[index_t{first_list_ + range} * spool_.capacity + at] = {
        value, static_cast<std::uint32_t>(slot) & low_bits(spool_.range_bits)};
    return true;
  }

  /// After a barrier.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void close(const Team& team) const {
    for (int range = team.rank(); range < spool_.ranges; range += Team::size)
      spool_.sizes[first_list_ + range] = sizes_[range];
  }

 private:
  const Spool<Rule>& spool_;
  std::uint32_t* sizes_;
  int first_list_;
};

/// A team per list. Teams start in the order of their index, and so of the ranges.
template <class Team, class Rule>
struct UnspoolKernel {
  using Shared = NoSharedMemory;

  Spool<Rule> spool;
  CommonTotals<Rule> common;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    constexpr unsigned at_once = 4;
    const int writers = team.count() / spool.ranges;
    const int range = team.index() / writers;
    const int list = team.index() % writers * spool.ranges + range;
    const std::uint32_t size = min(spool.sizes[list], spool.capacity);
    const auto* records = spool.records + index_t{list} * spool.capacity;
    for (std::uint32_t first = team.rank(); first < size; first += at_once * Team::size) {
      typename Spool<Rule>::Record held[at_once];
      WINNOW_UNROLL
      for (unsigned j = 0; j < at_once; ++j)
        held[j] = records[min(first + j * Team::size, size - 1)];
      WINNOW_UNROLL
      for (unsigned j = 0; j < at_once; ++j) {
        common.add(first + j * Team::size < size, index_t{range} << spool.range_bits | held[j].slot,
                   held[j].value);
      }
    }
  }
};

}  // namespace winnow::detail
