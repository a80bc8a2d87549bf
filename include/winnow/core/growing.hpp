// Output lists that grow to hold their result.
#pragma once

#include <winnow/concepts.hpp>

namespace winnow {

template <AnyView View>
struct Growing {
  View& view;
};

/// Takes the place of an output list and of its count. The call then waits, and returns the count.
/// Only if `view` is too short does it get a new allocation, with room to spare, and the call runs
/// twice. It may be default-constructed.
template <AnyView View>
Growing<View> growing(View& view) {
  static_assert(!std::same_as<typename View::array_layout, Kokkos::LayoutStride> &&
                    !View::memory_traits::is_unmanaged,
                "winnow::growing: the View must be managed, and in LayoutLeft or LayoutRight");
  return {view};
}

}  // namespace winnow
