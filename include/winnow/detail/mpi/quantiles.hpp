// The ranks find quantiles as one process does, but from the sums of their counts, so no item
// travels.
#pragma once

#include <winnow/detail/mpi/collective.hpp>
#include <winnow/detail/select/calls/quantiles.hpp>

namespace winnow::detail {

class AllRanks {
 public:
  AllRanks(Ranks& ranks, index_t items) : ranks_(ranks), items_(items) {}

  std::optional<index_t> items_of_all() const { return items_; }

  /// Each rank keeps the count of its own survivors.
  void sum(ClassCounts& counts) const {
    ranks_.agree();
    ranks_.sum(reinterpret_cast<std::uint64_t*>(counts.per_class), most_key_classes);
  }

  /// As for one process, but the host narrows the ranges after each pass.
  template <class Order, class Exec, class Items>
  void finish(const Exec& exec, const Items& items, const QuantilePlan& plan,
              RankSearch& search) const {
    const Scratch<RankCounts, Exec> own(exec, 1);
    index_t* counters = own.data()->counters;
    const Stage<index_t, Exec> all(exec, rank_counters);
    for (int left = search.passes_left(); left > 0 && search.passes_left() > 0; --left) {
      launch_range(exec, "winnow::mpi::start", rank_counters, Fill<index_t>{counters, 0});
      enqueue_passes<Order>(exec, items, search, plan, {1, own.data(), nullptr, nullptr});
      all.fill(rank_counters, FlatSource<index_t>{counters, rank_counters});
      all.sum(ranks_, rank_counters);
      const WarpGroup<SingleLane> host;
      RankPass pass;
      pass.narrow(host, pass.lay_out(host, search), all.data(), search);
    }
  }

 private:
  Ranks& ranks_;
  index_t items_;
};

template <class Exec, Source S>
std::vector<double> quantiles_of_all(const char* name, MPI_Comm comm, const Exec& exec,
                                     const S& source, std::span<const double> given) {
  return collectively<Exec>(name, comm, [&](const Call<Exec>& call, Ranks& ranks) {
    Fractions fractions(name, given);
    std::uint64_t code = 0;
    for (const double fraction : given)
      code = fold_code(code, Ordering<double, Direction::smallest>::key(fraction));
    ranks.expect_same_code("the type of the items", type_code<item_t<S>>);
    ranks.expect_same("the number of fractions", static_cast<index_t>(given.size()));
    ranks.expect_same_code("the list of fractions", code);
    const index_t n = ranks.agree(call.check_source(source));
    if (n > 0)
      find_quantiles<order_t<S, Direction::smallest>>(AllRanks(ranks, n), exec, source, fractions);
    return fractions.take_quantiles();
  });
}

}  // namespace winnow::detail
