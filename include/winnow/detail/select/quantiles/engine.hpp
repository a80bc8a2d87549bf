// Finds quantiles as planned, for one process or for the ranks of a communicator.
//
// A small source is searched as it is. Of a large one, a sample gives a bracket around each
// fraction, one read keeps the items within those, and only they are searched.
#pragma once

#include <winnow/detail/select/bracket.hpp>
#include <winnow/detail/select/quantiles/count_ranks.hpp>
#include <winnow/detail/select/quantiles/sift.hpp>
#include <winnow/detail/source/stored.hpp>

namespace winnow::detail {

/// Who holds the items, and so sums their counts: this process alone, or it and others.
template <class P>
concept AnyParty = requires(const P& party, ClassCounts& counts) {
  { party.items_of_all() } -> std::same_as<std::optional<index_t>>;
  party.sum(counts);
};

struct OneProcess {
  static std::optional<index_t> items_of_all() { return {}; }

  static void sum(ClassCounts& /*counts*/) {}

  /// Takes a search that is open to its end, and waits for `exec`.
  template <class Order, class Exec, class Items>
  static void finish(const Exec& exec, const Items& items, const QuantilePlan& plan,
                     RankSearch& search) {
    const ZeroedScratch<RankCounts, Exec> counts(exec, 1);
    const Scratch<RankSearch, Exec> between(exec, 1);
    const Readback<RankSearch, Exec> result(exec);
    enqueue_passes<Order>(exec, items, search, plan,
                          {search.passes_left(), counts.data(), between.data(), result.data()});
    search = result.wait();
  }
};

/// Returns the ended search for the numbers between which each quantile lies.
template <class Order, AnyParty Party, class Exec, class Items>
RankSearch find_neighbours(const Party& party, const Exec& exec, const Items& items,
                           const QuantileProblem& problem) {
  using T = typename Order::Value;
  const QuantilePlan plan = plan_for(exec, problem);
  const auto finished = [&](RankSearch search, const auto& searched) {
    if (search.passes_left() > 0) party.template finish<Order>(exec, searched, plan, search);
    return search;
  };
  if (!plan.brackets) return finished(search_for_neighbours(problem), items);

  const QuantileBrackets& brackets = *plan.brackets;
  const index_t samples = items.size() >> brackets.stride_bits;
  const Scratch<T, Exec> list(exec, max(samples, brackets.capacity));
  for (int tries = 1;; ++tries) {
    launch_range(exec, "winnow::quantiles::sample", samples,
                 DrawSample<Items>{items, list.data(), brackets.stride_bits, ++samples_drawn});
    const RankSearch bounds =
        finished(search_for_bounds(problem, brackets), FlatSource<T>{list.data(), samples});
    const KeyClasses classes = classes_between(bounds, problem, brackets);
    ClassCounts counts = sift<Order>(exec, items, classes, plan, list.data(), brackets.capacity);
    party.sum(counts);

    RankSearch search = search_for_neighbours(problem);
    const bool is_bracketed = narrow_to_classes(search, classes, counts);
    if (!is_bracketed && tries < brackets.most_tries) continue;
    // A search counts only the keys in its ranges, so the source can stand in for the survivors.
    if (!is_bracketed || counts.survivors > brackets.capacity) return finished(search, items);
    return finished(search, FlatSource<T>{list.data(), counts.survivors});
  }
}

template <class Order>
double number_of_key(std::uint64_t key) {
  return convert<double>(Order::value(static_cast<typename Order::Key>(key)));
}

/// The party must hold some items.
template <class Order, AnyParty Party, class Exec, Source S>
void find_quantiles(const Party& party, const Exec& exec, const S& source, Fractions& fractions) {
  if (fractions.groups() == 0) return;
  with_evaluated(exec, source, [&](const auto& items) {
    for (index_t group = 0; group < fractions.groups(); ++group) {
      const QuantileProblem problem{sizeof(item_t<S>), keys_of_numbers<Order>,
                                    fractions.group(group), items.size(), party.items_of_all()};
      fractions.interpolate(group, find_neighbours<Order>(party, exec, items, problem),
                            number_of_key<Order>);
    }
  });
}

}  // namespace winnow::detail
