// Finds the k-th best candidate for any k, one digit per pass: first the digits of its key, then,
// while a tie remains, those of its index. Where teams may wait for each other, all passes share
// one launch. Elsewhere each has its own, and those that are not needed end at once.
#pragma once

#include <winnow/detail/memory/scratch.hpp>
#include <winnow/detail/primitives/across_teams.hpp>
#include <winnow/detail/select/plan.hpp>
#include <winnow/detail/source/walk.hpp>

namespace winnow::detail {

inline constexpr int radix = 1 << tuned::radix_bits;

template <class Key>
struct RadixState {
  /// The digits found so far, followed by ones. In the end exactly k items are no worse than this.
  Candidate<Key> bound;
  /// The rank, from 1, of the k-th best among the items that share those digits; zero once found.
  index_t wanted;
};

/// The k of a search: a number, or else what an earlier kernel wrote. Zero cancels the search.
struct SearchedRank {
  index_t known = 0;
  const index_t* decided = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION index_t get() const { return decided == nullptr ? known : *decided; }
};

struct Search {
  SearchedRank k;
  Goal goal = Goal::bound;
  index_t slack = 0;  ///< a bound may let this many more items through, which saves passes
};

/// Zero before and after a search.
struct RadixCounts {
  index_t per_digit[radix];
  int counted;      ///< the parts of the current pass
  int claimed;      ///< the parts of all passes
  int passes_done;  ///< or `highest` once the search has ended
  int left;         ///< the teams
};

/// Bits [shift, shift + width) of the key or of the index.
struct Digit {
  bool of_index;
  int shift;
  int width;
};

/// The digits of keys of KeyBits bits, and then of indices, most significant first.
template <int KeyBits>
struct Digits {
  static constexpr int of_key = (KeyBits + tuned::radix_bits - 1) / tuned::radix_bits;

  int index_bits;

  int count() const { return of_key + static_cast<int>(ceil_div(index_bits, tuned::radix_bits)); }

  KOKKOS_FORCEINLINE_FUNCTION Digit operator[](int pass) const {
    const bool of_index = pass >= of_key;
    const int bits = of_index ? index_bits - (pass - of_key) * tuned::radix_bits
                              : KeyBits - pass * tuned::radix_bits;
    const int width = min(bits, tuned::radix_bits);
    return {of_index, bits - width, width};
  }
};

template <AnyTeam Team, class Order, class Items, class Walk>
struct RadixKernel {
  using Key = typename Order::Key;
  using Shape = typename Walk::Shape;

  struct Shared {
    std::uint32_t per_digit[radix];
    RadixState<Key> state;
    int ticket;
  };

  Items items;
  Walk walk;
  Digits<Order::key_bits> digits;
  Search search;
  RadixState<Key>* state;
  RadixCounts* counts;
  int only_pass;  ///< if teams may not wait

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    if (search.k.get() == 0) return;
    const bool alone = team.count() == 1;
    const bool takes_tickets = Team::has_forward_progress && !alone;
    for (int pass = only_pass;; ++pass) {
      if (team.rank() == 0) {
        shared.ticket = takes_tickets ? claim(team) : pass * team.count() + team.index();
        if (shared.ticket < team.count())
          shared.state = first_state();
        else if (!alone)
          shared.state = *state;
      }
      for (int value = team.rank(); value < radix; value += Team::size) shared.per_digit[value] = 0;
      team.barrier();
      if (shared.state.wanted == 0) break;
      run_part(team, shared, shared.ticket / team.count(), shared.ticket % team.count());
      if (!takes_tickets && !alone) return;
    }
    if (takes_tickets && is_last_team(team, &counts->left) && team.rank() == 0) {
      counts->claimed = counts->passes_done = 0;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION RadixState<Key> first_state() const {
    constexpr Key all_ones = ~Key{0} >> (8 * sizeof(Key) - Order::key_bits);
    return {{all_ones, (index_t{1} << digits.index_bits) - 1}, search.k.get()};
  }

  /// Takes the next part, and waits for the passes before it. Their parts are all held by teams
  /// that are running, so this ends however few teams run at once.
  KOKKOS_FORCEINLINE_FUNCTION int claim(const Team& team) const {
    const int ticket = Kokkos::atomic_fetch_add(&counts->claimed, 1);
    if (ticket < team.count()) return ticket;
    while (load_relaxed(&counts->passes_done) < ticket / team.count()) continue;
    Kokkos::memory_fence();
    return ticket;
  }

  KOKKOS_FORCEINLINE_FUNCTION void run_part(const Team& team, Shared& shared, int pass,
                                            int part) const {
    const RadixState<Key> known = shared.state;
    count_digits(team, digits[pass], part, known.bound, shared);
    team.barrier();
    if (team.count() > 1) {
      for (int value = team.rank(); value < radix; value += Team::size) {
        const index_t count = shared.per_digit[value];
        if (count != 0) Kokkos::atomic_add(&counts->per_digit[value], count);
      }
      if (!is_last_team(team, &counts->counted)) return;
    }
    choose_digit(team, digits[pass], known, shared);
    team.barrier();
    if (team.rank() != 0) return;
    *state = shared.state;
    if (!Team::has_forward_progress || team.count() == 1) return;
    Kokkos::memory_fence();
    store_relaxed(&counts->passes_done, shared.state.wanted == 0 ? highest<int> : pass + 1);
  }

  /// Counts, by their next digit, the items that share the digits found so far.
  KOKKOS_FORCEINLINE_FUNCTION void count_digits(const Team& team, Digit digit, int part,
                                                const Candidate<Key>& bound, Shared& shared) const {
    const std::uint32_t largest = low_bits(digit.width);
    // The bound's own digit is still all ones, so its distance from an item gives the item's digit.
    const auto count = [&](auto distance) {
      if (distance >> digit.shift > largest) return;
      Team::fetch_add(&shared.per_digit[largest - (distance >> digit.shift)], 1U);
    };
    for_batches_of_part(team, walk, part, [&](BatchStart start) {
      if (start.available <= 0) return;
      visit_batch<Shape>(items, start, [&](int j, typename Order::Value value) {
        const Key key = Order::key(value);
        if (!digit.of_index) {
          count(static_cast<Key>(bound.key - key));
        } else if (key == bound.key) {
          count(static_cast<std::uint64_t>(bound.index - start.first - Shape::offset(j)));
        }
      });
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void choose_digit(const Team& team, Digit digit, RadixState<Key> next,
                                                Shared& shared) const {
    constexpr int per_thread = radix / Team::size;
    const int first = team.rank() * per_thread;
    index_t own[per_thread];
    index_t sum = 0;
    WINNOW_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      own[j] = team.count() == 1 ? shared.per_digit[first + j]
                                 : load_relaxed(&counts->per_digit[first + j]);
      if (team.count() > 1) counts->per_digit[first + j] = 0;
      sum += own[j];
    }
    index_t wanted = next.wanted - team.scan(sum).before;
    WINNOW_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (wanted > 0 && wanted <= own[j]) {
        const index_t lowered = low_bits(digit.width) - (first + j);
        if (digit.of_index) next.bound.index -= lowered << digit.shift;
        if (!digit.of_index) next.bound.key -= static_cast<Key>(lowered) << digit.shift;
        const bool has_value =
            digit.shift == 0 && (digit.of_index || !Order::is_ambiguous(next.bound.key));
        const bool found = search.goal == Goal::bound ? own[j] - wanted <= search.slack : has_value;
        shared.state = {next.bound, found ? 0 : wanted};
      }
      wanted -= own[j];
    }
  }
};

/// Enqueues the search for the k-th best item, for a k up to n.
template <class Order, class Exec, class Items>
void find_radix_bound(const Exec& exec, const Items& items, const Search& search,
                      RadixState<typename Order::Key>* state) {
  using Team = large_team_t<Exec, tuned::radix_team, Items>;
  const ZeroedScratch<RadixCounts, Exec> counts(exec, 1);
  const Digits<Order::key_bits> digits{bit_width(items.size())};
  with_walk<Team>(items, [&]<class Walk>(const Walk& walk) {
    // A team's own counters have 32 bits.
    const auto teams =
        max(walking_teams<Team>(exec, walk), static_cast<int>(items.size() >> 30) + 1);
    const int launches = Team::has_forward_progress || teams == 1 ? 1 : digits.count();
    for (int pass = 0; pass < launches; ++pass) {
      Team::launch(exec, "winnow::select::radix", teams,
                   RadixKernel<Team, Order, Items, Walk>{items, walk, digits, search, state,
                                                         counts.data(), pass});
    }
  });
}

}  // namespace winnow::detail
