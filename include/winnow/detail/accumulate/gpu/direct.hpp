// Few items for each bin, on a GPU. Setting up a team's memory would take longer than their
// atomics, so a thread per item adds straight to the totals.
#pragma once

#include <winnow/detail/accumulate/common_totals.hpp>
#include <winnow/detail/accumulate/intake.hpp>

namespace winnow::detail {

template <class AnyRule>
struct DirectFunnel {
  using Rule = AnyRule;

  const CommonTotals<Rule>& totals;

  KOKKOS_FORCEINLINE_FUNCTION void add(bool is_valid, Slot slot,
                                       typename Rule::Partial value) const {
    merge_lanes<Rule>(is_valid, slot, value);
    merge_crowds<Rule>(is_valid, slot, value);
    totals.add(is_valid, slot, value);
  }
};

template <AnyTeam Team, class Rule, FeedsItems Producer>
struct DirectKernel {
  using Shared = NoSharedMemory;

  Producer producer;
  TargetLayout layout;
  Section section;
  CommonTotals<Rule> totals;
  ErrorReport report;
  RunningBadBins* running;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    DirectFunnel<Rule> funnel{totals};
    Intake<false, DirectFunnel<Rule>, typename Producer::Terms> intake(layout, section,
                                                                       producer.terms(), funnel);
    const index_t item = index_t{team.index()} * Team::size + team.rank();
    if (item < producer.size()) producer.feed_item(item, intake);
    report.gather(team, intake.bad_bins(), running, true);
  }
};

/// Whether the kernel serves a rule. It neither reports overflows nor finds blocks of binades.
template <class Rule, class Producer>
inline constexpr bool may_add_directly =
    FeedsItems<Producer> && !checks_totals<Rule> && !std::same_as<Rule, ExactRule>;

}  // namespace winnow::detail
