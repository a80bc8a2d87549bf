// Where one launch puts its values.
#pragma once

#include <winnow/detail/accumulate/checks.hpp>
#include <winnow/detail/accumulate/rules.hpp>
#include <winnow/detail/accumulate/target.hpp>
#include <winnow/detail/exact/blocks.hpp>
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

  /// Whether a section must be launched. The first always is, to report strays.
  bool has(index_t number) const {
    const index_t least = found_blocks == nullptr ? (*this)[0].count : slots / Blocks::count;
    return number == 0 || number * least < places;
  }
};

/// What a team plans its memory by.
struct Workload {
  index_t slots;
  index_t busy_slots;  ///< the first ones, which ordinary data stays within
  index_t items_per_team;
  bool in_one_section;

  /// The copies of all slots that fit in `bytes`, and that the items repay.
  template <class Rule>
  int copies(index_t bytes, int most) const {
    constexpr int least_items_per_copy = 8;
    const index_t count = max(slots, 1);
    return items_within(bytes, count * sizeof(typename Rule::Partial),
                        items_within(items_per_team, count * least_items_per_copy, most));
  }
};

template <class Rule>
struct Destination {
  Layout layout;
  Sections sections;
  index_t section;
  Slots<typename Rule::Total> totals;
  StrayReport report;
  index_t spare_bytes = 0;  ///< that a spool, or large windows, may take
  Overflows overflows{};    ///< of the totals, if they are the target

  Workload workload(index_t items_per_team) const {
    return {totals.size, min(sections.places, totals.size), items_per_team,
            sections.found_blocks == nullptr && sections[0].count == sections.places};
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

/// As many teams as run at once, or more if a team's counts could outgrow 32 bits.
template <class Team, class Exec, class Walk>
int accumulating_teams(const Exec& exec, const Walk& walk) {
  constexpr int most_items_bits = 30;
  return max(walking_teams<Team>(exec, walk),
             static_cast<int>(walk.items() >> most_items_bits) + 1);
}

}  // namespace winnow::detail
