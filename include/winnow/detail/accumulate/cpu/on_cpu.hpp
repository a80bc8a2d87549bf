// Accumulation by the threads of a CPU.
#pragma once

#include <winnow/detail/accumulate/cpu/thread_funnel.hpp>
#include <winnow/detail/accumulate/intake.hpp>
#include <winnow/detail/memory/team_memory.hpp>

namespace winnow::detail {

template <AnyTeam Team, bool AllNear, class Rule, class Producer, class Walk>
struct ThreadKernel {
  using Shared = NoSharedMemory;

  Producer producer;
  Walk walk;
  Round round;
  Destination<Rule> to;
  ThreadPlan plan;
  std::byte* windows;
  Outboxes<Rule> outboxes;
  RunningBadBins* running;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    auto* cells =
        reinterpret_cast<typename Rule::Partial*>(windows + team.index() * outboxes.stride);
    ThreadFunnel<Rule> funnel({plan.window, plan.copies, AllNear}, cells, outboxes, team.index());
    if (round.number == 0) funnel.clear();
    Intake<AllNear, ThreadFunnel<Rule>, typename Producer::Terms> intake(
        to.layout, to.sections[to.section], producer.terms(), funnel);
    const Range steps = round.steps(walk.batches(), team.index(), team.count());
    for (index_t step = steps.first; step < steps.last; ++step)
      producer.template feed<typename Walk::Shape>(walk.start_of(step), intake);
    to.report.gather(team, intake.bad_bins(), running, round.is_last());
    if (round.is_last()) funnel.close(team);
  }
};

/// Enqueues all contributions to one section.
template <AnyTeam Team, class Exec, class Rule, class Producer, class Walk>
void accumulate_on_cpu(const Exec& exec, const Producer& producer, const Walk& walk,
                       const Destination<Rule>& to) {
  const AccumulatePlan plan = plan_for(exec, to.template problem<Team>(walk));
  const int teams = plan.teams;
  const index_t window_bytes =
      sizeof(typename Rule::Partial) * plan.thread.window * plan.thread.copies;
  const index_t stride = plan.outbox.bytes + kept_apart(window_bytes);
  const Scratch<std::byte, Exec> own(exec, stride * teams);
  const ZeroedScratch<StripeLock, Exec> locks(exec, stripes_for(teams));
  const ZeroedScratch<RunningBadBins, Exec> running(exec, 1);
  const Outboxes<Rule> outboxes{
      {to.totals, teams, locks.data(), to.overflows}, plan.outbox, teams, own.data(), stride};

  const auto launch = [&]<bool AllNear>(const char* label, Round round) {
    Team::launch(exec, label, teams,
                 ThreadKernel<Team, AllNear, Rule, Producer, Walk>{
                     producer, walk, round, to, plan.thread, own.data() + plan.outbox.bytes,
                     outboxes, running.data()});
  };
  if (plan.strategy == AccumulateStrategy::window) {
    launch.template operator()<true>("winnow::accumulate::in_window", {0, 1});
  } else {
    for (index_t number = 0; number < plan.rounds; ++number) {
      launch.template operator()<false>("winnow::accumulate::through_outbox",
                                        {number, plan.rounds});
      outboxes.deliver(exec);
    }
  }
  if constexpr (checks_totals<Rule>) report_overflows(exec, to.overflows, to.report);
}

}  // namespace winnow::detail
