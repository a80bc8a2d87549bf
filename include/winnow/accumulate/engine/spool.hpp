// Totals that outgrow a GPU's cache, where each atomic would wait for the memory. Teams spool their
// values by range of slots instead, and a second kernel adds them one range after another.
#pragma once

#include <winnow/accumulate/engine/common_totals.hpp>
#include <winnow/core/launch.hpp>

namespace winnow::detail {

inline constexpr int most_spool_ranges = 64;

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
  std::uint32_t* sizes = nullptr;  ///< likewise

  index_t bytes(index_t lists) const {
    return lists * static_cast<index_t>(capacity * sizeof(Record) + sizeof(std::uint32_t));
  }
  void place_in(std::byte* memory, index_t lists) {
    records = reinterpret_cast<Record*>(memory);
    sizes = reinterpret_cast<std::uint32_t*>(records + lists * capacity);
  }
};

/// A spool of about `bytes` for a part of `items` evenly spread items, or none if it would not pay.
template <class Rule>
Spool<Rule> plan_spool(index_t slots, index_t items, int teams, index_t bytes) {
  constexpr index_t least_bytes = 64 << 20;
  constexpr index_t most_bytes = index_t{most_spool_ranges} << 24;
  constexpr int most_slots_per_record = 4;  // beyond that, few records share a sector
  constexpr index_t total_bytes = sizeof(typename Rule::Total);
  const int range_bits = bit_width(max(slots - 1, 0) / most_spool_ranges);
  const index_t ranges = ceil_div(slots, index_t{1} << range_bits);
  const index_t records =
      min(items + items / 8, bytes / static_cast<index_t>(sizeof(typename Spool<Rule>::Record)));
  if (slots * total_bytes < least_bytes || slots * total_bytes > most_bytes ||
      records * most_slots_per_record < slots)
    return {};
  const index_t capacity = min(records / (teams * ranges), highest<int>);
  return {static_cast<int>(ranges), range_bits, static_cast<std::uint32_t>(capacity)};
}

/// One thread's end of its team's lists. Records wait in the team's memory until the end of a step,
/// since the memory is slow to take part of a sector.
template <class Rule>
class SpoolWriter {
  using Record = typename Spool<Rule>::Record;

 public:
  struct alignas(vector_bytes) Counts {
    std::uint32_t waiting[most_spool_ranges];  ///< also those that did not fit
    std::uint32_t listed[most_spool_ranges];
  };

  static int room_within(index_t bytes, int ranges) {
    return static_cast<int>((bytes - sizeof(Counts)) / sizeof(Record) / ranges);
  }
  static index_t bytes(int room, int ranges) {
    return sizeof(Counts) + sizeof(Record) * room * ranges;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool exists() const { return spool_.ranges != 0; }

  /// `memory` holds the Counts, and then `room` records per range. A barrier must follow.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION SpoolWriter(const Team& team, const Spool<Rule>& spool,
                                          std::byte* memory, int room)
      : spool_(spool), counts_(reinterpret_cast<Counts*>(memory)), room_(room) {
    for (int range = team.rank(); range < spool.ranges; range += Team::size)
      counts_->waiting[range] = counts_->listed[range] = 0;
  }

  /// False if there is no room.
  KOKKOS_FORCEINLINE_FUNCTION bool push(Slot slot, const typename Rule::Partial& value) const {
    const auto range = static_cast<int>(slot >> spool_.range_bits);
    const auto at = static_cast<int>(shared_fetch_add(counts_->waiting + range, 1U));
    if (at < room_)
      waiting(range)[at] = {value, static_cast<std::uint32_t>(slot) & low_bits(spool_.range_bits)};
    return at < room_;
  }

  /// All threads of the team call this together. What a list cannot take goes to `common`.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void flush(const Team& team, const CommonTotals<Rule>& common) const {
    using Warp = typename Team::Warp;
    if (spool_.ranges == 0) return;
    team.barrier();
    for (int range = team.rank() / Warp::lanes; range < spool_.ranges;
         range += Team::size / Warp::lanes) {
      const int list = team.index() * spool_.ranges + range;
      const std::uint32_t count = min<std::uint32_t>(counts_->waiting[range], room_);
      const std::uint32_t first = counts_->listed[range];
      WINNOW_DO_NOT_UNROLL
      for (std::uint32_t at = Warp::lane(); at < count; at += Warp::lanes) {
        const Record record = waiting(range)[at];
        if (first + at < spool_.capacity) {
          spool_.records[index_t{list} * spool_.capacity + first + at] = record;
        } else {
          common.add(true, index_t{range} << spool_.range_bits | record.slot, record.value);
        }
      }
      Warp::barrier();
      if (Warp::lane() != 0) continue;
      counts_->waiting[range] = 0;
      spool_.sizes[list] = counts_->listed[range] = min(first + count, spool_.capacity);
    }
    team.barrier();
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Record* waiting(int range) const {
    return reinterpret_cast<Record*>(counts_ + 1) + range * room_;
  }

  const Spool<Rule>& spool_;
  Counts* counts_;
  int room_;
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
    const std::uint32_t size = spool.sizes[list];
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
