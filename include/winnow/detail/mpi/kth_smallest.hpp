// The ranks find the k-th best item's key digit by digit, from the sums of their counts, so no item
// travels.
#pragma once

#include <winnow/detail/accumulate/engine.hpp>
#include <winnow/detail/mpi/collective.hpp>
#include <winnow/detail/select/calls/kth_smallest.hpp>

#include <vector>

namespace winnow::detail {

/// The next digit of the keys that share the digits of `prefix`. Others get a bin out of range.
template <class Order>
struct ToNextDigit {
  static constexpr bool takes_weights = true;

  typename Order::Key prefix;
  int shift;

  template <class In, class Item>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(In& intake, index_t /*index*/, Item item,
                                              bool /*none*/, bool one) const {
    intake.add_to_bin(static_cast<int>(min((Order::key(item) - prefix) >> shift, radix)), one);
  }
};

/// What the ranks know of the k-th best item. Its rivals share the digits found so far.
template <class Key>
struct KthSearch {
  index_t wanted;          ///< its position among the rivals on all ranks
  Key prefix = 0;          ///< those digits, followed by zeros
  index_t own_better = 0;  ///< this rank's items that beat all rivals
  index_t own_rivals = 0;
};

template <class Order, class Exec, class Items>
void find_next_digit(Ranks& ranks, const Exec& exec, const Items& items, Digit digit,
                     KthSearch<typename Order::Key>& search) {
  const index_t bins = index_t{1} << digit.width;
  const Scratch<index_t, Exec> counts(exec, bins);
  launch_range(exec, "winnow::mpi::start", bins, Fill<index_t>{counts.data(), 0});
  accumulate_evaluated<CountInPlace>(exec,
                                     zip(ToNextDigit<Order>{search.prefix, digit.shift}, items),
                                     Target<index_t>{{bins}, {counts.data(), 1, bins}}, {});
  const Stage<index_t, Exec> all(exec, bins);
  all.fill(bins, FlatSource<index_t>{counts.data(), bins});
  const std::vector<index_t> own(all.data(), all.data() + bins);
  all.sum(ranks, bins);

  index_t found = 0;
  for (; found + 1 < bins && search.wanted >= all.data()[found]; ++found) {
    search.wanted -= all.data()[found];
    search.own_better += own[found];
  }
  search.own_rivals = own[found];
  search.prefix |= static_cast<typename Order::Key>(found) << digit.shift;
}

/// Zeros, and NaNs, share a key but not their bits. The rank that holds the wanted one tells those.
template <Direction Best, class Exec, Source S, class Key>
item_t<S> value_among_ties(const char* name, Ranks& ranks, const Exec& exec, const S& source,
                           const KthSearch<Key>& search) {
  const index_t place = search.wanted - ranks.sum_before(search.own_rivals);
  const Key bits = is_below(place, search.own_rivals)
                       ? to_bits(kth_best<Best>(name, exec, source, search.own_better + place))
                       : 0;
  return from_bits<item_t<S>>(static_cast<Key>(ranks.agree(static_cast<index_t>(bits))));
}

template <Direction Best, class Exec, Source S>
item_t<S> kth_best_of_all(const char* name, MPI_Comm comm, const Exec& exec, const S& source,
                          index_t k) {
  using Order = order_t<S, Best>;
  return collectively<Exec>(name, comm, [&](const Call<Exec>& call, Ranks& ranks) {
    ranks.expect_same_code("the type of the items", type_code<item_t<S>>);
    ranks.expect_same("k", k);
    const index_t n = ranks.agree(call.check_source(source));
    if (!is_below(k, n)) {
      call.refuse("k is " + std::to_string(k) + ", but must be a position among the " +
                  std::to_string(n) + " items of all ranks");
    }
    const Digits<Order::key_bits> digits{0};
    KthSearch<typename Order::Key> search{k};
    with_evaluated(exec, source, [&](const auto& items) {
      for (int pass = 0; pass < digits.count(); ++pass)
        find_next_digit<Order>(ranks, exec, items, digits[pass], search);
    });
    if constexpr (RealNumber<item_t<S>>) {
      if (Order::is_ambiguous(search.prefix))
        return value_among_ties<Best>(name, ranks, exec, source, search);
    }
    return Order::value(search.prefix);
  });
}

}  // namespace winnow::detail
