// bucket_by into a padded table: as a copy of offsets and indices, or by tickets, each of which is
// a column.
#pragma once

#include <winnow/detail/compact/buckets/tickets.hpp>
#include <winnow/detail/compact/padded.hpp>

namespace winnow::detail {

template <class Index>
struct PaddedRows {
  index_t buckets;
  StridedRows<Index> table;
  ClampedOutput lengths;
  index_t* longest;  ///< so far

  /// Calls `fill(bucket)`, which returns its length, for this team's share of the buckets. A thread
  /// takes a bucket, so neighbours write side by side in a GPU's default layout.
  template <AnyTeam Team, class Fill>
  KOKKOS_FORCEINLINE_FUNCTION void fill_share(const Team& team, const Fill& fill) const {
    const Range own = share_of(buckets, team.index(), team.count());
    std::uint64_t most = 0;
    for (index_t bucket = own.first + team.rank(); bucket < own.last; bucket += Team::size) {
      const index_t length = fill(bucket);
      lengths.store(bucket, length);
      most = max(most, length);
    }
    most = greatest(team, most);
    if (team.rank() == 0) raise_longest(longest, static_cast<index_t>(most));
  }
};

template <class Index>
struct CopyToRows {
  using Shared = NoSharedMemory;

  PaddedRows<Index> rows;
  const index_t* offsets;
  const Index* indices;

  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    rows.fill_share(team, [&](index_t bucket) {
      const index_t first = offsets[bucket];
      const index_t length = offsets[bucket + 1] - first;
      const StridedArray<Index> row = rows.table.row(bucket);
      for (index_t at = 0; at < min(length, row.size); ++at) row[at] = indices[first + at];
      return length;
    });
  }
};

template <class Exec, class Kernel>
void launch_per_row(const Exec& exec, const char* label, const Kernel& kernel) {
  using Team = team_t<Exec, tuned::plain_team>;
  const index_t teams = ceil_div(kernel.rows.buckets + 1, tuned::plain_team.size);
  Team::launch(exec, label, claiming_teams<Team>(exec, teams), kernel);
}

template <class Index>
struct RowTickets : Tickets {
  StridedRows<Index> table;

  KOKKOS_FORCEINLINE_FUNCTION bool keep(index_t item, std::uint32_t bucket, int ticket) const {
    if (bucket >= offsets.numbers.count) return true;
    if (ticket >= min(table.columns, tuned::longest_ordered_row)) return false;
    table.row(bucket)[ticket] = static_cast<Index>(item);
    return true;
  }
};

/// Sorts each row by selection, which keeps the lanes of a warp at the same column.
template <class Index>
struct OrderRows {
  using Shared = NoSharedMemory;

  PaddedRows<Index> rows;
  Tickets sort;
  ErrorReport report;

  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    if (team.rank() == 0 && team.index() == 0) {
      sort.state->end_drawing(report);
      sort.counts[sort.offsets.numbers.count] = sort.counts[sort.offsets.numbers.bad] = 0;
    }
    const bool is_of_use = sort.state->needs_digits == 0;
    rows.fill_share(team, [&](index_t bucket) {
      const int length = is_of_use ? sort.counts[bucket] : 0;
      sort.counts[bucket] = 0;
      order(rows.table.row(bucket), length);
      return length;
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION static void order(const StridedArray<Index>& row, int length) {
    std::uint32_t own[tuned::longest_ordered_row];
    for (int at = 0; at < length; ++at) own[at] = static_cast<std::uint32_t>(row[at]);
    std::uint32_t least = 0;  // of the indices that are left
    for (int place = 0; place < length; ++place) {
      std::uint32_t gap = highest<std::uint32_t>;
      for (int at = 0; at < length; ++at) gap = min(gap, own[at] - least);
      row[place] = static_cast<Index>(least + gap);
      least += gap + 1;
    }
  }
};

template <class Index>
struct ThenCopyToRows {
  CopyToRows<Index> copy;
  ClampedOutput longest;

  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void run(Phases<Team>& phases, int parts) const {
    NoSharedMemory none;
    phases.run(parts, [&](const TeamOfPhase<Team>& part) { copy(part, none); });
  }

  KOKKOS_FORCEINLINE_FUNCTION void end() const { ReportLongest{copy.rows.longest, longest}(0); }
};

/// `lists` are the offsets and indices that `then` copies. Only a sort by digits fills them.
template <class Exec, class Keys, class Index>
void fill_rows_by_tickets(const Exec& exec, const Keys& keys, const Buckets<Index>& lists,
                          const ThenCopyToRows<Index>& then, const BucketsPlan& plan) {
  const TicketSort<Exec, Index> launches(exec, lists, plan);
  launches.draw(keys, RowTickets<Index>{launches.tickets(), then.copy.rows.table});
  launch_per_row(exec, "winnow::bucket_by::order_rows",
                 OrderRows<Index>{then.copy.rows, launches.tickets(), lists.report});
  launches.fall_back(then);
}

}  // namespace winnow::detail
