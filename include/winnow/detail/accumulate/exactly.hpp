// Exact accumulation. With few bins, each has a slot for every block. With more, a first read finds
// the blocks in use, and the device then decides how many bins fit in the totals at once.
#pragma once

#include <winnow/detail/accumulate/sections.hpp>
#include <winnow/detail/exact/long_sum.hpp>

namespace winnow::detail {

/// An intake that only notes the blocks of its values, whatever their bins.
struct BlockSurvey {
  static constexpr bool watches_first = false;

  std::uint64_t used = 0;

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION void put(bool /*is_valid*/, index_t /*place*/, const Value& value) {
    if constexpr (is_complex<Value>) {
      put(true, 0, value.real());
      put(true, 0, value.imag());
    } else {
      for (int which = 0; which < term_count<Value>; ++which) {
        const Term term = term_of(value, which);
        if (!ExactRule::is_identity(term.wide)) used |= std::uint64_t{1} << term.block;
      }
    }
  }

  template <class Bin, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(Bin /*bin*/, const Value& value) {
    put(true, 0, value);
  }

  template <class Bin, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(Bin /*bin*/, int /*column*/, const Value& value,
                                       bool /*reports*/ = true) {
    put(true, 0, value);
  }
};

template <AnyTeam Team, class Producer, class Walk>
struct SurveyKernel {
  using Shared = NoSharedMemory;

  Producer producer;
  Walk walk;
  std::uint64_t* used;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    BlockSurvey survey;
    for_own_batches(team, walk, [&](BatchStart start) {
      producer.template feed<typename Walk::Shape>(start, survey);
    });
    if ((survey.used & ~load_relaxed(used)) != 0) Kokkos::atomic_or(used, survey.used);
  }
};

/// Adds a place's old value to its unrounded sum, and rounds.
template <class T>
struct RoundInto {
  Target<T> target;

  KOKKOS_FUNCTION void operator()(index_t place, LongSum& sum) const {
    // Whether items that cancel leave any trace depends on their order, so that must not show.
    if (sum.is_zero()) return;
    sum.add(target[place]);
    sum.store(target[place], target.overflows);
  }
};

/// Calls `finish(place, sum)` for each place that got anything, and leaves the totals zero.
template <class Finish>
struct CollectBlocks {
  Sections sections;
  index_t number;
  Limbs* totals;
  index_t threads;
  Finish finish;

  KOKKOS_FUNCTION void operator()(index_t thread) const {
    const Section section = sections[number];
    const Range share = share_of(section.count, thread, threads);
    const bool takes_turns = is_device_code;
    const index_t last = takes_turns ? section.count : share.last;
    for (index_t at = takes_turns ? thread : share.first; at < last;
         at += takes_turns ? threads : 1)
      collect(section, at);
  }

  KOKKOS_FUNCTION void collect(const Section& section, index_t at) const {
    const int planes = Blocks::place_among(section.blocks, Blocks::count);
    std::uint64_t touched = 0;
    for (int plane = 0; plane < planes; ++plane) {
      const Limbs limbs = totals[plane * section.count + at];
      if ((limbs.at[0] | limbs.at[1] | limbs.at[2] | limbs.at[3]) != 0)
        touched |= std::uint64_t{1} << plane;
    }
    if (touched == 0) return;
    LongSum sum;
    for (int block = 0, plane = 0; touched >> plane != 0; ++block) {
      if ((section.blocks >> block & 1U) == 0) continue;
      Limbs& limbs = totals[plane * section.count + at];
      if ((touched >> plane++ & 1U) == 0) continue;
      sum.add(block, limbs);
      limbs = {};
    }
    finish(section.first + at, sum);
  }
};

/// Enqueues the unrounded sums of `places` places, which go to `finish` as in CollectBlocks.
template <class Exec, class Producer, class Walk, class Finish>
void sum_exactly(const Exec& exec, const Producer& producer, const Walk& walk,
                 const TargetLayout& layout, index_t places, const ErrorReport& report,
                 const Finish& finish) {
  using Team = typename Producer::template team_for<Exec>;
  const ExactPlan plan = plan_for(exec, ExactProblem{places, totals_budget<Producer>(walk)});
  Sections sections{places, plan.slots, Blocks::all};

  const Scratch<std::uint64_t, Exec> used(exec, 1);
  if (plan.surveys) {
    launch_range(exec, "winnow::accumulate::start", 1, Fill<std::uint64_t>{used.data(), 0});
    Team::launch(exec, "winnow::accumulate::survey", walking_teams<Team>(exec, walk),
                 SurveyKernel<Team, Producer, Walk>{producer, walk, used.data()});
    if constexpr (runs_at_once<Exec>) {
      sections.known_blocks = *used.data();
      const int planes = Blocks::place_among(sections.known_blocks, Blocks::count);
      sections.slots = min(sections.slots, places * max(planes, 1));
    } else {
      sections.found_blocks = used.data();
    }
  }

  const ZeroedScratch<Limbs, Exec> totals(exec, sections.slots);
  const index_t threads =
      min<index_t>(is_cpu<Exec> ? ceil_div(places, tuned::least_rounded_per_cpu_thread) : places,
                   exec.concurrency());
  for (index_t section = 0; sections.has(section); ++section) {
    accumulate_section(exec, producer, walk,
                       Destination<ExactRule>{
                           layout, sections, section, {totals.data(), 1, sections.slots}, report});
    launch_range(exec, "winnow::accumulate::round", threads,
                 CollectBlocks<Finish>{sections, section, totals.data(), threads, finish});
  }
}

}  // namespace winnow::detail
