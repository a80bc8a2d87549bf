// Accumulation by the teams of a GPU.
#pragma once

#include <winnow/detail/accumulate/gpu/direct.hpp>
#include <winnow/detail/accumulate/gpu/pairing.hpp>
#include <winnow/detail/accumulate/gpu/team_funnel.hpp>
#include <winnow/detail/memory/team_memory.hpp>

namespace winnow::detail {

template <AnyTeam Team, bool AllNear, class Rule, class Producer, class Walk>
struct TeamKernel {
  Producer producer;
  Walk walk;
  Round round;
  Destination<Rule> to;
  FarTotals<Rule> far;
  TeamPlan plan;
  RunningBadBins* running;
  Condition condition{};

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, std::byte* memory) const {
    if (!condition.is_met()) return;
    const Share share = share_for(team);
    if (to.section > 0 && share.section.count == 0) return;
    TeamFunnel<Rule> funnel(team, AllNear, plan, far, share.first_slot, memory);
    Intake<AllNear, TeamFunnel<Rule>, typename Producer::Terms> intake(to.layout, share.section,
                                                                       producer.terms(), funnel);
    using Shape = typename Walk::Shape;
    const auto feed = [&](BatchStart start) {
      producer.template feed<Shape>(start, intake);
      funnel.end_step(team);
    };
    if constexpr (AllNear) {
      for_own_batches(team, walk, feed);
    } else {
      constexpr int steps_per_filling =
          tuned::items_per_cache_filling / (Team::size * Shape::count);
      const Range steps = share.steps(round, step_count<Team>(walk), team.count());
      for (index_t step = steps.first; step < steps.last; ++step) {
        feed(walk.start_of(step * Team::size + team.rank()));
        if ((step + 1) % steps_per_filling == 0) funnel.empty_cache(team);
      }
    }
    funnel.close(team);
    const BadBins bad_bins = share.reports ? intake.bad_bins() : BadBins{};
    [[maybe_unused]] const bool wrote = to.report.gather(team, bad_bins, running, round.is_last());
    if constexpr (checks_totals<Rule>) {
      if (wrote && far.spool.ranges == 0) to.overflows.hand_to(to.report);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Share share_for(const Team& team) const {
    const Share alone{team.index(), team.index(), to.sections[to.section]};
    if constexpr (!AllNear && !std::same_as<Rule, ExactRule>) {
      if (plan.may_pair && team.count() % 2 == 0)
        return paired_if_scattered(team, alone, producer, to.layout, plan.window);
    }
    return alone;
  }
};

/// The launches of one section.
template <AnyTeam Team, class Exec, class Rule, class Producer, class Walk>
struct TeamLaunches {
  const Exec& exec;
  const Producer& producer;
  const Walk& walk;
  const Destination<Rule>& to;
  RunningBadBins* running;
  const AccumulatePlan& plan;
  int teams = plan.teams;

  /// An item has at most two terms in one slot.
  CommonTotals<Rule> common() const { return {to.totals, 2 * walk.items(), to.overflows}; }

  template <bool AllNear>
  void launch(const char* label, const TeamPlan& layout, Round round, const Spool<Rule>& spool,
              Condition condition) const {
    using Kernel = TeamKernel<Team, AllNear, Rule, Producer, Walk>;
    launch_with_memory<Team>(
        exec, label, teams, layout.bytes,
        Kernel{producer, walk, round, to, {common(), spool}, layout, running, condition});
  }

  void without_spool(Condition condition) const {
    const TeamPlan& layout = plan.team;
    if (layout.cache_bits == 0) {
      launch<true>("winnow::accumulate::in_window", layout, {0, 1}, {}, condition);
    } else {
      launch<false>("winnow::accumulate::through_cache", layout, {0, 1}, {}, condition);
    }
  }

  void directly() const {
    Team::launch(exec, "winnow::accumulate::direct", teams,
                 DirectKernel<Team, Rule, Producer>{producer, to.layout, to.sections[to.section],
                                                    common(), to.report, running});
  }

  void sample(bool* is_scattered) const {
    Team::launch(exec, "winnow::accumulate::sample", 1,
                 IsScatteredKernel<Team, Producer>{producer, to.layout, is_scattered});
  }

  /// Only scattered items go through the spool, which leaves a team little memory for its cache.
  /// A call that waits anyway finds that out first, and takes no memory for other items.
  void with_spool() const {
    Spool<Rule> spool{plan.spool};
    const bool waits = to.report.for_host != nullptr;
    if (waits) {
      const Readback<bool, Exec> is_scattered(exec);
      sample(is_scattered.data());
      if (!is_scattered.wait()) return without_spool({});
    }
    const int lists = teams * spool.ranges;
    const Scratch<bool, Exec> is_scattered(exec, 1);
    const SpareScratch<std::byte, Exec> spooled(exec, spool.bytes(lists));
    if (spooled.is_empty()) return without_spool({});
    spool.place_in(spooled.data(), lists);
    const Condition scattered{waits ? nullptr : is_scattered.data(), true};
    if (!waits) {
      sample(is_scattered.data());
      without_spool({is_scattered.data(), false});
    }
    const index_t rounds = ceil_div(walk.items(), index_t{lists} * spool.capacity);
    for (index_t number = 0; number < rounds; ++number) {
      launch<false>("winnow::accumulate::spool", plan.spooling_team, {number, rounds}, spool,
                    scattered);
      Team::launch(exec, "winnow::accumulate::unspool", lists,
                   UnspoolKernel<Team, Rule>{spool, common(), to.totals, scattered});
    }
    if constexpr (checks_totals<Rule>) report_overflows(exec, to.overflows, to.report);
  }
};

/// Enqueues a look for counts that `items` more could wrap around. Without any, later kernels are
/// spared the atomics that return the old count.
template <class Exec, class Rule>
Overflows surveyed(const Exec& exec, const Destination<Rule>& to, index_t items) {
  using Total = typename Rule::Total;
  launch_range(exec, "winnow::accumulate::find_full", to.totals.size,
               FindFullEntry<Total>{to.totals, static_cast<Total>(items), to.overflows.running});
  return {to.overflows.running, true};
}

/// Enqueues all contributions to one section.
template <AnyTeam Team, class Exec, class Rule, class Producer, class Walk>
void accumulate_on_gpu(const Exec& exec, const Producer& producer, const Walk& walk,
                       Destination<Rule> to) {
  AccumulateProblem problem = to.template problem<Team>(walk);
  problem.may_add_directly = may_add_directly<Rule, Producer>;
  const AccumulatePlan plan = plan_for(exec, problem);
  if constexpr (checks_totals<Rule>) {
    if (plan.looks_for_full_counts) to.overflows = surveyed(exec, to, walk.items());
  }
  const ZeroedScratch<RunningBadBins, Exec> running(exec, 1);
  const TeamLaunches<Team, Exec, Rule, Producer, Walk> launches{exec, producer,       walk,
                                                                to,   running.data(), plan};
  if constexpr (may_add_directly<Rule, Producer>) {
    if (plan.strategy == AccumulateStrategy::direct) return launches.directly();
  }
  if constexpr (!std::same_as<Rule, ExactRule>) {
    if (plan.strategy == AccumulateStrategy::spool) return launches.with_spool();
  }
  launches.without_spool({});
}

}  // namespace winnow::detail
