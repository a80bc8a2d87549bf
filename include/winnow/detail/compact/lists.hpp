// The lists that a body pushes. Each first goes to a row of a padded table. For CSR that table is
// scratch, from which the lists are then packed; one that outgrew its row is made again in place.
#pragma once

#include <winnow/core/list_writer.hpp>
#include <winnow/detail/compact/padded.hpp>
#include <winnow/detail/primitives/search.hpp>
#include <winnow/detail/source/timed_launch.hpp>

namespace winnow::detail {

/// Where the body's one kernel writes.
template <class T>
struct ListPass {
  StridedRows<T> table;
  ClampedOutput lengths{};
  index_t* longest = nullptr;

  // Only when the long lists are made again.
  const index_t* starts = nullptr;
  StridedArray<T> values{};

  /// The part of a list's place that `values` has.
  KOKKOS_FORCEINLINE_FUNCTION StridedArray<T> place_of(index_t item) const {
    const index_t room = min(starts[item + 1], values.size) - starts[item];
    if (room <= 0) return {};
    return {&values[starts[item]], values.stride, room};
  }
};

template <class T, class Body>
struct MakeList {
  Body body;
  ListPass<T> pass;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(index_t item) const {
    const bool is_again = pass.starts != nullptr;
    const StridedArray<T> room = is_again ? pass.place_of(item) : pass.table.row(item);
    if (is_again && room.size <= pass.table.columns) return;
    ListWriter<T> list(room);
    body(item, list);
    pass.lengths.store(item, list.size());
    if (pass.longest != nullptr) raise_longest(pass.longest, list.size());
  }
};

template <class Exec, class Body, class T>
void run_lists(const Exec& exec, index_t n, const Body& body, const ListPass<T>& pass) {
  launch_timed(exec, "winnow::make_lists::body", {n}, nullptr, MakeList<T, Body>{body, pass});
}

/// A team packs consecutive lists. A GPU thread looks up the list of each of its slots, so that
/// its warp writes whole sectors however short the lists are.
template <AnyTeam Team, class T>
struct PackListsKernel {
  using Shared = NoSharedMemory;

  ListPass<T> pass;
  index_t items;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    const Range own = share_of(items, team.index(), team.count());
    if constexpr (Team::is_serial) {
      for (index_t item = own.first; item < own.last; ++item) pack_list(item);
    } else {
      pack_slots(team, own);
    }
  }

  /// A thread takes two slots at a time, to have two loads in flight.
  KOKKOS_FORCEINLINE_FUNCTION void pack_slots(const Team& team, Range lists) const {
    const index_t* starts = pass.starts + lists.first;
    const auto count = static_cast<int>(lists.last - lists.first);
    const index_t end = min(starts[count], pass.values.size);
    // A list that outgrew its row gets copies of the last value there, until it is made again.
    const auto value_for = [&](index_t slot) {
      const int list = last_at_most(slot, count, [&](int at) { return starts[at]; });
      return pass.table.row(lists.first + list)[min(slot - starts[list], pass.table.columns - 1)];
    };
    for (index_t slot = starts[0] + team.rank(); slot < end; slot += 2 * Team::size) {
      const index_t later = slot + Team::size < end ? slot + Team::size : slot;
      const T value = value_for(slot);
      pass.values[later] = value_for(later);
      pass.values[slot] = value;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void pack_list(index_t item) const {
    const StridedArray<T> place = pass.place_of(item);
    if (place.size > pass.table.columns) return;
    for (index_t at = 0; at < place.size; ++at) place[at] = pass.table.row(item)[at];
  }
};

/// The first pass of a body, which keeps up to `width` values of each list.
template <class T, class Exec>
class CountedLists {
 public:
  /// Enqueues the writing of the offsets and of their total.
  template <class Body>
  CountedLists(const Exec& exec, index_t n, const Body& body, index_t width, ClampedOutput offsets,
               ClampedOutput total)
      : exec_(exec), n_(n), starts_(exec, n + 1), rows_(exec, n * width) {
    if (!rows_.is_empty()) table_ = {rows_.data(), width, 1, width};
    run_lists(exec, n, body, ListPass<T>{table_, {IndexArray(starts_.data())}});
    make_offsets(exec, starts_.data(), n, offsets, total);
  }

  /// Enqueues the filling of `values`, as far as it reaches.
  template <class Body>
  void fill(const Body& body, const StridedArray<T>& values) const {
    using Team = team_t<Exec, tuned::packing_team>;
    if (values.size == 0 || n_ == 0) return;
    const ListPass<T> pass{table_, {}, nullptr, starts_.data(), values};
    if (table_.columns > 0) {
      Team::launch(exec_, "winnow::make_lists::pack",
                   claiming_teams<Team>(exec_, ceil_div(n_, tuned::packed_lists_per_team)),
                   PackListsKernel<Team, T>{pass, n_});
    }
    run_lists(exec_, n_, body, pass);
  }

 private:
  const Exec& exec_;
  index_t n_;
  Scratch<index_t, Exec> starts_;
  SpareScratch<T, Exec> rows_;
  StridedRows<T> table_;
};

template <class Exec, class Body, class T>
void fill_padded(const Exec& exec, index_t n, const Body& body, const StridedRows<T>& table,
                 ClampedOutput lengths, ClampedOutput longest) {
  const ZeroedScratch<index_t, Exec> running(exec, 1);
  run_lists(exec, n, body, ListPass<T>{table, lengths, running.data()});
  report_longest(exec, running.data(), longest);
}

}  // namespace winnow::detail
