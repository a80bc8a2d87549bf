// Gives copy_if both the items and their marker.
#pragma once

#include <winnow/detail/compact/engine.hpp>

namespace winnow::detail {

/// Calls `use(items, marker)`.
template <class Exec, Source S, class Predicate, class Use>
void with_items_and_marker(const Exec& exec, const S& source, const Predicate& predicate,
                           Use&& use) {
  with_items(source, [&](const auto& items) {
    if constexpr (is_stored_mask<S, Predicate>) {
      with_marker(exec, source, predicate, [&](const auto& marker) { use(items, marker); });
    } else {
      with_item_marker(exec, items, test_for<S>(predicate),
                       [&](const auto& marker) { use(items, marker); });
    }
  });
}

}  // namespace winnow::detail
