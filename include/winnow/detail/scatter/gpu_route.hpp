// A GPU thread's way from a partial sum to its total: through its team's cells, or else by an
// atomic.
#pragma once

#include <winnow/detail/scatter/chunks.hpp>
#include <winnow/detail/scatter/direct_route.hpp>
#include <winnow/detail/scatter/runs.hpp>
#include <winnow/detail/scatter/team_cells.hpp>

namespace winnow::detail {

template <class Totals>
class GpuRoute {
  using Rule = typename Totals::Rule;
  using Value = typename Totals::Value;
  using Cells = TeamCells<Totals>;

 public:
  /// For a thread that has no cells. Without `merges` it sends plain values as they come.
  KOKKOS_FORCEINLINE_FUNCTION GpuRoute(const GpuTarget<Totals>& target, bool merges)
      : direct_(target),
        plan_(target.cells),
        touched_(target.touched()),
        is_plain_(is_plain<Totals> && !merges) {}

  /// For a thread of a team that works in chunks.
  KOKKOS_FORCEINLINE_FUNCTION GpuRoute(const GpuTarget<Totals>& target, std::byte* memory)
      : direct_(target),
        plan_(target.cells),
        memory_(memory + target.first_byte),
        is_in_team_(true) {}

  KOKKOS_FORCEINLINE_FUNCTION void put(bool is_valid, index_t slot, Value value) {
    if (is_in_team_) {
      last_slot_ = is_valid ? static_cast<Slot>(slot) : no_slot;
      const unsigned add = adds_of_item_++;
      if (runs_.has_row(add)) return runs_.store(add, last_slot_, value);
      misses_ += Cells::add(memory_, lines_, use_, last_slot_, value);
    } else if (is_valid) {
      touched_.touch(slot);
      if constexpr (is_plain<Totals>) {
        if (is_plain_) return direct_.totals().add(slot, value);
      }
      direct_.put_by_call(slot, value);
    }
  }

  template <int Length>
  KOKKOS_FORCEINLINE_FUNCTION void put_row(bool is_valid, index_t first, index_t step,
                                           const Value (&values)[Length]) {
    if (direct_.sends_rows() && (!is_in_team_ || plan_.kind == CellKind::none)) {
      if (!is_valid) return;
      for (int j = 0; j < Length - 1; j += 1 << tuned::gpu_group_bits) touched_.touch(first + j);
      touched_.touch(first + (Length - 1));
      direct_.template send_row<0>(first, values);
    } else {
      WINNOW_UNROLL
      for (int j = 0; j < Length; ++j) put(is_valid, first + j * step, values[j]);
    }
  }

  /// All threads of the team call this together, and a barrier must follow.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void start_chunk(const Team& team, const Chunking& chunking,
                                               bool is_first) {
    const CellsUse use(plan_, kind_for(chunking), chunking.merges && Cells::gains_by_merging,
                       team.rank());
    if (is_first || use.kind() != use_.kind()) {
      if (!is_first) team.barrier();
      Cells(memory_, use).clear(team, direct_.totals());
    }
    use_ = use;
    lines_ =
        use.kind() == CellKind::table && !use.merges() && chunking.is_stencil ? plan_.lines : 0;
    adds_ = misses_ = repeats_ = 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION void end_item() {
    repeats_ += last_slot_ == slot_before_ && adds_of_item_ > 0 ? 1 : 0;
    slot_before_ = last_slot_;
    adds_ += adds_of_item_;
    adds_of_item_ = 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION void end_group() { slot_before_ = no_slot; }

  /// In a chunk with runs, these three take the place of those two.
  KOKKOS_FORCEINLINE_FUNCTION void start_runs(int rank, bool is_only_target) {
    runs_ = Runs<Totals>(memory_ + cells_header_bytes, plan_.runs,
                         is_only_target ? tuned::least_runs : 0, rank);
  }

  /// All lanes of a warp call this together, after each item.
  template <AnyWarp Warp>
  KOKKOS_FORCEINLINE_FUNCTION void send_runs() {
    repeats_ += runs_.template send<Warp>(direct_.totals(), adds_of_item_);
    adds_ += adds_of_item_;
    adds_of_item_ = 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION void end_runs() { runs_ = {}; }

  /// Adds what this warp has seen. All its lanes call this together.
  template <AnyWarp Warp>
  KOKKOS_FORCEINLINE_FUNCTION void sample(ChunkSample& seen) const {
    if (plan_.kind == CellKind::none) return;
    constexpr unsigned most_counted = 1 << 20;
    const int adds = Warp::sum(static_cast<int>(min(adds_, most_counted)));
    seen.adds += adds;
    if (use_.kind() == CellKind::table)
      seen.misses += Warp::sum(static_cast<int>(min(misses_, most_counted)));
    if (adds > seen.busiest_adds) {
      seen.busiest_adds = adds;
      seen.runs = plan_.runs;
      seen.repeats = Warp::sum(repeats_);
    }
    // Lanes that have copies of their own never meet.
    if (1 << plan_.copy_bits >= gpu_lanes) return;
    const auto shares_with = [&](int lane) {
      return Warp::shuffle(last_slot_, lane % Warp::lanes) == last_slot_ && last_slot_ != no_slot &&
             lane != Warp::lane();
    };
    seen.repeating_lanes =
        max(seen.repeating_lanes, Warp::sum(shares_with(Warp::lane() + 1) ? 1 : 0));
    if (!minds_crowds<Rule> || use_.kind() != CellKind::private_bins) return;
    bool is_shared = false;
    for (int distance = 1; distance < min(int{Warp::lanes}, 8); ++distance)
      is_shared |= shares_with(Warp::lane() ^ distance);
    seen.crowded_lanes += Warp::sum(is_shared ? 1 : 0);
  }

  /// All threads of the team call this together, between barriers. Private bins are only emptied
  /// when they give way.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void end_chunk(const Team& team, const Chunking& next,
                                             bool is_last) const {
    if (is_last || use_.kind() == CellKind::table || use_.kind() != kind_for(next))
      Cells(memory_, use_).empty(team, direct_.totals());
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION CellKind kind_for(const Chunking& chunking) const {
    if (chunking.has_runs && plan_.runs > 0) return CellKind::runs;
    return minds_crowds<Rule> && chunking.is_crowded && plan_.lines > 0 ? CellKind::table
                                                                        : plan_.kind;
  }

  const DirectRoute<Totals> direct_;
  const CellsPlan plan_;
  const TouchedGroups touched_{};
  std::byte* memory_ = nullptr;
  // A kernel fixes these when it is compiled, so the tests of them vanish once its body is inlined.
  // They are no template parameters because a Sink has one type in every kernel.
  bool is_in_team_ = false;
  bool is_plain_ = false;

  Runs<Totals> runs_;
  int lines_ = 0;
  CellsUse use_;

  unsigned adds_of_item_ = 0;
  Slot last_slot_ = no_slot;
  Slot slot_before_ = no_slot;  ///< the last of the item before
  unsigned adds_ = 0;
  unsigned misses_ = 0;
  int repeats_ = 0;
};

}  // namespace winnow::detail
