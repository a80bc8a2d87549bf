// The checks of make_lists, and its forms that fill Views.
#pragma once

#include <winnow/detail/arguments/call.hpp>
#include <winnow/detail/compact/lists.hpp>

namespace winnow::detail {

template <class T, class Body, class Exec>
void check_list_body(const Call<Exec>& call, index_t n) {
  static_assert(std::is_trivially_copyable_v<T>,
                "winnow::make_lists: values must be trivially copyable");
  static_assert(is_functor_class<Body>());
  static_assert(std::invocable<const Body&, index_t, ListWriter<T>&>,
                "winnow::make_lists: the body must take an index, and a winnow::ListWriter<T>& for "
                "the type T of the values");
  require_in_range(call.name(), "the number of items", n, most_items);
  require_coordinates_fit<Body, ListWriter<T>>(call.name(), Grid<1>{{n}});
}

template <class Named, AnyView Values>
constexpr void check_named_type() {
  static_assert(std::is_void_v<Named> || std::same_as<Named, item_t<Values>>,
                "winnow::make_lists: the View of values needs the type that the call names");
}

/// Offsets and values, or a padded table and its lengths. `count` gets the number of values, or the
/// longest length. A call that Waits checks afterwards that the offsets or lengths hold that.
template <class Named, bool Waits, class Exec, class Body, AnyView First, AnyView Second,
          AnyView Count>
void fill_lists(const Call<Exec>& call, const Exec& exec, index_t n, const Body& body,
                const First& first, const Second& second, const Count& count) {
  if constexpr (view_rank<First> == 2) {
    check_named_type<Named, First>();
    check_list_body<item_t<First>, Body>(call, n);
    check_padded<Waits>(call, first, second, count, n);
    fill_padded(exec, n, body, strided_rows(first), clamped(second), clamped(count));
  } else {
    using T = item_t<Second>;
    check_named_type<Named, Second>();
    check_list_body<T, Body>(call, n);
    const index_t room = size_of(second);
    call.template check_output<1>(second);
    call.template check_index_output<1>(first, Waits ? 0 : room + 1, second);
    call.template check_index_output<0>(count, room + 1, first, second);
    call.check_rows(first, n + 1, [&] { return "for " + std::to_string(n) + " lists"; });
    const index_t width = n == 0 ? 0 : min(tuned::row_per_mean_room * room / n, room);
    CountedLists<T, Exec>(exec, n, body, width, clamped(first), clamped(count))
        .fill(body, array_of(second));
  }
}

/// The padded form, for a call that waits. Returns the longest length.
template <class Named, class Exec, class Body, AnyView Table, AnyView Lengths>
index_t longest_of_padded(const Call<Exec>& call, const Exec& exec, index_t n, const Body& body,
                          const Table& table, const Lengths& lengths) {
  static_assert(view_rank<Table> == 2,
                "winnow::make_lists: offsets and values need a View for the count, or "
                "winnow::growing(values)");
  const Readback<index_t, Exec> longest(exec);
  fill_lists<Named, true>(call, exec, n, body, table, lengths, scalar_view_of(longest));
  return held_in(call, lengths, longest.wait());
}

}  // namespace winnow::detail
