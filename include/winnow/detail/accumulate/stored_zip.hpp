// Stores the items of an accumulation whose sources may be costly.
#pragma once

#include <winnow/detail/accumulate/zip.hpp>
#include <winnow/detail/source/stored.hpp>

namespace winnow::detail {

template <class First, class Second, class Weight>
struct ZippedItem {
  First first;
  Second second;
  Weight weight;
};

/// The sources of a Zip as one.
template <class First, class Second, class Weights>
struct ZippedItems {
  using value_type = ZippedItem<typename First::value_type, typename Second::value_type,
                                typename Weights::value_type>;
  static constexpr bool may_be_columnar =
      First::may_be_columnar && Second::may_be_columnar && Weights::may_be_columnar;

  First first;
  Second second;
  Weights weights;

  KOKKOS_FORCEINLINE_FUNCTION index_t size() const { return first.size(); }
  index_t row_length() const { return first.row_length(); }
  KOKKOS_FORCEINLINE_FUNCTION value_type operator()(index_t index) const {
    return {first(index), second(index), weights(index)};
  }
};

template <class Use, bool OnlyCounts>
struct Unzipped {
  static constexpr bool takes_weights = OnlyCounts;

  Use use;

  template <class In, class Item>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(In& intake, index_t index, const Item& item,
                                              bool /*none*/, bool /*no_weight*/) const {
    use(intake, index, item.first, item.second, item.weight);
  }
};

/// Calls `take(producer)` with this producer, or with one that reads its stored items.
template <class Exec, class Producer, class Take>
void with_evaluated_producer(const Exec& /*exec*/, const Producer& producer, const Take& take) {
  take(producer);
}

template <class Exec, class Use, class First, class Second, class Weights, class Take>
void with_evaluated_producer([[maybe_unused]] const Exec& exec,
                             const Zip<Use, First, Second, Weights>& zipped, const Take& take) {
  using Zipped = Zip<Use, First, Second, Weights>;
  if constexpr (Zipped::only_reads) {
    take(zipped);
  } else if constexpr (std::same_as<Second, Ones> && std::same_as<Weights, Ones>) {
    store_if_costly(
        exec, zipped.first, [&](const auto& stored) { take(zip(zipped.use, stored)); },
        [&] { take(zipped); });
  } else {
    const Unzipped<Use, Zipped::only_counts> use{zipped.use};
    store_if_costly(
        exec, ZippedItems<First, Second, Weights>{zipped.first, zipped.second, zipped.weights},
        [&](const auto& stored) { take(zip(use, stored)); }, [&] { take(zipped); });
  }
}

}  // namespace winnow::detail
