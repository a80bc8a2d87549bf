// Accumulation by the teams of a GPU.
#pragma once

#include <winnow/accumulate/engine/pairing.hpp>
#include <winnow/accumulate/engine/team_funnel.hpp>
#include <winnow/core/team_memory.hpp>

namespace winnow::detail {

template <class Team, bool AllNear, class Rule, class Producer, class Walk>
struct TeamKernel {
  Producer producer;
  Walk walk;
  Round round;
  Destination<Rule> to;
  FarTotals<Rule> far;
  TeamPlan plan;
  RunningStrays* running;
  Condition condition{};

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, std::byte* memory) const {
    if (!condition.holds()) return;
    const Share share = share_for(team);
    if (to.section > 0 && share.section.count == 0) return;
    TeamFunnel<Rule> funnel(team, {AllNear, Producer::repeatable}, plan, far, share.first_slot,
                            memory);
    Intake intake(to.layout, share.section, coverage_of<AllNear, Producer>, funnel);
    using Shape = typename Walk::Shape;
    const auto feed = [&](Place place) {
      producer.template feed<Shape>(place, intake);
      funnel.end_step(team);
    };
    if constexpr (AllNear) {
      for_own_batches(team, walk, feed);
    } else {
      constexpr int items_per_stint = 1 << 18;
      constexpr int stint = items_per_stint / (Team::size * Shape::count);
      const Range steps = share.steps(round, step_count<Team>(walk), team.count());
      for (index_t step = steps.first; step < steps.last; ++step) {
        feed(walk.place(step * Team::size + team.rank()));
        if ((step + 1) % stint == 0) funnel.empty_cache(team);
      }
    }
    funnel.close(team);
    to.report.gather(team, share.reports ? intake.strays() : Strays{}, running, round.is_last());
  }

  KOKKOS_FORCEINLINE_FUNCTION Share share_for(const Team& team) const {
    const Share alone{team.index(), team.index(), to.sections[to.section]};
    if constexpr (!AllNear && Producer::repeatable && !std::same_as<Rule, ExactRule>) {
      if (plan.may_pair && team.count() % 2 == 0)
        return paired_if_scattered(team, alone, producer, to.layout, plan.window);
    }
    return alone;
  }
};

/// The launches of one section.
template <class Team, class Exec, class Rule, class Producer, class Walk>
struct TeamLaunches {
  const Exec& exec;
  const Producer& producer;
  const Walk& walk;
  const Destination<Rule>& to;
  RunningStrays* running;
  int teams = accumulating_teams<Team>(exec, walk);

  TeamPlan plan(int spool_ranges) const {
    return TeamPlanner<Rule>::plan(to.workload(ceil_div(walk.items(), teams)), spool_ranges,
                                   most_team_memory<Team>(exec, teams));
  }

  /// An item has at most two terms in one slot.
  CommonTotals<Rule> common() const { return {to.totals, 2 * walk.items()}; }

  template <bool AllNear>
  void launch(const char* label, const TeamPlan& layout, Round round, const Spool<Rule>& spool,
              Condition condition) const {
    using Kernel = TeamKernel<Team, AllNear, Rule, Producer, Walk>;
    launch_with_memory<Team>(
        exec, label, teams, layout.bytes,
        Kernel{producer, walk, round, to, {common(), spool}, layout, running, condition});
  }

  void without_spool(Condition condition) const {
    const TeamPlan layout = plan(0);
    if (layout.cache_bits == 0) {
      launch<true>("winnow::accumulate::in_window", layout, {0, 1}, {}, condition);
    } else {
      launch<false>("winnow::accumulate::through_cache", layout, {0, 1}, {}, condition);
    }
  }

  /// Only scattered items go through the spool, which leaves a team little memory for its cache.
  void with_spool(Spool<Rule> spool) const {
    const int lists = teams * spool.ranges;
    const Scratch<std::byte, Exec> spooled(exec, spool.bytes(lists));
    const Scratch<bool, Exec> is_scattered(exec, 1);
    spool.place_in(spooled.data(), lists);
    Team::launch(exec, "winnow::accumulate::sample", 1,
                 IsScatteredKernel<Team, Producer>{producer, to.layout, is_scattered.data()});
    without_spool({is_scattered.data(), false});
    const Condition scattered{is_scattered.data(), true};
    const index_t rounds = ceil_div(walk.items(), index_t{lists} * spool.capacity);
    for (index_t number = 0; number < rounds; ++number) {
      launch<false>("winnow::accumulate::spool", plan(spool.ranges), {number, rounds}, spool,
                    scattered);
      Team::launch(exec, "winnow::accumulate::unspool", lists,
                   UnspoolKernel<Team, Rule>{spool, common(), to.totals, scattered});
    }
  }
};

/// Enqueues all contributions to one section.
template <class Team, class Exec, class Rule, class Producer, class Walk>
void accumulate_on_gpu(const Exec& exec, const Producer& producer, const Walk& walk,
                       const Destination<Rule>& to) {
  const ZeroedScratch<RunningStrays, Exec> running(exec, 1);
  const TeamLaunches<Team, Exec, Rule, Producer, Walk> launches{exec, producer, walk, to,
                                                                running.data()};
  if constexpr (Producer::repeatable && !std::same_as<Rule, ExactRule>) {
    const auto spool =
        plan_spool<Rule>(to.totals.size, walk.items(), launches.teams, to.spare_bytes);
    if (spool.capacity > 0) return launches.with_spool(spool);
  }
  launches.without_spool({});
}

}  // namespace winnow::detail
