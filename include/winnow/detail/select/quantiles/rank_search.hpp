// The search for the keys at many ranks at once. Each rank is known to lie in a range of keys. A
// pass counts the keys of those ranges by their next digit, and narrows each range to one digit.
// This file has the steps before and after the counting, which a team or the host may take.
#pragma once

#include <winnow/detail/backend/intrinsics.hpp>
#include <winnow/detail/primitives/scan.hpp>
#include <winnow/detail/primitives/search.hpp>
#include <winnow/detail/tuning/quantiles.hpp>

namespace winnow::detail {

/// Each fraction has a lower rank and an upper one.
inline constexpr int most_ranks = 2 * tuned::fractions_at_once;

/// A pass has counters for the digits of all ranges, followed by one for each block of those.
inline constexpr int digit_counters = 1 << tuned::rank_counter_bits;
inline constexpr int counters_per_block = 32;
inline constexpr int counter_blocks = digit_counters / counters_per_block;
inline constexpr int rank_counters = digit_counters + counter_blocks;

/// The keys from `first` to `last`, with both.
struct KeyRange {
  std::uint64_t first;
  std::uint64_t last;

  /// The bits of a key's distance from `first`.
  KOKKOS_FORCEINLINE_FUNCTION int bits() const {
    return first == last ? 0 : highest_bit(last - first) + 1;
  }

  /// The bits of that distance that lie below a leading digit of this width.
  KOKKOS_FORCEINLINE_FUNCTION int shift_for(int width) const { return max(bits() - width, 0); }
};

/// The keys of all items but NaN.
template <class Order>
inline constexpr KeyRange keys_of_numbers{Order::best_key, Order::worst_number_key};

/// The width of a digit, if so many ranges share the counters.
KOKKOS_FORCEINLINE_FUNCTION int digit_width(int ranges) {
  return tuned::rank_counter_bits - bit_width(ranges - 1);
}

/// Where a fraction lies among so many sorted numbers, which are at least one.
KOKKOS_FORCEINLINE_FUNCTION double position_of(double fraction, index_t numbers) {
  return unfused_product(fraction, static_cast<double>(numbers - 1));
}

struct WantedRank {
  KeyRange keys;
  index_t rivals;  ///< the items that have those keys
  /// From 0, among the rivals. Until the numbers are counted, its distance from the last rank up to
  /// the fraction's position.
  index_t rank;
};

struct RankSearch {
  static constexpr index_t uncounted = -1;

  int count;        ///< of the ranks
  index_t slack;    ///< a range with no more rivals is narrow enough
  index_t numbers;  ///< the items that are not NaN, or `uncounted`
  double fractions[tuned::fractions_at_once];
  WantedRank wanted[most_ranks];  ///< whose ranges are equal or apart

  KOKKOS_FORCEINLINE_FUNCTION bool is_open(int at) const {
    return wanted[at].keys.first != wanted[at].keys.last && wanted[at].rivals > slack;
  }

  /// The rank among `all` numbers that an uncounted search wants. It may lie beyond either end.
  KOKKOS_FORCEINLINE_FUNCTION index_t rank_among(index_t all, int at) const {
    return static_cast<index_t>(position_of(fractions[at / 2], all)) + wanted[at].rank;
  }

  /// The most passes that it may still take, which is zero just if it has ended.
  int passes_left() const;
};

template <AnyGroup Group>
KOKKOS_FORCEINLINE_FUNCTION void copy_search(const Group& group, const RankSearch& from,
                                             RankSearch& to) {
  for_each_strided(group, from.count, [&](int at) {
    to.wanted[at] = from.wanted[at];
    if (at % 2 == 0) to.fractions[at / 2] = from.fractions[at / 2];
  });
  if (group.rank() != 0) return;
  to.count = from.count;
  to.slack = from.slack;
  to.numbers = from.numbers;
}

/// What a group knows of one pass, in memory that its threads share. Each step needs a barrier
/// before it, and ends with one.
class RankPass {
 public:
  /// Lists the different ranges that are open, in ascending order, and returns their number.
  template <AnyGroup Group>
  KOKKOS_FORCEINLINE_FUNCTION int lay_out(const Group& group, const RankSearch& search) {
    const WantedRank* wanted = search.wanted;
    int own = 0;
    for_each_strided(group, search.count, [&](int at) {
      int earlier = 0;
      for (int other = 0; other < at; ++other)
        earlier += wanted[other].keys.first == wanted[at].keys.first ? 1 : 0;
      leads_[at] = earlier == 0 && search.is_open(at);
      own += leads_[at] ? 1 : 0;
    });
    const int ranges = group.sum(own);
    for_each_strided(group, search.count, [&](int at) {
      int lower = 0;
      index_t ahead = 0;
      for (int other = 0; other < search.count; ++other) {
        const bool is_lower = leads_[other] && wanted[other].keys.first < wanted[at].keys.first;
        lower += is_lower ? 1 : 0;
        ahead += is_lower ? wanted[other].rivals : 0;
      }
      items_ahead_[at] = ahead;
      if (leads_[at]) ranges_[lower] = wanted[at].keys;
    });
    group.barrier();
    return ranges;
  }

  KOKKOS_FORCEINLINE_FUNCTION const KeyRange& range(int at) const { return ranges_[at]; }

  /// Narrows the open ranges, by the counts of a pass over all items.
  template <AnyGroup Group, class Count>
  KOKKOS_FORCEINLINE_FUNCTION void narrow(const Group& group, int ranges, const Count* counts,
                                          RankSearch& search) {
    const bool is_first = search.numbers == RankSearch::uncounted;
    const index_t total = scan_counts<1>(
        group, {0, counter_blocks}, index_t{0},
        [&](index_t block) { return static_cast<index_t>(counts[digit_counters + block]); },
        [&](index_t block, index_t sum) { before_block_[block] = sum; });
    group.barrier();
    for_each_strided(group, search.count, [&](int at) {
      if (!search.is_open(at)) return;
      WantedRank& wanted = search.wanted[at];
      if (total == 0) {
        wanted.rivals = 0;
        return;
      }
      if (is_first) wanted.rank = clamp(search.rank_among(total, at), 0, total - 1);
      take_digit(digit_width(ranges), counts, items_ahead_[at] + wanted.rank, wanted);
    });
    if (is_first && group.rank() == 0) search.numbers = total;
    group.barrier();
  }

 private:
  /// `place` is that of the wanted item among all that the pass has counted.
  template <class Count>
  KOKKOS_FORCEINLINE_FUNCTION void take_digit(int width, const Count* counts, index_t place,
                                              WantedRank& wanted) const {
    const int block =
        last_at_most(place, counter_blocks, [&](int at) { return before_block_[at]; });
    const Count* of_block = counts + block * counters_per_block;
    index_t before = before_block_[block];
    index_t up_to = before;
    int passed = 0;
    for (int at = 0; at < counters_per_block - 1; ++at) {
      up_to += static_cast<index_t>(of_block[at]);
      before = up_to <= place ? up_to : before;
      passed += up_to <= place ? 1 : 0;
    }
    const int shift = wanted.keys.shift_for(width);
    const std::uint64_t digit = (block * counters_per_block + passed) & low_bits(width);
    const std::uint64_t first = wanted.keys.first + (digit << shift);
    const std::uint64_t length = min(wanted.keys.last - first, (std::uint64_t{1} << shift) - 1);
    wanted = {{first, first + length}, static_cast<index_t>(of_block[passed]), place - before};
  }

  KeyRange ranges_[most_ranks];
  index_t items_ahead_[most_ranks];  ///< of each rank, those in lower ranges
  index_t before_block_[counter_blocks];
  bool leads_[most_ranks];  ///< whether a rank is the first of an open range
};

}  // namespace winnow::detail
