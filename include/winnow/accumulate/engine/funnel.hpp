// One thread's way from a value to its total. Each stage keeps what it can from the next: a run in
// registers, runs across the warp, the team's window and cache, and the totals that all share.
#pragma once

#include <winnow/accumulate/engine/common_totals.hpp>
#include <winnow/accumulate/engine/plan.hpp>

namespace winnow::detail {

/// A kernel fixes these when it is compiled, so the tests of them vanish once its body is inlined.
/// They are not template parameters because a Sink has one type under every strategy.
struct Strategy {
  bool alone;       ///< the team is one CPU thread
  bool all_near;    ///< the window holds all slots
  bool in_batches;  ///< each step brings all lanes as many values
};

template <class Rule>
struct FarTotals {
  Slots<typename Rule::Total> slots;
  CommonTotals<Rule> common;
  StripeLock* locks;
  Spool<Rule> spool{};
};

template <class Rule>
class Funnel {
  using Partial = typename Rule::Partial;
  static constexpr std::uint32_t no_tag = ~0U;
  static constexpr int uncrowded_copies = 32;

 public:
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION Funnel(const Team& team, Strategy strategy, const Plan& plan,
                                     const FarTotals<Rule>& far, std::byte* memory)
      : strategy_(strategy),
        plan_(plan),
        common_(far.common),
        spool_(team, far.spool, memory + plan.far_at, plan.spool_room),
        own_cells_(memory, plan.cells()),
        team_cells_(memory, plan.cells() + (minds_crowds<Rule> ? HotRows::cells : 0)),
        hot_rows_(memory + plan.tags_at - (minds_crowds<Rule> ? HotRows::bytes : 0), plan.cells()),
        tags_(reinterpret_cast<std::uint32_t*>(memory + plan.tags_at)),
        rank_(team.rank()),
        copy_(team.rank() & (plan.copies - 1)) {
    if (strategy.alone) {
      locked_ = {far.slots, far.locks,
                 reinterpret_cast<typename LockedTotals<Rule>::Batches*>(memory + plan.far_at)};
      own_cells_.clear(team);
    } else {
      team_cells_.clear(team);
      if constexpr (minds_crowds<Rule>) hot_rows_.clear(team);
    }
    for (int at = team.rank(); at < plan.cache_size(); at += Team::size) tags_[at] = no_tag;
    team.barrier();
  }

  /// Does nothing unless `holds`. Lanes that call this together may help each other.
  KOKKOS_FORCEINLINE_FUNCTION void add(bool holds, index_t slot, const Partial& value) {
    if (strategy_.all_near && (strategy_.alone || !Rule::combines_runs)) {
      if (holds) add_to_cell(static_cast<int>(slot) * plan_.copies + copy_, slot, value);
      if (strategy_.alone) copy_ = (copy_ + 1) & (plan_.copies - 1);
      return;
    }
    if (is_quick(holds, slot)) {
      if (holds) add_to_cell(static_cast<int>(slot), slot, value);
      return;
    }
    const bool continues = is_run_slot(slot) && Rule::can_grow(run_);
    deliver(holds && !continues && !is_run_slot(no_index));
    if (!holds) return;
    run_ = continues ? Rule::combine(run_, value) : value;
    run_slot_ = slot;
  }

  /// All threads of the team call this together, after each step.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void end_step(const Team& team) {
    Team::Warp::barrier();
    if (!strategy_.all_near && strategy_.in_batches) spool_.flush(team, common_);
    watched_ = max(watched_, 1);
  }

  /// All threads of the team call this together. It makes room for the slots that are hot next.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void empty_cache(const Team& team) {
    team.barrier();
    if constexpr (minds_crowds<Rule>) {
      if (!strategy_.alone) hot_rows_.settle(team, team_cells_);
      team.barrier();
    }
    for (int at = team.rank(); at < plan_.cache_size(); at += Team::size) {
      const std::uint32_t tag = tags_[at];
      tags_[at] = no_tag;
      add_far(tag != no_tag, index_t{tag} << plan_.cache_bits | cache_place(at, tag),
              take(plan_.window + at));
    }
    team.barrier();
  }

  /// All threads of the team call this together, after their last `add`.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void close(const Team& team) {
    deliver(run_slot_ != no_index);
    empty_cache(team);
    end_step(team);
    fold_copies(team);
    // Teams start at different slots, so that they do not queue for the same ones.
    const auto start = static_cast<int>(index_t{plan_.window} * team.index() / team.count());
    for (int done = team.rank(); done < plan_.window; done += Team::size) {
      const int at = start + done - (start + done < plan_.window ? 0 : plan_.window);
      const Partial partial = take(at * plan_.copies);
      add_far(!Rule::is_identity(partial), at, partial);
    }
    if (strategy_.alone) locked_.close(locked_stripes * team.index() / team.count());
  }

 private:
  /// Not a lambda, which a compiler may leave a call that keeps the whole funnel in memory.
  struct Spill {
    const Funnel& funnel;
    index_t slot;

    KOKKOS_FORCEINLINE_FUNCTION void operator()(const Partial& value) const {
      funnel.add_far(true, slot, value);
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION bool is_run_slot(index_t slot) const {
    return strategy_.all_near ? static_cast<int>(slot) == static_cast<int>(run_slot_)
                              : slot == run_slot_;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_watching() const {
    return !strategy_.alone && watched_ > 0 &&
           (!strategy_.all_near || plan_.copies < uncrowded_copies);
  }

  /// Lanes compare their slots once a step, and then for as long as that keeps finding equal ones.
  KOKKOS_FORCEINLINE_FUNCTION Neighbours watch(bool holds, index_t slot) {
    constexpr int patience = 32;
    if (!is_watching()) return {};
    const Neighbours neighbours = compare_neighbours(holds, slot);
    watched_ = neighbours.any_repeats
                   ? patience
                   : watched_ - (strategy_.in_batches && neighbours.any_holds ? 1 : 0);
    return neighbours;
  }

  /// The slots of an exact sum seldom all fit the window, though its values mostly do. Those are
  /// spared the stages between, where arithmetic on 128 bits is dear.
  KOKKOS_FORCEINLINE_FUNCTION bool is_quick(bool holds, index_t slot) const {
    if (!std::same_as<Rule, ExactRule> || strategy_.all_near) return false;
    const bool fits = !holds || slot < plan_.window;
    return strategy_.alone ? fits
                           : !compare_neighbours(holds, slot).have_runs && holds_for_all(fits);
  }

  KOKKOS_FORCEINLINE_FUNCTION void deliver(bool holds) {
    Partial value = run_;
    const Neighbours neighbours = watch(holds, run_slot_);
    if (neighbours.have_runs) {
      holds = merge_lane_runs(
          holds, run_slot_, value,
          [](const Partial& left, const Partial& right) { return Rule::combine(left, right); });
    }
    if (strategy_.all_near) {
      const int first_copy = static_cast<int>(run_slot_) * plan_.copies;
      if (holds) add_to_cell(spread(first_copy, first_copy + copy_, neighbours), run_slot_, value);
      return;
    }
    const int cell = run_slot_ < plan_.window ? static_cast<int>(run_slot_)
                     : holds                  ? cached_cell(run_slot_)
                                              : -1;
    if (holds && cell >= 0) add_to_cell(spread(cell, cell, neighbours), run_slot_, value);
    holds = holds && cell < 0 && !(strategy_.in_batches && spool_.push(run_slot_, value));
    add_far(holds, run_slot_, value);
  }

  KOKKOS_FORCEINLINE_FUNCTION int spread(int first_copy, int cell, Neighbours neighbours) const {
    if (!minds_crowds<Rule> || !is_watching()) return cell;
    return hot_rows_.choose(first_copy, cell, neighbours.repeats, rank_);
  }

  /// Mixes the tag into the low bits of a slot, and turns the result back into those bits.
  KOKKOS_FORCEINLINE_FUNCTION int cache_place(std::uint32_t low, std::uint32_t tag) const {
    return static_cast<int>((low ^ (tag * golden_word >> 16U)) & (plan_.cache_size() - 1));
  }

  /// The first slot to come takes a cell, and a hot slot is likely to be that. -1 if it is taken.
  KOKKOS_FORCEINLINE_FUNCTION int cached_cell(index_t slot) const {
    const auto tag = static_cast<std::uint32_t>(slot >> plan_.cache_bits);
    const int at = cache_place(static_cast<std::uint32_t>(slot), tag);
    std::uint32_t held = load_relaxed(tags_ + at);
    if (held == no_tag && strategy_.alone) {
      tags_[at] = tag;
    } else if (held == no_tag) {
      held = shared_compare_exchange(tags_ + at, no_tag, tag);
    }
    return held == tag || held == no_tag ? plan_.window + at : -1;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_to_cell(int cell, index_t slot, const Partial& value) const {
    const Spill spill{*this, slot};
    if (strategy_.alone) {
      own_cells_.add_alone(cell, value, spill);
    } else {
      team_cells_.add(cell, value, spill);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Partial take(int cell) const {
    return strategy_.alone ? own_cells_.take(cell) : team_cells_.take(cell);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_far(bool holds, index_t slot, const Partial& value) const {
    if (!strategy_.alone) {
      common_.add(holds, slot, value);
    } else if (holds) {
      locked_.add(slot, value);
    }
  }

  /// Leaves each slot's partial in its first copy.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void fold_copies(const Team& team) const {
    for (int level = bit_width(plan_.copies) - 2; strategy_.all_near && level >= 0; --level) {
      const int half = 1 << level;
      for (int pair = team.rank(); pair < plan_.window * half; pair += Team::size) {
        const int cell = (pair >> level) * plan_.copies + (pair & (half - 1));
        add_to_cell(cell, pair >> level, take(cell + half));
      }
      team.barrier();
    }
  }

  Strategy strategy_;
  const Plan plan_;
  const CommonTotals<Rule>& common_;
  LockedTotals<Rule> locked_;
  SpoolWriter<Rule> spool_;
  PlainCells<Rule> own_cells_;
  team_cells_t<Rule> team_cells_;
  HotRows hot_rows_;
  std::uint32_t* tags_;
  int rank_;
  int copy_;
  int watched_ = 1;  ///< the values to come for which lanes compare their slots
  index_t run_slot_ = no_index;
  Partial run_{};
};

}  // namespace winnow::detail
