// Exact accumulation. With few bins, each has a slot for every block. With more, a first read finds
// the blocks in use, and the device then decides how many bins fit in the totals at once.
#pragma once

#include <winnow/detail/accumulate/sections.hpp>
#include <winnow/detail/exact/fixed_sum.hpp>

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
  KOKKOS_FORCEINLINE_FUNCTION void add_to_bin(Bin /*bin*/, const Value& value,
                                              bool /*reports*/ = true) {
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
    if constexpr (RealNumber<T>) {
      if (target.resolution != 0)
        return FixedSum::of(sum).add_into(target[place], target.resolution, target.overflows);
    }
    // Whether items that cancel leave any trace depends on their order, so that must not show.
    if (!sum.is_zero()) sum.add_into(target[place], target.overflows);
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

/// The same for the entries of a table. The first entry of each place collects all of them.
template <class Finish>
struct CollectEntries {
  SlotTable table;
  const Limbs* totals;
  index_t first;
  Finish finish;

  KOKKOS_FUNCTION void operator()(index_t own) const {
    if (table.slots[own] == no_slot) return;
    const Slot place = table.place_of(table.slots[own]);
    std::uint32_t entry = table.first_entry(place);
    while (table.place_of(table.slots[entry]) != place) entry = table.after(entry);
    if (entry != own) return;
    LongSum sum;
    for (; table.slots[entry] != no_slot; entry = table.after(entry)) {
      if (table.place_of(table.slots[entry]) == place)
        sum.add(static_cast<int>(table.slots[entry] / table.places), totals[entry]);
    }
    finish(first + place, sum);
  }
};

/// Enqueues the search for the blocks in use, which go to `*used`, and makes `sections` follow it.
template <class Exec, class Producer, class Walk>
void survey_blocks(const Exec& exec, const Producer& producer, const Walk& walk,
                   std::uint64_t* used, Sections& sections) {
  using Team = typename Producer::template team_for<Exec>;
  launch_range(exec, "winnow::accumulate::start", 1, Fill<std::uint64_t>{used, 0});
  Team::launch(exec, "winnow::accumulate::survey", walking_teams<Team>(exec, walk),
               SurveyKernel<Team, Producer, Walk>{producer, walk, used});
  if constexpr (runs_at_once<Exec>) {
    sections.known_blocks = *used;
    const int planes = Blocks::place_among(sections.known_blocks, Blocks::count);
    sections.slots = min(sections.slots, sections.places * max(planes, 1));
  } else {
    sections.found_blocks = used;
  }
}

/// A producer whose values count as whole numbers of units.
template <class Producer>
struct InUnits : Producer {
  using Terms = FixedTerms;

  FixedTerms fixed;

  KOKKOS_FORCEINLINE_FUNCTION const Terms& terms() const { return fixed; }
};

/// The producer of an exact sum that gives the sum under Op.
template <Repeatable Op, class Producer, class T>
decltype(auto) exactly_as(const Producer& producer, [[maybe_unused]] const Target<T>& target) {
  if constexpr (std::same_as<Op, Exact>) {
    return producer;
  } else {
    return InUnits<Producer>{producer, {1 / target.resolution, target.overflows}};
  }
}

/// Enqueues the unrounded sums of `places` places, which go to `finish` as in CollectBlocks.
template <class Exec, class Producer, class Walk, class Finish>
void sum_exactly(const Exec& exec, const Producer& producer, const Walk& walk,
                 const TargetLayout& layout, index_t places, const ErrorReport& report,
                 const Finish& finish) {
  constexpr bool has_one_block = std::same_as<typename Producer::Terms, FixedTerms>;
  if constexpr (FeedsItems<Producer>) {
    if (const TablePlan plan = plan_table<ExactRule>(exec, producer, places); plan.entries != 0) {
      const HashedTotals<ExactRule, Exec> hashed(exec, plan);
      const Sections sections{places, min(places * Blocks::count, index_t{no_slot}), Blocks::all};
      for (index_t number = 0; sections.has(number); ++number) {
        const Section section = sections[number];
        const SlotTable table = hashed.fill(producer, layout, section, {}, report);
        launch_range(exec, "winnow::accumulate::round", plan.entries,
                     CollectEntries<Finish>{table, hashed.totals(), section.first, finish});
      }
      return;
    }
  }
  const ExactPlan plan =
      plan_for(exec, ExactProblem{places, totals_budget<Producer>(walk), has_one_block});
  Sections sections{places, plan.slots, has_one_block ? 1 : Blocks::all};

  const Scratch<std::uint64_t, Exec> used(exec, 1);
  if constexpr (!has_one_block) {
    if (plan.surveys) survey_blocks(exec, producer, walk, used.data(), sections);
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
