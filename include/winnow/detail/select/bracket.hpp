// Narrows a selection down to the few items between two bounds, in one read of the source.
//
// The bounds come from a random sample, so they may miss, or let too many items through. Each call
// draws a new sample, which leaves no input a better chance of that than about one in a million. A
// kernel then decides whether the survivors or the whole source is searched.
#pragma once

#include <winnow/detail/compact/tile_as_values.hpp>
#include <winnow/detail/select/radix_search.hpp>

#include <atomic>
#include <optional>

namespace winnow::detail {

template <class Items>
struct DrawSample {
  Items items;
  typename Items::value_type* sample;
  int stride_bits;
  std::uint64_t seed;

  KOKKOS_FUNCTION void operator()(index_t run) const {
    std::uint64_t bits = (static_cast<std::uint64_t>(run) + seed * golden_long) * golden_long;
    bits = (bits ^ (bits >> 32U)) * golden_long;
    sample[run] = items(run << stride_bits | static_cast<index_t>(bits >> (64 - stride_bits)));
  }
};

inline std::atomic<std::uint64_t> samples_drawn{0};

/// Passes the items above the lower bound and up to the upper one, and counts those below.
template <class Order>
struct InBracket {
  using Key = typename Order::Key;

  const RadixState<Key>* low;  ///< either may be null
  const RadixState<Key>* high;
  int stride_bits;
  index_t longest_run;
  index_t* total_tally;

  /// The keys up to a bound, for a run that lies on one side of the bound's index.
  struct UpTo {
    Key last;
    bool any;
    KOKKOS_FORCEINLINE_FUNCTION bool operator()(typename Order::Value value, index_t) const {
      return Order::quick_key(value) <= last;
    }
  };

  struct RunTest {
    static constexpr bool combines_tests = true;

    UpTo is_below;
    UpTo is_not_above;
    mutable int tally = 0;

    template <class BitsOf>
    KOKKOS_FORCEINLINE_FUNCTION std::uint32_t combine(const BitsOf& bits_of) const {
      const std::uint32_t may_pass = is_not_above.any ? ~0U : 0;
      if (!is_below.any) return bits_of(is_not_above) & may_pass;
      // Only two passes vectorise on a CPU, and only one leaves a GPU enough registers.
      if constexpr (is_device_code) {
        return may_pass & bits_of([&](typename Order::Value value, index_t index) {
                 const bool below = is_below(value, index);
                 tally += below ? 1 : 0;
                 return is_not_above(value, index) && !below;
               });
      } else {
        const std::uint32_t below = bits_of(is_below);
        tally += popcount(below);
        return may_pass & bits_of(is_not_above) & ~below;
      }
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION UpTo up_to(const Candidate<Key>& bound, index_t first) const {
    const bool ties_lose = first >> stride_bits > bound.index;
    return {Order::quick_limit(bound.key - (ties_lose ? 1 : 0)),
            !ties_lose || bound.key != Order::best_key};
  }

  KOKKOS_FORCEINLINE_FUNCTION RunTest for_run(index_t first) const {
    return {low == nullptr ? UpTo{0, false} : up_to(low->bound, first + longest_run),
            high == nullptr ? UpTo{highest<Key>, true} : up_to(high->bound, first)};
  }
};

template <class Items>
struct EmitSurvivors {
  using T = typename Items::value_type;
  static constexpr int fetches_in_flight = tuned::fetched_pairs;

  Items items;
  StridedArray<T> values;
  index_t* indices;

  KOKKOS_FORCEINLINE_FUNCTION index_t capacity() const { return values.size; }
  KOKKOS_FORCEINLINE_FUNCTION Kokkos::pair<T, index_t> fetch(index_t index) const {
    return {items(index), index};
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(index_t slot, const Kokkos::pair<T, index_t>& item) const {
    values[slot] = item.first;
    indices[slot] = item.second;
  }
};

/// The k to look for among the survivors and in the source. One of the two is zero.
struct BracketOutcome {
  index_t survivors;
  index_t in_survivors;
  index_t in_source;
};

struct CheckBracket {
  BracketOutcome* outcome;
  index_t* below;
  index_t k;
  index_t capacity;

  KOKKOS_FUNCTION void operator()(index_t /*i*/) const {
    const index_t rank = k - *below;
    const bool is_valid = rank > 0 && rank <= outcome->survivors && outcome->survivors <= capacity;
    outcome->in_survivors = is_valid ? rank : 0;
    outcome->in_source = is_valid ? 0 : k;
    *below = 0;
  }
};

/// The survivors in the order of their indices, padded with values that lose to all of them.
template <class Order>
struct SurvivorAt {
  const typename Order::Value* values;
  const BracketOutcome* outcome;

  KOKKOS_FORCEINLINE_FUNCTION typename Order::Value operator()(const Point<1>& place) const {
    return place[0] < outcome->survivors ? values[place[0]] : Order::value(Order::worst_key);
  }
};

/// With Goal::bound, it also keeps the survivors' indices.
template <class Order, Goal For, class Exec>
class Bracket {
  using State = RadixState<typename Order::Key>;
  using T = typename Order::Value;

 public:
  /// Enqueues the sample, the one read of the source, and the decision.
  template <class Items>
  Bracket(const Exec& exec, const Items& items, index_t k, const BracketPlan& plan)
      : capacity_(plan.capacity),
        values_(exec, capacity_),
        indices_(exec, For == Goal::bound ? capacity_ : 0),
        outcome_(exec, 1) {
    const index_t samples = items.size() >> plan.stride_bits;
    const Scratch<T, Exec> sample(exec, samples);
    const Scratch<State, Exec> bounds(exec, 2);
    const ZeroedScratch<index_t, Exec> below(exec, 1);
    launch_range(exec, "winnow::select::sample", samples,
                 DrawSample<Items>{items, sample.data(), plan.stride_bits, ++samples_drawn});
    const auto bound_at = [&](index_t rank, State* state) -> const State* {
      if (rank == 0) return nullptr;
      find_radix_bound<Order>(exec, FlatSource<T>{sample.data(), samples},
                              {{rank}, Goal::bound, plan.slack}, state);
      return state;
    };
    const InBracket<Order> test{bound_at(plan.low_rank, bounds.data()),
                                bound_at(plan.high_rank, bounds.data() + 1), plan.stride_bits,
                                longest_run(device_info(exec)), below.data()};
    const StridedArray<T> values{values_.data(), 1, capacity_};
    const IndexArray count(&outcome_.data()->survivors);
    with_item_marker(exec, items, test, [&](const auto& marker) {
      if constexpr (For == Goal::bound) {
        compact(exec, marker, EmitSurvivors<Items>{items, values, indices_.data()}, count);
      } else {
        copy_hits(exec, marker, EmitValues<Items>{items, values}, count);
      }
    });
    launch_range(exec, "winnow::select::decide", 1,
                 CheckBracket{outcome_.data(), below.data(), k, capacity_});
  }

  GridSource<T, 1, SurvivorAt<Order>, false> survivors() const {
    return {{{capacity_}}, {values_.data(), outcome_.data()}};
  }

  /// Each survivor's index in the source.
  index_t* indices() const { return indices_.data(); }
  T* values() const { return values_.data(); }
  const BracketOutcome* outcome() const { return outcome_.data(); }

  SearchedRank in_survivors() const { return {0, &outcome_.data()->in_survivors}; }
  SearchedRank in_source() const { return {0, &outcome_.data()->in_source}; }

 private:
  index_t capacity_;
  Scratch<T, Exec> values_;
  Scratch<index_t, Exec> indices_;
  Scratch<BracketOutcome, Exec> outcome_;
};

/// Calls `search(items, k, indices)` for each source that may hold the k-th best; on the device, k
/// is zero in all but one. `indices` are those of the items in the source, or null for the source.
template <class Order, Goal For, class Exec, class Items, class Search>
void search_narrowed(const Exec& exec, const Items& items, index_t k,
                     const std::optional<BracketPlan>& plan, Search&& search) {
  if (!plan) return search(items, SearchedRank{k}, nullptr);
  const Bracket<Order, For, Exec> bracket(exec, items, k, *plan);
  search(bracket.survivors(), bracket.in_survivors(), bracket.indices());
  search(items, bracket.in_source(), nullptr);
}

}  // namespace winnow::detail
