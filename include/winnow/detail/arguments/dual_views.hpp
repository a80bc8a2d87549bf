// Keeps the sentence about a DualView, which `AnyView` gives, the only error of a call.
#pragma once

#include <winnow/concepts.hpp>

#include <cstdlib>

namespace winnow::detail {

/// Only for `decltype`: the argument itself, or the View that should stand in its place.
template <class Argument>
requires(!AnyDualView<std::remove_cvref_t<Argument>>) Argument && as_meant();
template <class Argument>
requires AnyDualView<std::remove_cvref_t<Argument>>
typename std::remove_cvref_t<Argument>::t_dev& as_meant();

template <class... Arguments>
inline constexpr bool has_dual_view = (AnyDualView<std::remove_cvref_t<Arguments>> || ...);

/// This never compiles, even for an argument that no other constraint has looked at.
template <class... Arguments>
[[noreturn]] void refuse_dual_views() {
  static_cast<void>((RefusedDualView<std::remove_cvref_t<Arguments>> || ...));
  std::abort();
}

}  // namespace winnow::detail

/// Follows the last overload of `name`, and adds one for all calls that have a DualView among their
/// arguments. It returns what was meant, so the caller's next lines compile. A call that takes a
/// type, as in `name<T>(...)`, passes `<Named>` as well.
///
/// Clang 14 forms a return type before it checks a constraint, hence `enable_if_t`. The parentheses
/// keep the overload from finding itself.
#define WINNOW_REFUSE_DUAL_VIEWS(name, ...)                                        \
  template <class Named = void, class... Arguments,                                \
            class = std::enable_if_t<winnow::detail::has_dual_view<Arguments...>>> \
  auto name(Arguments&&...)                                                        \
      ->decltype((name __VA_ARGS__)(winnow::detail::as_meant<Arguments>()...)) {   \
    winnow::detail::refuse_dual_views<Arguments...>();                             \
  }
