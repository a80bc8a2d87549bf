// A GPU thread's way from a value to its total. Each stage keeps what it can from the next: a run
// in registers, runs across the warp, the team's window and cache, and the totals that all share.
// The first two cost more than the rest, so a warp takes them only while its slots repeat.
#pragma once

#include <winnow/detail/accumulate/gpu/cells.hpp>
#include <winnow/detail/accumulate/gpu/hot_rows.hpp>
#include <winnow/detail/accumulate/gpu/spool.hpp>

namespace winnow::detail {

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

  /// With `all_near` the window holds all slots. A kernel fixes that when it is compiled.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION TeamFunnel(const Team& team, bool all_near, const TeamPlan& plan,
                                         const FarTotals<Rule>& far, Slot first_slot,
                                         std::byte* memory)
      : all_near_(all_near),
        plan_(plan),
        common_{far.common, first_slot},
        spool_(team, far.spool, memory + plan.spool_at, plan.spool_room),
        cells_(memory, plan.cells() + (minds_crowds<Rule> ? HotRows::cells : 0)),
        hot_rows_(memory + plan.owners_at, plan.cells()),
        tags_(reinterpret_cast<Slot*>(memory + plan.tags_at)),
        rank_(team.rank()),
        copy_(team.rank() & (plan.copies - 1)),
        spools_(!all_near && far.spool.ranges > 0) {
    cells_.clear(team);
    if constexpr (minds_crowds<Rule>) hot_rows_.clear(team);
    for (int at = team.rank(); at < plan.cache_size(); at += Team::size) tags_[at] = no_slot;
    team.barrier();
  }

  /// Whether values go straight to their cells or totals, until the next watch.
  KOKKOS_FORCEINLINE_FUNCTION bool is_calm() const {
    return is_always_calm() ||
           (!watches_ && !spools_ && (has_runs_ | has_crowds_) == 0 && !swizzles_);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool swizzles() const { return minds_crowds<Rule> && swizzles_; }

  /// Changes nothing in a calm funnel, but lets the compiler drop half the code of `add`.
  KOKKOS_FORCEINLINE_FUNCTION void assume_calm() {
    watches_ = spools_ = false;
    has_runs_ = has_crowds_ = 0;
    swizzles_ = false;
  }

  /// Likewise, in a funnel that does not swizzle.
  KOKKOS_FORCEINLINE_FUNCTION void assume_no_swizzle() { swizzles_ = false; }

  /// Does nothing unless `is_valid`. Lanes that call this together may help each other.
  KOKKOS_FORCEINLINE_FUNCTION void add(bool is_valid, Slot slot, Partial value) {
    if (is_always_calm()) return store(is_valid, slot, value, false);
    bool hot = (watches_ && watch(is_valid, slot)) || in_turn_;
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
      hot = is_crowdable() && (merge_lanes<Rule>(is_valid, slot, value) || hot);
    } else {
      repeats_ += is_valid && slot == last_slot_ ? 1 : 0;
      last_slot_ = slot;
    }
    store(is_valid, slot, value, hot);
  }

  /// All threads of the team call this together, after each step.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void end_step(const Team& team) {
    Team::Warp::barrier();
    if (spools_) spool_.flush(team, common_.all, false);
    watches_ = true;
    if constexpr (minds_crowds<Rule>) {
      if (is_first_step_ && plan_.copies < bank_row) swizzle_if_strided(team);
    }
    is_first_step_ = false;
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
    if (all_near_) fold_copies(team);
    // Teams start at different slots, so that they do not queue for the same ones.
    const auto start = static_cast<int>(index_t{plan_.window} * team.index() / team.count());
    for (int done = team.rank(); done < plan_.window; done += Team::size) {
      const int at = start + done - (start + done < plan_.window ? 0 : plan_.window);
      const Partial partial = cells_.take(in_window(at) * plan_.copies);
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

  /// Makes up for an exact cell that has wrapped. Not a lambda, which a compiler may leave a call
  /// that keeps the whole funnel in memory.
  struct Wrapped {
    Common common;
    Slot slot;

    KOKKOS_FORCEINLINE_FUNCTION void operator()(bool is_negative) const {
      WINNOW_DO_NOT_UNROLL
      for (int j = 0; j < 4; ++j)
        common.all.add_alone(common.first + slot, Rule::quarter_of_range(is_negative));
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION bool is_always_calm() const {
    return all_near_ && !Rule::combines_runs;
  }

  /// Whether two lanes of a warp can meet in one cell.
  KOKKOS_FORCEINLINE_FUNCTION bool is_crowdable() const {
    return !all_near_ || plan_.copies < gpu_lanes;
  }

  /// Looks for runs and crowds, once per batch. Returns whether this lane's
  /// slot is that of the next.
  KOKKOS_FORCEINLINE_FUNCTION bool watch(bool is_valid, Slot slot) {
    const Neighbours neighbours = compare_neighbours(is_valid, slot);
    in_turn_ = minds_crowds<Rule> && is_crowdable() && has_period(is_valid, slot);
    const bool crowds =
        in_turn_ || (minds_crowds<Rule> && neighbours.any_repeats && is_crowdable());
    has_runs_ = neighbours.have_runs || OwnWarp::most_active(repeats_ > 0) ? tuned::patience
                                                                           : max(has_runs_ - 1, 0);
    has_crowds_ = crowds ? tuned::patience : max(has_crowds_ - 1, 0);
    repeats_ = 0;
    watches_ = false;
    return neighbours.repeats;
  }

  /// Whether a few slots take turns, as interleaved x, y and z do. Each watch tries another period.
  KOKKOS_FORCEINLINE_FUNCTION bool has_period(bool is_valid, Slot slot) {
    if (!OwnWarp::is_whole()) return false;
    const bool repeats = OwnWarp::shuffle(slot, OwnWarp::lane() + period_) == slot && is_valid;
    if (OwnWarp::ballot(repeats).count() >= tuned::least_merged_lanes) return true;
    period_ = period_ == tuned::longest_period ? 2 : period_ + 1;
    return false;
  }

  /// The last row of the window may be short, and so is never swizzled.
  KOKKOS_FORCEINLINE_FUNCTION int in_window(Slot slot) const {
    if (!minds_crowds<Rule> || !swizzles_) return static_cast<int>(slot);
    return static_cast<int>(
        (slot | (bank_row - 1)) < static_cast<Slot>(plan_.window) ? swizzled(slot) : slot);
  }

  /// Slots at a stride meet in a few banks. Swizzling them would cost all other data 3%, so a team
  /// turns to it only if its first step had such slots.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void swizzle_if_strided(const Team& team) {
    const Slot next = Team::Warp::shuffle(last_slot_, (Team::Warp::lane() + 1) % Team::Warp::lanes);
    if (2 * team.votes(next != last_slot_ && (next - last_slot_) % 4 == 0) < Team::size) return;
    team.barrier();
    hot_rows_.settle(team, cells_);
    team.barrier();
    swizzles_ = true;
    for (int cell = team.rank(); cell < plan_.window * plan_.copies; cell += Team::size) {
      const int other = in_window(cell / plan_.copies) * plan_.copies + cell % plan_.copies;
      if (other <= cell) continue;
      const Partial own = cells_.take(cell);
      cells_.add(cell, cells_.take(other), Wrapped{common_, 0});
      cells_.add(other, own, Wrapped{common_, 0});
    }
    team.barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(bool is_valid, Slot slot, const Partial& value, bool hot) {
    if (all_near_) {
      if (is_valid) add_to_cell(in_window(slot) * plan_.copies, copy_, slot, value, hot);
      return;
    }
    // Each stage ends before the next begins, so that the lanes take it together.
    const bool is_near = is_valid && slot < static_cast<Slot>(plan_.window);
    int cell = is_near ? in_window(slot) : -1;
    if (is_valid && !is_near) cell = cached_cell(slot);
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
    cells_.add(cell, value, Wrapped{common_, slot});
  }

  /// Leaves each slot's partial in its first copy.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void fold_copies(const Team& team) const {
    for (int level = bit_width(plan_.copies) - 2; level >= 0; --level) {
      const int half = 1 << level;
      for (int pair = team.rank(); pair < plan_.window * half; pair += Team::size) {
        const int cell = (pair >> level) * plan_.copies + (pair & (half - 1));
        cells_.add(cell, cells_.take(cell + half),
                   Wrapped{common_, static_cast<Slot>(pair >> level)});
      }
      team.barrier();
    }
  }

  bool all_near_;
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
  int period_ = 2;
  bool in_turn_ = false;  ///< a few slots take turns in this batch, so all of them are hot
  bool is_first_step_ = true;
  bool swizzles_ = false;  ///< the same in all threads
  Slot last_slot_ = no_slot;
  Slot run_slot_ = no_slot;
  Partial run_{};
};

}  // namespace winnow::detail
