// Where one launch puts its values.
#pragma once

#include <winnow/detail/accumulate/plan.hpp>
#include <winnow/detail/accumulate/rules.hpp>
#include <winnow/detail/accumulate/target.hpp>
#include <winnow/detail/exact/blocks.hpp>
#include <winnow/detail/primitives/merge_sort.hpp>
#include <winnow/detail/source/walk.hpp>

namespace winnow::detail {

/// The places of the target that one launch accumulates, when the totals of all would be too many.
struct Section {
  index_t first;
  index_t count;
  std::uint64_t blocks;  ///< of an exact sum: those that have slots, `count` each
};

struct Sections {
  index_t places;
  index_t slots;  ///< in the totals
  std::uint64_t known_blocks = 1;
  const std::uint64_t* found_blocks = nullptr;  ///< if an earlier kernel has found those in use

  /// Sections past the last have no places.
  KOKKOS_FORCEINLINE_FUNCTION Section operator[](index_t number) const {
    const std::uint64_t blocks = found_blocks == nullptr ? known_blocks : *found_blocks;
    const index_t each = blocks <= 1 ? slots : slots / Blocks::place_among(blocks, Blocks::count);
    return {number * each, clamp(places - number * each, 0, each), blocks};
  }

  /// Whether a section must be launched. The first always is, to report bad bins.
  bool has(index_t number) const {
    const index_t least = found_blocks == nullptr ? (*this)[0].count : slots / Blocks::count;
    return number == 0 || number * least < places;
  }
};

template <class Rule>
struct Destination {
  TargetLayout layout;
  Sections sections;
  index_t section;
  StridedArray<typename Rule::Total> totals;
  ErrorReport report;
  index_t spare_bytes = 0;  ///< that a spool, or large windows, may take
  Overflows overflows{};    ///< of the totals, if they are the target

  template <AnyTeam Team, class Walk>
  AccumulateProblem problem(const Walk& walk) const {
    return {
        .items = walk.items(),
        .steps = step_count<Team>(walk),
        .team = Team::shape,
        .slots = totals.size,
        .busy_slots = min(sections.places, totals.size),
        .in_one_section = sections.found_blocks == nullptr && sections[0].count == sections.places,
        .partial_bytes = sizeof(typename Rule::Partial),
        .total_bytes = sizeof(typename Rule::Total),
        .spare_bytes = spare_bytes,
        .may_spool = !std::same_as<Rule, ExactRule>,
        .minds_crowds = minds_crowds<Rule>,
        .counts_overflows = overflows.are_counted()};
  }
};

/// One of the launches that share a walk.
struct Round {
  index_t number;
  index_t count;

  KOKKOS_FORCEINLINE_FUNCTION bool is_last() const { return number + 1 == count; }

  /// A team keeps to one share of the steps, since consecutive items tend to share their bins.
  KOKKOS_FORCEINLINE_FUNCTION Range steps(index_t all, int team, int teams) const {
    return share_of(all, team * count + number, teams * count);
  }
};

}  // namespace winnow::detail
