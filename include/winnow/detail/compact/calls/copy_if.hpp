// Gives copy_if both the items and their marker.
#pragma once

#include <winnow/detail/compact/engine.hpp>

namespace winnow::detail {

/// Calls `use(items, marker)`.
template <class Exec, Source S, class Predicate, class Use>
void with_items_and_marker(const Exec& exec, const S& source, const Predicate& predicate,
                           Use&& use) {
  if constexpr (is_stored_mask<S, Predicate>) {
    with_items(source, [&](const auto& items) {
      with_marker(exec, source, predicate, [&](const auto& marker) { use(items, marker); });
    });
  } else {
    with_evaluated(exec, source, [&](const auto& items) {
      with_outcomes<!is_built_in<Predicate>>(
          exec, items, test_for<S>(predicate), [&](const auto& tested, const auto& test) {
            with_item_marker(exec, tested, test, [&](const auto& marker) { use(items, marker); });
          });
    });
  }
}

}  // namespace winnow::detail
