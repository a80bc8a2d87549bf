// Accumulation by the threads of a CPU.
#pragma once

#include <winnow/detail/accumulate/intake.hpp>
#include <winnow/detail/accumulate/cpu/thread_funnel.hpp>

namespace winnow::detail {

template <class Team, bool AllNear, class Rule, class Producer, class Walk>
struct ThreadKernel {
  using Shared = NoSharedMemory;

  Producer producer;
  Walk walk;
  Round round;
  Destination<Rule> to;
  ThreadPlan plan;
  std::byte* windows;
  Outboxes<Rule> outboxes;
  RunningStrays* running;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    auto* cells =
        reinterpret_cast<typename Rule::Partial*>(windows + team.index() * outboxes.stride);
    ThreadFunnel<Rule> funnel({plan.window, plan.copies, AllNear}, cells, outboxes, team.index());
    if (round.number == 0) funnel.clear();
    Intake intake(to.layout, to.sections[to.section], coverage_of<AllNear, Producer>, funnel);
    const Range steps = round.steps(walk.batches(), team.index(), team.count());
    for (index_t step = steps.first; step < steps.last; ++step)
      producer.template feed<typename Walk::Shape>(walk.place(step), intake);
    to.report.gather(team, intake.strays(), running, round.is_last());
    if (round.is_last()) funnel.close(team);
  }
};

/// Enqueues all contributions to one section.
template <class Team, class Exec, class Rule, class Producer, class Walk>
void accumulate_on_cpu(const Exec& exec, const Producer& producer, const Walk& walk,
                       const Destination<Rule>& to) {
  const int teams = accumulating_teams<Team>(exec, walk);
  const index_t items = ceil_div(walk.items(), teams);
  const index_t memory = most_team_memory<Team>(exec, teams);
  const index_t spare = Producer::repeatable ? to.spare_bytes : highest<index_t>;
  const ThreadPlan plan =
      plan_thread<Rule>(to.workload(items), max(memory, min(cpu_cached_bytes(), spare) / teams));

  // Beside a window the lists have little to hold, and need no rounds.
  constexpr index_t listed_beside_window = 4 << 10;
  const index_t listed =
      plan.window > 0 ? listed_beside_window : Outbox<Rule>::items_within(memory);
  const index_t rounds = plan.window > 0 ? 1 : max(ceil_div(items, listed), 1);

  const int stripes = Stripes<Rule>::count_for(teams);
  const auto shape = Outbox<Rule>::Shape::for_items(min(items, listed), stripes);
  const index_t outbox_bytes = plan.all_near ? 0 : kept_apart(shape.bytes(stripes));
  const index_t stride =
      outbox_bytes + kept_apart(sizeof(typename Rule::Partial) * plan.window * plan.copies);
  const Scratch<std::byte, Exec> own(exec, stride * teams);
  const ZeroedScratch<StripeLock, Exec> locks(exec, stripes);
  const ZeroedScratch<RunningStrays, Exec> running(exec, 1);
  const Outboxes<Rule> outboxes{
      {to.totals, teams, locks.data(), to.overflows}, shape, teams, own.data(), stride};

  const auto launch = [&]<bool AllNear>(const char* label, Round round) {
    Team::launch(
        exec, label, teams,
        ThreadKernel<Team, AllNear, Rule, Producer, Walk>{
            producer, walk, round, to, plan, own.data() + outbox_bytes, outboxes, running.data()});
  };
  if (plan.all_near) {
    launch.template operator()<true>("winnow::accumulate::in_window", {0, 1});
  } else {
    for (index_t number = 0; number < rounds; ++number) {
      launch.template operator()<false>("winnow::accumulate::through_outbox", {number, rounds});
      outboxes.deliver(exec);
    }
  }
  if constexpr (checks_totals<Rule>) report_overflows(exec, to.overflows, to.report);
}

}  // namespace winnow::detail
