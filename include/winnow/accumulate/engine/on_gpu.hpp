// Accumulation by the teams of a GPU.
#pragma once

#include <winnow/accumulate/engine/pairing.hpp>
#include <winnow/accumulate/engine/team_funnel.hpp>
#include <winnow/core/team_memory.hpp>

#include <optional>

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

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, std::byte* memory) const {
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

/// Enqueues all contributions to one section.
template <class Team, class Exec, class Rule, class Producer, class Walk>
void accumulate_on_gpu(const Exec& exec, const Producer& producer, const Walk& walk,
                       const Destination<Rule>& to) {
  const index_t items = walk.items();
  const int teams = accumulating_teams<Team>(exec, walk);
  Spool<Rule> spool = plan_spool<Rule>(to.totals.size, items, teams, to.spare_bytes);
  const TeamPlan plan = TeamPlanner<Rule>::plan(to.workload(ceil_div(items, teams)), spool.ranges,
                                                most_team_memory<Team>(exec, teams));

  const ZeroedScratch<RunningStrays, Exec> running(exec, 1);
  const int lists = teams * spool.ranges;
  const index_t room = index_t{lists} * spool.capacity;
  std::optional<Scratch<std::byte, Exec>> spooled;
  if (lists > 0) spool.place_in(spooled.emplace(exec, spool.bytes(lists)).data(), lists);
  // An item has at most two terms in one slot.
  const FarTotals<Rule> far{{to.totals, 2 * items}, spool};

  const auto launch = [&]<bool AllNear>(const char* label, Round round) {
    using Kernel = TeamKernel<Team, AllNear, Rule, Producer, Walk>;
    launch_with_memory<Team>(exec, label, teams, plan.bytes,
                             Kernel{producer, walk, round, to, far, plan, running.data()});
  };
  if (plan.cache_bits == 0)
    return launch.template operator()<true>("winnow::accumulate::in_window", {0, 1});
  const index_t rounds = room == 0 ? 1 : ceil_div(items, room);
  for (index_t number = 0; number < rounds; ++number) {
    launch.template operator()<false>("winnow::accumulate::through_cache", {number, rounds});
    if constexpr (Producer::repeatable) {
      if (lists > 0)
        Team::launch(exec, "winnow::accumulate::unspool", lists,
                     UnspoolKernel<Team, Rule>{spool, far.common, to.totals});
    }
  }
}

}  // namespace winnow::detail
