// Totals that outgrow a GPU's cache, where each atomic would wait for the memory. Teams spool their
// values by range of slots instead, and a second kernel adds them one range after another.
#pragma once

#include <winnow/detail/accumulate/common_totals.hpp>
#include <winnow/detail/accumulate/gpu/place_sample.hpp>

namespace winnow::detail {

/// Values and their slots, in two arrays so that neither needs padding.
template <class Partial>
struct Records {
  static constexpr index_t bytes_each = sizeof(Partial) + sizeof(Slot);

  Partial* values = nullptr;
  Slot* slots = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION static Records in(std::byte* memory, index_t count) {
    auto* first = reinterpret_cast<Partial*>(memory);
    return {first, reinterpret_cast<Slot*>(first + count)};
  }

  template <class To, class From>
  KOKKOS_FORCEINLINE_FUNCTION void copy(To at, const Records& other, From from) const {
    values[at] = other.values[from];
    slots[at] = other.slots[from];
  }
};

/// Each team has a list of records for each range.
template <class Rule>
struct Spool : SpoolPlan {
  using Lists = Records<typename Rule::Partial>;

  Lists lists{};                   ///< by team, then by range
  std::uint32_t* sizes = nullptr;  ///< likewise

  index_t bytes(index_t count) const {
    return count * (capacity * Lists::bytes_each + index_t{sizeof(std::uint32_t)});
  }
  void place_in(std::byte* memory, index_t count) {
    lists = Lists::in(memory, count * capacity);
    sizes = lists.slots + count * capacity;
  }
};

/// One thread's end of its team's lists. Records wait in the team's memory until the end of a step.
template <class Rule>
class SpoolWriter {
  using Lists = typename Spool<Rule>::Lists;

  struct alignas(vector_bytes) Counts {
    std::uint32_t waiting[tuned::most_spool_ranges];  ///< also those that did not fit
    std::uint32_t listed[tuned::most_spool_ranges];
  };

 public:
  static_assert(sizeof(Counts) == SpoolPlan::counts_bytes);

  /// A barrier must follow.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION SpoolWriter(const Team& team, const Spool<Rule>& spool,
                                          std::byte* memory, int room)
      : spool_(spool),
        counts_(reinterpret_cast<Counts*>(memory)),
        waiting_(Lists::in(memory + sizeof(Counts), room * spool.ranges)),
        room_(room) {
    for (int range = team.rank(); range < spool.ranges; range += Team::size)
      counts_->waiting[range] = counts_->listed[range] = 0;
  }

  /// False if there is no room.
  KOKKOS_FORCEINLINE_FUNCTION bool push(Slot slot, const typename Rule::Partial& value) const {
    const std::uint32_t range = slot >> spool_.range_bits;
    const std::uint32_t at = shared_fetch_add(counts_->waiting + range, 1U);
    if (at >= room_) return false;
    waiting_.values[range * room_ + at] = value;
    waiting_.slots[range * room_ + at] = slot;
    return true;
  }

  /// All threads of the team call this together. What does not fill a group waits on, unless this
  /// `is_last`. What a list cannot take goes to `common`.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void flush(const Team& team, const CommonTotals<Rule>& common,
                                         bool is_last) const {
    using Warp = typename Team::Warp;
    team.barrier();
    for (int range = team.rank() / Warp::lanes; range < spool_.ranges;
         range += Team::size / Warp::lanes) {
      const int list = team.index() * spool_.ranges + range;
      const std::uint32_t count = min(counts_->waiting[range], room_);
      const std::uint32_t leaving = is_last ? count : count - count % SpoolPlan::group;
      const std::uint32_t listed = counts_->listed[range];
      const std::uint32_t fitting = min(leaving, spool_.capacity - listed);
      const std::uint32_t from = range * room_;
      const index_t to = index_t{list} * spool_.capacity + listed;
      WINNOW_DO_NOT_UNROLL
      for (std::uint32_t at = Warp::lane(); at < fitting; at += Warp::lanes)
        spool_.lists.copy(to + at, waiting_, from + at);
      WINNOW_DO_NOT_UNROLL
      for (std::uint32_t at = fitting + Warp::lane(); at < leaving; at += Warp::lanes)
        common.add(true, waiting_.slots[from + at], waiting_.values[from + at]);
      Warp::barrier();
      for (std::uint32_t at = leaving + Warp::lane(); at < count; at += Warp::lanes)
        waiting_.copy(from + at - leaving, waiting_, from + at);
      if (Warp::lane() != 0) continue;
      counts_->waiting[range] = count - leaving;
      spool_.sizes[list] = counts_->listed[range] = listed + fitting;
    }
    team.barrier();
  }

 private:
  const Spool<Rule>& spool_;
  Counts* counts_;
  Lists waiting_;
  std::uint32_t room_;
};

/// A team per list. Teams start in the order of their index, and so of the ranges.
template <AnyTeam Team, class Rule>
struct UnspoolKernel {
  using Shared = NoSharedMemory;

  Spool<Rule> spool;
  CommonTotals<Rule> common;
  StridedArray<typename Rule::Total> totals;
  Condition condition{};

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    if (!condition.is_met()) return;
    const int writers = team.count() / spool.ranges;
    const int range = team.index() / writers;
    const int list = team.index() % writers * spool.ranges + range;
    const std::uint32_t size = spool.sizes[list];
    will_add(team, range, writers, size);
    const index_t start = index_t{list} * spool.capacity;
    for (std::uint32_t first = team.rank(); first < size;
         first += tuned::unspooled_at_once * Team::size) {
      typename Rule::Partial values[tuned::unspooled_at_once];
      Slot slots[tuned::unspooled_at_once];
      WINNOW_UNROLL
      for (unsigned j = 0; j < tuned::unspooled_at_once; ++j) {
        const index_t at = start + min(first + j * Team::size, size - 1);
        values[j] = spool.lists.values[at];
        slots[j] = spool.lists.slots[at];
      }
      WINNOW_UNROLL
      for (unsigned j = 0; j < tuned::unspooled_at_once; ++j)
        common.add(first + j * Team::size < size, slots[j], values[j]);
    }
  }

  /// The memory gives a range faster in order than to the atomics, if those reach most of it.
  KOKKOS_FORCEINLINE_FUNCTION void will_add(const Team& team, int range, int writers,
                                            index_t records) const {
    constexpr int per_line = prefetch_bytes / sizeof(typename Rule::Total);
    const Range lines =
        share_of((index_t{1} << spool.range_bits) / per_line, team.index() % writers, writers);
    if (records < lines.last - lines.first) return;
    for (index_t line = lines.first + team.rank(); line < lines.last; line += Team::size) {
      const index_t slot = (index_t{range} << spool.range_bits) + line * per_line;
      if (slot < totals.size) prefetch(&totals[slot]);
    }
  }
};

}  // namespace winnow::detail
