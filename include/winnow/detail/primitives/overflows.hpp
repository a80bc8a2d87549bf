// Counts and exact sums that an integer target cannot hold. Such an entry wraps around, and the
// call reports how many did.
#pragma once

#include <winnow/detail/arguments/bad_bins.hpp>
#include <winnow/detail/primitives/across_teams.hpp>

namespace winnow::detail {

/// Zero before a call, and again once it has reported.
struct RunningOverflows {
  index_t count;
  int has_full_entry;  ///< one that the call's items could wrap around
  int arrived;
};

/// Where kernels count the entries that wrap around. Empty for a plain sum, which may.
struct Overflows {
  RunningOverflows* running = nullptr;
  bool is_surveyed = false;  ///< an earlier kernel has looked for full entries

  KOKKOS_FORCEINLINE_FUNCTION bool are_counted() const { return running != nullptr; }
  KOKKOS_FORCEINLINE_FUNCTION bool are_possible() const {
    return are_counted() && (!is_surveyed || running->has_full_entry != 0);
  }

  KOKKOS_FORCEINLINE_FUNCTION void note() const {
    if (!are_counted()) return;
    Kokkos::atomic_add(&running->count, index_t{1});
    Kokkos::memory_fence();  // another team of this kernel may be the one that reports
  }

  /// For `items` that are added to an entry which held `old`. A call has no more items than T
  /// holds, so an entry wraps around once at most.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void check_count(
      [[maybe_unused]] T old, [[maybe_unused]] std::type_identity_t<T> items) const {
    if constexpr (IndexNumber<T>) {
      if (are_counted() && old > highest<T> - items) [[unlikely]]
        note();
    }
  }

  /// Adds the number so far to `report`. One thread calls this, after all notes and all bad bins.
  KOKKOS_FORCEINLINE_FUNCTION void hand_to(const ErrorReport& report) const {
    if (!are_counted()) return;
    const index_t count = load_relaxed(&running->count);
    *running = {};
    if (count == 0) return;
    const index_t earlier = report.overflows.load(0);
    report.overflows.store(0, earlier > report.most - count ? report.most : earlier + count);
  }
};

template <IndexNumber T>
struct FindFullEntry {
  StridedArray<T> counts;
  T items;
  RunningOverflows* running;

  KOKKOS_FUNCTION void operator()(index_t at) const {
    if (counts[at] > highest<T> - items) store_relaxed(&running->has_full_entry, 1);
  }
};

/// Runs `body(i)` for each i in [0, count), and then hands over the overflows.
template <AnyTeam Team, class Body>
struct ThenReportKernel {
  using Shared = NoSharedMemory;

  Body body;
  index_t count;
  Overflows overflows;
  ErrorReport report;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    const Range own = share_of(count, team.index(), team.count());
    for (index_t i = own.first + team.rank(); i < own.last; i += Team::size) body(i);
    if (!overflows.are_counted()) return;
    if (is_last_team(team, &overflows.running->arrived) && team.rank() == 0)
      overflows.hand_to(report);
  }
};

/// As `launch_range`, and spares the report of the overflows a launch of its own.
template <class Exec, class Body>
void launch_and_report(const Exec& exec, const char* label, index_t count, const Body& body,
                       Overflows overflows, const ErrorReport& report) {
  using Team = team_t<Exec, tuned::plain_team>;
  const auto teams =
      static_cast<int>(clamp(ceil_div(count, portable_team_size), 1, resident_teams<Team>(exec)));
  Team::launch(exec, label, teams, ThenReportKernel<Team, Body>{body, count, overflows, report});
}

struct ReportOverflows {
  Overflows overflows;
  ErrorReport report;

  KOKKOS_FUNCTION void operator()(index_t /*i*/) const { overflows.hand_to(report); }
};

template <class Exec>
void report_overflows(const Exec& exec, Overflows overflows, const ErrorReport& report) {
  launch_range(exec, "winnow::accumulate::overflows", overflows.are_counted() ? 1 : 0,
               ReportOverflows{overflows, report});
}

/// Runs `enqueue(overflows)`, which must report them. They are empty unless they are Counted, and
/// the report has a place for them.
template <bool Counted, class Exec, class Enqueue>
void with_overflows([[maybe_unused]] const Exec& exec, [[maybe_unused]] const ErrorReport& report,
                    const Enqueue& enqueue) {
  if constexpr (Counted) {
    if (!report.overflows.is_empty()) {
      const ZeroedScratch<RunningOverflows, Exec> running(exec, 1);
      return enqueue(Overflows{running.data()});
    }
  }
  enqueue(Overflows{});
}

}  // namespace winnow::detail
