// The kernel of all accumulation. A producer's `feed<Shape>(place, intake)` contributes one batch
// of its walk. It also names its `team_for<Exec>`, and says whether it is `repeatable`.
#pragma once

#include <winnow/accumulate/engine/intake.hpp>
#include <winnow/core/team_memory.hpp>
#include <winnow/core/walk.hpp>

namespace winnow::detail {

/// Where one launch puts its values.
template <class Rule>
struct Destination {
  Layout layout;
  Sections sections;
  index_t section;
  Slots<typename Rule::Total> totals;
  StrayReport report;
  index_t spare_bytes = 0;  ///< that a spool may take
};

/// The steps of the walk that one launch takes.
struct Round {
  Range steps;
  bool is_last;
};

template <class Team, bool AllNear, class Rule, class Producer, class Walk>
struct AccumulateKernel {
  Producer producer;
  Walk walk;
  Round round;
  Destination<Rule> to;
  FarTotals<Rule> far;
  Plan plan;
  RunningStrays* running;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, std::byte* memory) const {
    const Section section = to.sections[to.section];
    if (to.section > 0 && section.count == 0) return;
    Funnel<Rule> funnel(team, {Team::size == 1, AllNear, Team::size > 1 && Producer::repeatable},
                        plan, far, memory);
    Intake<Rule> intake(to.layout, section, AllNear, funnel);
    using Shape = typename Walk::Shape;
    const auto feed = [&](Place place) {
      producer.template feed<Shape>(place, intake);
      funnel.end_step(team);
    };
    if constexpr (AllNear) {
      for_own_batches(team, walk, feed);
    } else {
      // Consecutive items tend to share their bins, so a team with a cache keeps to one share.
      constexpr int items_per_stint = Team::size == 1 ? 1 << 16 : 1 << 18;
      constexpr int stint = items_per_stint / (Team::size * Shape::count);
      const Range steps =
          share_of(round.steps.last - round.steps.first, team.index(), team.count());
      for (index_t step = steps.first; step < steps.last; ++step) {
        feed(walk.place((round.steps.first + step) * Team::size + team.rank()));
        if ((step + 1) % stint == 0) funnel.empty_cache(team);
      }
    }
    funnel.close(team);
    intake.strays().add_to(&running->strays);
    if (round.is_last) to.report.gather(team, {}, running);
  }
};

template <class Walk>
index_t items_of(const Walk& walk) {
  return walk.batches() * Walk::Shape::count;
}

/// Enqueues all contributions to one section.
template <class Exec, class Rule, class Producer, class Walk>
void accumulate_section(const Exec& exec, const Producer& producer, const Walk& walk,
                        const Destination<Rule>& to) {
  using Team = typename Producer::template team_for<Exec>;
  constexpr bool alone = Team::size == 1;
  const index_t items = items_of(walk);
  const int teams = max(walking_teams<Team>(exec, walk), static_cast<int>(items >> 30) + 1);
  Spool<Rule> spool =
      alone ? Spool<Rule>{} : plan_spool<Rule>(to.totals.size, items, teams, to.spare_bytes);
  const bool whole = to.sections.found_blocks == nullptr && to.sections.places <= to.totals.size;
  const Workload work{to.totals.size, min(to.sections.places, to.totals.size), items / teams,
                      spool.ranges, whole};
  const Plan plan = make_plan<Rule>(work, alone, most_team_memory<Team>(exec, teams));

  const ZeroedScratch<RunningStrays, Exec> running(exec, 1);
  const ZeroedScratch<StripeLock, Exec> locks(exec, alone ? locked_stripes : 0);
  const int lists = teams * spool.ranges;
  const index_t room = index_t{lists} * spool.capacity;
  const Scratch<typename Spool<Rule>::Record, Exec> records(exec, room);
  const Scratch<std::uint32_t, Exec> sizes(exec, lists);
  spool.records = records.data();
  spool.sizes = sizes.data();
  // An item has at most two terms in one slot.
  const FarTotals<Rule> far{
      to.totals, {to.totals, 2 * items}, teams > 1 ? locks.data() : nullptr, spool};

  const index_t rounds = room == 0 ? 1 : ceil_div(items, room);
  for (index_t number = 0; number < rounds; ++number) {
    const Round round{share_of(step_count<Team>(walk), number, rounds), number + 1 == rounds};
    const auto launch = [&]<bool AllNear>(const char* label) {
      using Kernel = AccumulateKernel<Team, AllNear, Rule, Producer, Walk>;
      launch_with_memory<Team>(exec, label, teams, plan.bytes,
                               Kernel{producer, walk, round, to, far, plan, running.data()});
    };
    if (plan.cache_bits == 0)
      return launch.template operator()<true>("winnow::accumulate::in_window");
    launch.template operator()<false>("winnow::accumulate::through_cache");
    if constexpr (!alone && Producer::repeatable) {
      if (lists > 0)
        Team::launch(exec, "winnow::accumulate::unspool", lists,
                     UnspoolKernel<Team, Rule>{spool, far.common});
    }
  }
}

}  // namespace winnow::detail
