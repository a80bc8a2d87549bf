// make_lists: any number of values for each of n items. `body(i, list)` must be pure, and calls
// `list.push(value)` on a `ListWriter<T>&`. Lists keep the order of the items and of the pushes.
//
// All forms throw `std::invalid_argument` for an n below 0 or above 2^42, an output that has too
// few rows or too narrow a type, or outputs that overlap. Those that return a number throw
// `std::overflow_error` if the offsets or lengths cannot hold it.
#pragma once

#include <winnow/core/growing.hpp>
#include <winnow/core/results.hpp>
#include <winnow/detail/compact/calls/make_lists.hpp>
#include <winnow/detail/primitives/growing.hpp>

namespace winnow {

/// Returns the lists in CSR form. Runs the body twice, and waits for `exec`.
template <class T, ExecutionSpace Exec, Functor Body>
Lists<T, typename Exec::memory_space> make_lists(const Exec& exec, std::int64_t n,
                                                 const Body& body) {
  const detail::Call<Exec> call("winnow::make_lists");
  detail::check_list_body<T, Body>(call, n);
  return detail::making_room([&] {
    Lists<T, typename Exec::memory_space> lists;
    lists.offsets = detail::allocate<decltype(lists.offsets)>(exec, call.label("offsets"), n + 1);
    const detail::Readback<std::int64_t, Exec> total(exec);
    const detail::CountedLists<T, Exec> counted(exec, n, body, 0, detail::clamped(lists.offsets),
                                                {detail::IndexArray(total.data())});
    lists.values =
        detail::allocate<decltype(lists.values)>(exec, call.label("values"), total.wait());
    counted.fill(body, detail::array_of(lists.values));
    detail::wait_for(exec);
    return lists;
  });
}

/// Only enqueues. Fills n + 1 offsets, the values as far as they reach, and the rank-0 View `count`
/// with their full number. With a padded table of rank 2 and n lengths instead, fills each row as
/// far as it reaches, and `count` with the longest length.
template <class T = void, ExecutionSpace Exec, Functor Body, AnyView OffsetsOrTable,
          AnyView ValuesOrLengths, AnyView Count>
void make_lists(const Exec& exec, std::int64_t n, const Body& body, const OffsetsOrTable& first,
                const ValuesOrLengths& second, const Count& count) {
  const detail::Call<Exec> call("winnow::make_lists");
  detail::fill_lists<T, false>(call, exec, n, body, first, second, count);
}

/// Returns the number of values, all of which are then in the list. Waits for `exec`.
template <class T = void, ExecutionSpace Exec, Functor Body, AnyView Offsets, AnyView Values>
std::int64_t make_lists(const Exec& exec, std::int64_t n, const Body& body, const Offsets& offsets,
                        Growing<Values> values) {
  static_assert(detail::view_rank<Offsets> == 1,
                "winnow::make_lists: of a padded table and its lengths, only the table can grow");
  const detail::Call<Exec> call("winnow::make_lists");
  const auto enqueue = [&](const auto& count) {
    detail::fill_lists<T, true>(call, exec, n, body, offsets, values.view, count);
  };
  return detail::held_in(call, offsets, detail::fill_growing(call, exec, enqueue, values.view));
}

/// Returns the longest length, which may be more than the table's columns. Waits for `exec`.
template <class T = void, ExecutionSpace Exec, Functor Body, AnyView Table, AnyView Lengths>
std::int64_t make_lists(const Exec& exec, std::int64_t n, const Body& body, const Table& table,
                        const Lengths& lengths) {
  const detail::Call<Exec> call("winnow::make_lists");
  return detail::longest_of_padded<T>(call, exec, n, body, table, lengths);
}

/// Returns the longest length. All lists are then whole in the table. Waits for `exec`.
template <class T = void, ExecutionSpace Exec, Functor Body, AnyView Table, AnyView Lengths>
std::int64_t make_lists(const Exec& exec, std::int64_t n, const Body& body, Growing<Table> table,
                        const Lengths& lengths) {
  const detail::Call<Exec> call("winnow::make_lists");
  return detail::fill_growing_table(
      call, exec, table.view, n,
      [&](const Table& view) {
        return detail::longest_of_padded<T>(call, exec, n, body, view, lengths);
      },
      lengths);
}

}  // namespace winnow
