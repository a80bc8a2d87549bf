// Chooses whether quantiles are bracketed by a sample, and the sizes of their steps.
#pragma once

#include <winnow/detail/select/quantiles/rank_search.hpp>
#include <winnow/detail/tuning/tuning.hpp>

#include <array>
#include <optional>
#include <span>

namespace winnow::detail {

struct QuantileProblem {
  int value_bytes;
  KeyRange keys;                      ///< of all numbers
  std::span<const double> fractions;  ///< ascending, and from 1 to `fractions_at_once`
  index_t items;
  std::optional<index_t> items_of_all;  ///< if the ranks of a communicator search together
};

struct QuantileBrackets {
  int stride_bits;  ///< the sample takes one item from each run of 2^stride_bits
  /// How many ranks of the sample each bracket reaches past its fraction, on either side.
  std::array<index_t, tuned::fractions_at_once> margins;
  index_t slack;     ///< a bound may lie this many ranks further out
  index_t capacity;  ///< for the survivors
  int most_tries;
};

struct QuantilePlan {
  index_t least_items_per_team;
  std::optional<QuantileBrackets> brackets;

  /// The teams that read so many items, if `resident` could. A team's own counters have 31 bits.
  int teams(index_t items, int resident) const {
    return static_cast<int>(max(min(items / least_items_per_team, resident), (items >> 30) + 1));
  }
};

QuantilePlan plan(const QuantileProblem& problem, const DeviceInfo& device, const Tuning& tuning);

}  // namespace winnow::detail
