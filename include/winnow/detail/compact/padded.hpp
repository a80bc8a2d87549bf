// What the calls share that fill a padded table, its lengths and the longest of those.
#pragma once

#include <winnow/detail/primitives/growing.hpp>
#include <winnow/detail/primitives/offsets.hpp>

namespace winnow::detail {

/// A call that Waits checks afterwards, by `held_in`, that the lengths hold the longest.
template <bool Waits, class Exec, AnyView Table, AnyView Lengths, AnyView Longest>
void check_padded(const Call<Exec>& call, const Table& table, const Lengths& lengths,
                  const Longest& longest, index_t lists) {
  const auto columns = static_cast<index_t>(table.extent(1));
  call.template check_output<2>(table);
  call.template check_index_output<1>(lengths, Waits ? 0 : columns + 1, table);
  call.template check_index_output<0>(longest, columns + 1, table, lengths);
  const auto for_lists = [&] { return "for " + std::to_string(lists) + " lists"; };
  if (columns > 0) call.check_rows(table, lists, for_lists);
  call.check_rows(lengths, lists, for_lists);
}

template <class Exec, AnyView View>
index_t held_in(const Call<Exec>& call, const View& output, index_t number) {
  if (number > most_countable<View>)
    throw_not_held(call.name(), describe(output), number, most_countable<View>);
  return number;
}

KOKKOS_FORCEINLINE_FUNCTION void raise_longest(index_t* running, index_t length) {
  if (length > load_relaxed(running)) Kokkos::atomic_fetch_max(running, length);
}

struct ReportLongest {
  index_t* running;
  ClampedOutput longest;

  KOKKOS_FUNCTION void operator()(index_t /*i*/) const {
    longest.store(0, *running);
    *running = 0;
  }
};

/// Follows the kernel that calls `raise_longest`, and leaves `*running` zero again.
template <class Exec>
void report_longest(const Exec& exec, index_t* running, ClampedOutput longest) {
  launch_range(exec, "winnow::longest", 1, ReportLongest{running, longest});
}

/// Runs `fill(table)`, which waits and returns the longest length, until all lists are whole.
/// `others` are the call's further arguments.
template <class Exec, AnyView Table, class Fill, class... Others>
index_t fill_growing_table(const Call<Exec>& call, const Exec& exec, Table& table, index_t lists,
                           const Fill& fill, const Others&... others) {
  static_assert(Table::traits::rank_dynamic == 2,
                "winnow: a table that grows needs two extents that are set at run time");
  (call.check_apart(table, others), ...);
  const auto rows = static_cast<index_t>(table.extent(0));
  const auto columns = static_cast<index_t>(table.extent(1));
  // A table with too few rows is not filled.
  const index_t longest = fill(rows < lists ? Table() : table);
  if (rows >= lists && columns >= longest) return longest;
  table = allocate<Table>(exec, label_to_keep(call, table),
                          rows < lists ? with_spare_room(lists) : rows,
                          columns < longest ? with_spare_room(longest) : columns);
  return fill(table);
}

}  // namespace winnow::detail
