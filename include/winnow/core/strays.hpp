// Items whose bin does not exist: counted on the device, and reported to the caller.
#pragma once

#include <winnow/core/call.hpp>
#include <winnow/core/scratch.hpp>

namespace winnow::detail {

struct Strays {
  index_t count = 0;
  index_t example = 0;  ///< the bin of one of them

  /// For totals that other threads add to as well.
  KOKKOS_FORCEINLINE_FUNCTION void add_to(Strays* all) const {
    if (count == 0) return;
    Kokkos::atomic_add(&all->count, count);
    store_relaxed(&all->example, example);
  }
};

/// Zero before the first kernel that gathers into it, and after the last.
struct RunningStrays {
  static constexpr index_t had_strays = index_t{1} << word_bits;

  Strays strays;
  index_t teams;  ///< counts those that have ended, and in units of `had_strays` those that had any
};

/// Where a kernel leaves its strays. Either may be empty.
struct StrayReport {
  IndexSlots count;
  IndexSlots example;
  index_t most = highest<index_t>;  ///< the count stops here

  KOKKOS_FORCEINLINE_FUNCTION void write(const Strays& strays) const {
    count.store(0, min(strays.count, most));
    example.store(0, strays.example);
  }

  /// All threads call this together, once. The last team of the last kernel writes the report.
  /// Without strays that takes a single atomic, which matters to a kernel of microseconds.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void gather(const Team& team, const Strays& own,
                                          RunningStrays* running, bool is_last_kernel) const {
    own.add_to(&running->strays);
    const bool has_strays = team.votes(own.count != 0) != 0;
    if (team.rank() != 0) return;
    if (has_strays) Kokkos::memory_fence();
    const index_t news = (has_strays ? RunningStrays::had_strays : 0) + (is_last_kernel ? 1 : 0);
    const index_t teams = Kokkos::atomic_fetch_add(&running->teams, news) + news;
    if (teams % RunningStrays::had_strays != team.count()) return;
    Strays all;
    if (teams > RunningStrays::had_strays) {
      Kokkos::memory_fence();
      all = {load_relaxed(&running->strays.count), load_relaxed(&running->strays.example)};
    }
    write(all);
    *running = {};
  }
};

/// A report that fills in `*strays`.
inline StrayReport report_into(Strays* strays) {
  return {IndexSlots(&strays->count), IndexSlots(&strays->example)};
}

/// Runs `enqueue(report)`, waits, and throws `std::out_of_range` if there were strays.
/// `context()` gives the words that end the message.
template <class Exec, class Context, class Enqueue>
void throw_on_strays(const Call<Exec>& call, const Exec& exec, index_t n_bins,
                     const Context& context, Enqueue&& enqueue, index_t n_columns = no_index) {
  const Readback<Strays, Exec> readback(exec);
  enqueue(report_into(readback.data()));
  const Strays strays = readback.wait();
  if (strays.count != 0) {
    throw_bins_out_of_range(call.name(), strays.count, strays.example, n_bins, n_columns,
                            context());
  }
}

/// The same for a call that returns its result, where the source of the bins is all there is to
/// name.
template <class Exec, Source Bins, class Enqueue>
void throw_on_strays_in(const Call<Exec>& call, const Exec& exec, const Bins& bins, index_t n_bins,
                        Enqueue&& enqueue) {
  throw_on_strays(
      call, exec, n_bins, [&] { return "in " + describe(bins); }, enqueue);
}

}  // namespace winnow::detail
