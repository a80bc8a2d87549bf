// A GPU thread's way from a value to its total. Each stage keeps what it can from the next: a run
// in registers, runs across the warp, the team's window and cache, and the totals that all share.
// The first two cost more than the rest, so a warp takes them only while its slots repeat.
#pragma once

#include <winnow/detail/accumulate/gpu/cells.hpp>
#include <winnow/detail/accumulate/gpu/hot_rows.hpp>
#include <winnow/detail/accumulate/gpu/spool.hpp>

namespace winnow::detail {

/// A kernel fixes these when it is compiled, so the tests of them vanish once its body is inlined.
/// They are not template parameters because a Sink has one type under every strategy.
struct FunnelMode {
  bool all_near;    ///< the window holds all slots
  bool in_batches;  ///< each step brings all lanes as many values
};

template <class Rule>
struct FarTotals {
  CommonTotals<Rule> common;
  Spool<Rule> spool{};
};

template <class AccumulationRule>
class TeamFunnel {
 public:
  using Rule = AccumulationRule;
  using Partial = typename Rule::Partial;

  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION TeamFunnel(const Team& team, FunnelMode mode, const TeamPlan& plan,
                                         const FarTotals<Rule>& far, Slot first_slot,
                                         std::byte* memory)
      : mode_(mode),
        plan_(plan),
        common_{far.common, first_slot},
        spool_(team, far.spool, memory + plan.spool_at, plan.spool_room),
        cells_(memory, plan.cells() + (minds_crowds<Rule> ? HotRows::cells : 0)),
        hot_rows_(memory + plan.owners_at, plan.cells()),
        tags_(reinterpret_cast<Slot*>(memory + plan.tags_at)),
        rank_(team.rank()),
        copy_(team.rank() & (plan.copies - 1)),
        spools_(!mode.all_near && mode.in_batches && far.spool.ranges > 0) {
    cells_.clear(team);
    if constexpr (minds_crowds<Rule>) hot_rows_.clear(team);
    for (int at = team.rank(); at < plan.cache_size(); at += Team::size) tags_[at] = no_slot;
    team.barrier();
  }

  /// Whether values go straight to their cells or totals, until the next watch.
  KOKKOS_FORCEINLINE_FUNCTION bool is_calm() const {
    return is_always_calm() || (!watches_ && !spools_ && (has_runs_ | has_crowds_) == 0);
  }

  /// Changes nothing in a calm funnel, but lets the compiler drop half the code of `add`.
  KOKKOS_FORCEINLINE_FUNCTION void assume_calm() {
    watches_ = spools_ = false;
    has_runs_ = has_crowds_ = 0;
  }

  /// Does nothing unless `is_valid`. Lanes that call this together may help each other.
  KOKKOS_FORCEINLINE_FUNCTION void add(bool is_valid, Slot slot, Partial value) {
    if (is_always_calm()) return store(is_valid, slot, value, false);
    bool hot = watches_ && watch(is_valid, slot);
    if (has_runs_ > 0) {
      const bool continues = slot == run_slot_ && Rule::can_grow(run_);
      const Slot ended_slot = run_slot_;
      const Partial ended = run_;
      if (is_valid) {
        run_ = continues ? Rule::combine(ended, value) : value;
        run_slot_ = slot;
        repeats_ += continues ? 1 : 0;
      }
      is_valid = is_valid && !continues && ended_slot != no_slot;
      if (!OwnWarp::any_active(is_valid)) return;
      slot = ended_slot;
      value = ended;
      hot = is_crowdable() && merge_lanes<Rule>(is_valid, slot, value);
    } else {
      repeats_ += is_valid && slot == last_slot_ ? 1 : 0;
      last_slot_ = slot;
    }
    store(is_valid, slot, value, hot);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_far(index_t slot, const Partial& value) const {
    common_.all.add(true, slot, value);
  }

  /// All threads of the team call this together, after each step.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void end_step(const Team& team) {
    Team::Warp::barrier();
    if (spools_) spool_.flush(team, common_.all, false);
    watches_ = true;
  }

  /// All threads of the team call this together. It makes room for the slots that are hot next.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void empty_cache(const Team& team) {
    team.barrier();
    if constexpr (minds_crowds<Rule>) {
      hot_rows_.settle(team, cells_);
      team.barrier();
    }
    for (int at = team.rank(); at < plan_.cache_size(); at += Team::size) {
      const Slot slot = tags_[at];
      tags_[at] = no_slot;
      common_.add(slot != no_slot, slot, cells_.take(plan_.window + at));
    }
    team.barrier();
  }

  /// All threads of the team call this together, after their last `add`.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void close(const Team& team) {
    bool is_valid = run_slot_ != no_slot;
    merge_lanes<Rule>(is_valid, run_slot_, run_);
    store(is_valid, run_slot_, run_, false);
    empty_cache(team);
    if (spools_) spool_.flush(team, common_.all, true);
    if (mode_.all_near) fold_copies(team);
    // Teams start at different slots, so that they do not queue for the same ones.
    const auto start = static_cast<int>(index_t{plan_.window} * team.index() / team.count());
    for (int done = team.rank(); done < plan_.window; done += Team::size) {
      const int at = start + done - (start + done < plan_.window ? 0 : plan_.window);
      const Partial partial = cells_.take(at * plan_.copies);
      common_.add(!Rule::is_identity(partial), at, partial);
    }
  }

 private:
  /// The common totals, by this team's slots.
  struct Common {
    const CommonTotals<Rule>& all;
    Slot first;

    KOKKOS_FORCEINLINE_FUNCTION void add(bool is_valid, Slot slot, const Partial& value) const {
      all.add(is_valid, first + slot, value);
    }
  };

  /// Takes what outgrows an exact cell. Not a lambda, which a compiler may leave a call that keeps
  /// the whole funnel in memory.
  struct Spill {
    Common common;
    Slot slot;

    KOKKOS_FORCEINLINE_FUNCTION void operator()(const Partial& value) const {
      common.all.add_alone(common.first + slot, value);
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION bool is_always_calm() const {
    return mode_.all_near && !Rule::combines_runs;
  }

  /// Whether two lanes of a warp can meet in one cell.
  KOKKOS_FORCEINLINE_FUNCTION bool is_crowdable() const {
    return !mode_.all_near || plan_.copies < gpu_lanes;
  }

  /// Looks for runs and crowds, once per batch or else at every value. Returns whether this lane's
  /// slot is that of the next.
  KOKKOS_FORCEINLINE_FUNCTION bool watch(bool is_valid, Slot slot) {
    const int patience = mode_.in_batches ? tuned::patience_in_batches : tuned::patience_in_bodies;
    const Neighbours neighbours = compare_neighbours(is_valid, slot);
    const bool crowds = minds_crowds<Rule> && neighbours.any_repeats && is_crowdable();
    has_runs_ = neighbours.have_runs || OwnWarp::most_active(repeats_ > 0) ? patience
                                                                           : max(has_runs_ - 1, 0);
    has_crowds_ = crowds ? patience : max(has_crowds_ - 1, 0);
    repeats_ = 0;
    watches_ = !mode_.in_batches;
    return neighbours.repeats;
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(bool is_valid, Slot slot, const Partial& value, bool hot) {
    if (mode_.all_near) {
      if (is_valid) add_to_cell(static_cast<int>(slot) * plan_.copies, copy_, slot, value, hot);
      return;
    }
    // Each stage ends before the next begins, so that the lanes take it together.
    const bool in_window = is_valid && slot < static_cast<Slot>(plan_.window);
    int cell = in_window ? static_cast<int>(slot) : -1;
    if (is_valid && !in_window) cell = cached_cell(slot);
    if (cell >= 0) add_to_cell(cell, 0, slot, value, hot);
    is_valid = is_valid && cell < 0;
    if (spools_) is_valid = is_valid && !spool_.push(slot, value);
    common_.add(is_valid, slot, value);
  }

  /// The first slot to come takes a cell, and a hot slot is likely to be that. -1 if it is taken.
  KOKKOS_FORCEINLINE_FUNCTION int cached_cell(Slot slot) const {
    const auto at = static_cast<int>(slot * golden_word >> (word_bits - plan_.cache_bits));
    Slot held = load_relaxed(tags_ + at);
    if (held == no_slot) [[unlikely]] {
      held = shared_compare_exchange(tags_ + at, no_slot, slot);
      if (held == no_slot) held = slot;
    }
    return held == slot ? plan_.window + at : -1;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_to_cell(int first_copy, int copy, Slot slot,
                                               const Partial& value, bool hot) const {
    const int cell = minds_crowds<Rule> && has_crowds_ > 0
                         ? hot_rows_.choose(first_copy, first_copy + copy, hot, rank_)
                         : first_copy + copy;
    cells_.add(cell, value, Spill{common_, slot});
  }

  /// Leaves each slot's partial in its first copy.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void fold_copies(const Team& team) const {
    for (int level = bit_width(plan_.copies) - 2; level >= 0; --level) {
      const int half = 1 << level;
      for (int pair = team.rank(); pair < plan_.window * half; pair += Team::size) {
        const int cell = (pair >> level) * plan_.copies + (pair & (half - 1));
        cells_.add(cell, cells_.take(cell + half),
                   Spill{common_, static_cast<Slot>(pair >> level)});
      }
      team.barrier();
    }
  }

  FunnelMode mode_;
  const TeamPlan plan_;
  const Common common_;
  SpoolWriter<Rule> spool_;
  team_cells_t<Rule> cells_;
  HotRows hot_rows_;
  Slot* tags_;
  int rank_;
  int copy_;
  bool spools_;

  bool watches_ = true;
  int repeats_ = 0;     ///< since the last watch, how often this lane had a slot twice in a row
  int has_runs_ = 0;    ///< for so many more watches
  int has_crowds_ = 0;  ///< likewise
  Slot last_slot_ = no_slot;
  Slot run_slot_ = no_slot;
  Partial run_{};
};

}  // namespace winnow::detail
