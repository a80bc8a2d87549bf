// Chooses the strategy of a selection from a whole source.
#pragma once

#include <winnow/detail/select/item_traits.hpp>
#include <winnow/detail/tuning/tuning.hpp>

#include <optional>

namespace winnow::detail {

/// What a search must tell.
enum class Goal {
  bound,  ///< any bound that parts the k best from the others
  value   ///< the k-th best's key, and its index if `is_ambiguous`
};

struct SelectProblem {
  ItemTraits traits;
  index_t items;
  index_t k;
  Goal goal = Goal::bound;  ///< Goal::value asks only for the k-th best
};

enum class SelectStrategy {
  stream,      ///< each CPU thread filters its share by its own k-th best so far
  tournament,  ///< each GPU thread finds only its best item
  sieve,       ///< teams sieve pieces of the source, or one team a bracket's survivors
  radix        ///< find the k-th best digit by digit, compact the items up to it, and sort those
};

struct BracketPlan {
  int stride_bits;    ///< the sample takes one item from each run of 2^stride_bits
  index_t low_rank;   ///< in the sample, from 1; zero for no lower bound
  index_t high_rank;  ///< zero for no upper bound
  index_t capacity;   ///< for the survivors
  index_t slack = 0;  ///< either bound may lie this many ranks higher
};

struct SelectPlan {
  SelectStrategy strategy;
  std::optional<BracketPlan> bracket{};
  index_t pieces = 1;              ///< of a sieve
  bool ranks_by_counting = false;  ///< the winners of a radix search, instead of sorting them
};

/// The consecutive items that a warp marks in a compaction. Of those among them that tie with a
/// bound, a bracket keeps all or none, so it needs room for that many more survivors.
constexpr index_t longest_run(const DeviceInfo& device) {
  return index_t{tuned::most_spans(device.is_cpu())} * device.lanes * word_bits;
}

SelectPlan plan(const SelectProblem& problem, const DeviceInfo& device, const Tuning& tuning);

template <class Exec, class Items>
SelectPlan plan_selection(const Exec& exec, const Items& items, index_t k,
                          Goal goal = Goal::bound) {
  return plan_for(exec, SelectProblem{traits_of<Items>, items.size(), k, goal});
}

}  // namespace winnow::detail
