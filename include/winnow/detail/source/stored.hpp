// The engines read many items per thread, some of them twice, which suits loads. So a costly
// function is first evaluated by a thread per item, and the engines read its stored values.
#pragma once

#include <winnow/detail/source/source.hpp>
#include <winnow/detail/source/thresholds.hpp>
#include <winnow/detail/source/timed_launch.hpp>
#include <winnow/detail/source/walk.hpp>

namespace winnow::detail {

/// Threads take the items in the order of their source.
template <class Items>
struct StoreItem {
  Items items;
  typename Items::value_type* stored;
  index_t rows;  ///< if the source is read down its columns, and else zero

  KOKKOS_FORCEINLINE_FUNCTION void operator()(index_t turn) const {
    if constexpr (Items::may_be_columnar) {
      if (rows > 0) turn = turn % rows * (items.size() / rows) + turn / rows;
    }
    stored[turn] = items(turn);
  }
};

/// Calls `use_stored(values)` if the items may be costly, and else `use_as_is()`.
template <class Exec, class Items, class UseStored, class UseAsIs>
void store_if_costly(const Exec& exec, const Items& items, const UseStored& use_stored,
                     const UseAsIs& use_as_is) {
  using T = typename Items::value_type;
  constexpr index_t item_bytes = sizeof(T);
  const index_t n = items.size();
  const CostVerdict verdict = cost_of<void(Items, UseStored)>(exec, n * item_bytes);
  if (verdict.evaluation != Evaluation::in_engine) {
    const bool is_whole = verdict.evaluation == Evaluation::apart;
    const CostTuning tuning = current_tuning(device_info(exec)).costs;
    const index_t count =
        is_whole ? n : min(tuning.probed_items, tuning.most_bytes_on_trial / item_bytes);
    const SpareScratch<T, Exec> values(exec, count);
    if (!values.is_empty()) {
      StoreItem<Items> store{items, values.data(), 0};
      if constexpr (Items::may_be_columnar) {
        if (is_whole && is_columnar(items)) store.rows = n / items.row_length();
      }
      launch_timed(exec, "winnow::store_items", {count}, verdict.timings, store);
      if (is_whole) return use_stored(FlatSource<T>{values.data(), n});
    }
  }
  use_as_is();
}

/// As `with_items`, for kernels on `exec`.
template <class Exec, Source S, class Use>
void with_evaluated([[maybe_unused]] const Exec& exec, const S& source, const Use& use) {
  if constexpr (is_computed<S>) {
    store_if_costly(exec, source.impl_items(), use, [&] { use(source.impl_items()); });
  } else {
    with_items(source, use);
  }
}

/// The stored outcome of a test. No item has this type.
enum class Flag : std::uint8_t { miss, hit };

struct IsHit {
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(Flag flag, index_t /*index*/) const {
    return flag == Flag::hit;
  }
};

template <class Items, class Test>
struct Flags {
  using value_type = Flag;
  static constexpr bool may_be_columnar = Items::may_be_columnar;

  Items items;
  Test test;

  KOKKOS_FORCEINLINE_FUNCTION index_t size() const { return items.size(); }
  index_t row_length() const { return items.row_length(); }
  KOKKOS_FORCEINLINE_FUNCTION Flag operator()(index_t index) const {
    return test(items(index), index) ? Flag::hit : Flag::miss;
  }
};

/// Calls `use(items, test)` with these two, or with their stored outcomes and the test of those.
template <bool MayBeCostly, class Exec, class Items, class Test, class Use>
void with_outcomes([[maybe_unused]] const Exec& exec, const Items& items, const Test& test,
                   const Use& use) {
  if constexpr (MayBeCostly) {
    store_if_costly(
        exec, Flags<Items, Test>{items, test},
        [&](const FlatSource<Flag>& flags) { use(flags, IsHit{}); }, [&] { use(items, test); });
  } else {
    use(items, test);
  }
}

/// The same for a source and a predicate as users pass them.
template <class Exec, Source S, class Predicate, class Use>
void with_tested(const Exec& exec, const S& source, const Predicate& predicate, const Use& use) {
  const auto test = test_for<S>(predicate);
  with_items(source, [&](const auto& items) {
    with_outcomes<is_computed<S> || !is_built_in<Predicate>>(exec, items, test, use);
  });
}

}  // namespace winnow::detail
