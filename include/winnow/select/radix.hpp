// Finds the k-th best candidate for any k, one digit per pass: first the digits of its key, then,
// while a tie remains, those of its index. Passes that are not needed end at once on the device.
#pragma once

#include <winnow/core/scratch.hpp>
#include <winnow/core/walk.hpp>
#include <winnow/select/candidate.hpp>

namespace winnow::detail {

inline constexpr int radix_bits = 11;
inline constexpr int radix = 1 << radix_bits;

template <class Key>
struct RadixState {
  /// The digits found so far, followed by ones. In the end exactly k items are no worse than this.
  Candidate<Key> bound;
  /// The rank, from 1, of the k-th best among the items that share those digits; zero once found.
  index_t wanted;
};

/// What a search must tell.
enum class Goal {
  bound,  ///< any bound that parts the k best from the others
  value   ///< the k-th best's key, and its index if `is_ambiguous`
};

/// The k of a search: a number, or else what an earlier kernel wrote. Zero cancels the search.
struct Wanted {
  index_t known = 0;
  const index_t* decided = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION index_t get() const { return decided == nullptr ? known : *decided; }
};

struct RadixCounts {
  index_t per_digit[radix];
  int arrived;
};

/// Bits [shift, shift + width) of the key or of the index.
struct Digit {
  bool is_first;
  bool of_index;
  int shift;
  int width;
};

template <class Team, class Order, class Items, class Walk>
struct RadixPassKernel {
  using Key = typename Order::Key;
  using Shape = typename Walk::Shape;

  struct Shared {
    std::uint32_t per_digit[radix];
  };

  Items items;
  Walk walk;
  Digit digit;
  Wanted k;
  Goal goal;
  RadixState<Key>* state;
  RadixCounts* counts;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    constexpr Key all_ones = ~Key{0} >> (8 * sizeof(Key) - Order::key_bits);
    const Candidate<Key> loosest{all_ones, (index_t{1} << bit_width(items.size())) - 1};
    if (k.get() == 0) return;
    const RadixState<Key> known = digit.is_first ? RadixState<Key>{loosest, k.get()} : *state;
    if (known.wanted == 0) return;

    for (int value = team.rank(); value < radix; value += Team::size) shared.per_digit[value] = 0;
    team.barrier();
    count_digits(team, known.bound, shared);
    team.barrier();
    for (int value = team.rank(); value < radix; value += Team::size) {
      const index_t count = shared.per_digit[value];
      if (count != 0) Kokkos::atomic_add(&counts->per_digit[value], count);
    }
    if (is_last_team(team, &counts->arrived)) choose_digit(team, known);
  }

  /// Counts, by their next digit, the items that share the digits found so far.
  KOKKOS_FORCEINLINE_FUNCTION void count_digits(const Team& team, const Candidate<Key>& bound,
                                                Shared& shared) const {
    const std::uint32_t largest = low_bits(digit.width);
    // The bound's own digit is still all ones, so its distance from an item gives the item's digit.
    const auto count = [&](auto distance) {
      if (distance >> digit.shift > largest) return;
      Team::fetch_add(&shared.per_digit[largest - (distance >> digit.shift)], 1U);
    };
    for_own_batches(team, walk, [&](Place place) {
      visit_batch<Shape>(items, place, [&](int j, typename Order::Value value) {
        const Key key = Order::key(value);
        if (!digit.of_index) {
          count(static_cast<Key>(bound.key - key));
        } else if (key == bound.key) {
          count(static_cast<std::uint64_t>(bound.index - place.first - Shape::offset(j)));
        }
      });
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void choose_digit(const Team& team, RadixState<Key> next) const {
    const Range values = share_of(radix, team.rank(), Team::size);
    index_t own = 0;
    for (index_t value = values.first; value < values.last; ++value)
      own += counts->per_digit[value];
    index_t wanted = next.wanted - team.scan(own).before;
    for (index_t value = values.first; value < values.last; ++value) {
      const index_t count = counts->per_digit[value];
      counts->per_digit[value] = 0;
      if (wanted > 0 && wanted <= count) {
        const index_t lowered = low_bits(digit.width) - value;
        if (digit.of_index) next.bound.index -= lowered << digit.shift;
        if (!digit.of_index) next.bound.key -= static_cast<Key>(lowered) << digit.shift;
        const bool has_value =
            !digit.of_index && digit.shift == 0 && !Order::is_ambiguous(next.bound.key);
        const bool found = goal == Goal::bound ? wanted == count : has_value;
        *state = {next.bound, found ? 0 : wanted};
      }
      wanted -= count;
    }
  }
};

/// Enqueues the search for the k-th best item, for a k up to n.
template <class Order, class Exec, class Items>
void find_radix_bound(const Exec& exec, const Items& items, Wanted k, Goal goal,
                      RadixState<typename Order::Key>* state) {
  using Team = team_t<Exec, 256, 4>;
  const ZeroedScratch<RadixCounts, Exec> counts(exec, 1);
  with_walk<Team>(items, [&]<class Walk>(const Walk& walk) {
    // A team's own counters have 32 bits.
    const auto teams =
        max(walking_teams<Team>(exec, walk), static_cast<int>(items.size() >> 30) + 1);
    bool is_first = true;
    for (const bool of_index : {false, true}) {
      int bits = of_index ? bit_width(items.size()) : Order::key_bits;
      for (; bits > 0; bits -= radix_bits) {
        const int width = min(bits, radix_bits);
        using Kernel = RadixPassKernel<Team, Order, Items, Walk>;
        Team::launch(exec, "winnow::select::radix_pass", teams,
                     Kernel{items,
                            walk,
                            {std::exchange(is_first, false), of_index, bits - width, width},
                            k,
                            goal,
                            state,
                            counts.data()});
      }
    }
  });
}

}  // namespace winnow::detail
