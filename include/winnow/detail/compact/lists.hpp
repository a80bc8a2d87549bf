// The lists that a body pushes. Each first goes to a row of a padded table. For CSR that table is
// scratch, from which the lists are then packed; one that outgrew its row is made again in place.
#pragma once

#include <winnow/core/list_writer.hpp>
#include <winnow/detail/compact/padded.hpp>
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

/// A warp packs one list. Those of a team take neighbouring rows, which share their sectors.
template <AnyTeam Team, class T>
struct PackListsKernel {
  using Shared = NoSharedMemory;
  using Warp = typename Team::Warp;

  ListPass<T> pass;
  index_t items;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    const Range own = share_of(items, team.index(), team.count());
    for (index_t item = own.first + team.rank() / Warp::lanes; item < own.last;
         item += Team::size / Warp::lanes) {
      const StridedArray<T> place = pass.place_of(item);
      if (place.size > pass.table.columns) continue;
      for (index_t at = Warp::lane(); at < place.size; at += Warp::lanes)
        place[at] = pass.table.row(item)[at];
    }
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
    // Neighbouring GPU threads write neighbouring values.
    if (!rows_.is_empty())
      table_ = {rows_.data(), is_cpu<Exec> ? width : 1, is_cpu<Exec> ? 1 : n, width};
    run_lists(exec, n, body, ListPass<T>{table_, {IndexArray(starts_.data())}});
    make_offsets(exec, starts_.data(), n, offsets, total);
  }

  /// Enqueues the filling of `values`, as far as it reaches.
  template <class Body>
  void fill(const Body& body, const StridedArray<T>& values) const {
    using Team = team_t<Exec, tuned::plain_team>;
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
  find_longest(exec, longest, [&](index_t* running) {
    run_lists(exec, n, body, ListPass<T>{table, lengths, running});
  });
}

}  // namespace winnow::detail
