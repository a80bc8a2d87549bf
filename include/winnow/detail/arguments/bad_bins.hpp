// Items whose bin does not exist: counted on the device, and reported to the caller.
#pragma once

#include <winnow/detail/arguments/call.hpp>
#include <winnow/detail/arguments/outputs.hpp>
#include <winnow/detail/memory/scratch.hpp>

namespace winnow::detail {

struct BadBins {
  index_t count = 0;
  index_t example = 0;  ///< the bin of one of them
  int is_unsigned = 0;  ///< whether that is a `std::uint64_t`

  template <class Bin>
  KOKKOS_FORCEINLINE_FUNCTION static BadBins like(Bin example, index_t count) {
    constexpr bool is_unsigned = std::is_unsigned_v<Bin> && sizeof(Bin) == sizeof(index_t);
    return {count, static_cast<index_t>(example), is_unsigned ? 1 : 0};
  }

  /// For totals that other threads add to as well.
  KOKKOS_FORCEINLINE_FUNCTION void add_to(BadBins* all) const {
    if (count == 0) return;
    Kokkos::atomic_add(&all->count, count);
    store_relaxed(&all->example, example);
    store_relaxed(&all->is_unsigned, is_unsigned);
  }

  std::string example_text() const {
    return is_unsigned != 0 ? std::to_string(static_cast<std::uint64_t>(example))
                            : std::to_string(example);
  }
};

/// What the host reads after a call that waits.
struct CallErrors {
  BadBins bad_bins;
  index_t overflows;  ///< the entries of the target that have wrapped around
};

/// Zero before the first kernel that gathers into it, and after the last.
struct RunningBadBins {
  static constexpr index_t had_bad_bins = index_t{1} << word_bits;

  BadBins bad_bins;
  index_t
      teams;  ///< counts those that have ended, and in units of `had_bad_bins` those that had any
};

/// Where a call leaves its bad bins and its overflows. Any part may be empty.
struct ErrorReport {
  IndexArray count;
  CallErrors* for_host = nullptr;  ///< only if the call waits
  IndexArray overflows{};  ///< their number is added to this, after all bad bins are written
  index_t most = highest<index_t>;  ///< both numbers stop here

  KOKKOS_FORCEINLINE_FUNCTION void write(const BadBins& bad_bins) const {
    count.store(0, min(bad_bins.count, most));
    if (for_host != nullptr) *for_host = {bad_bins, 0};
  }

  /// For a target that starts from zero, and holds all that the call can add.
  ErrorReport without_overflows() const { return {count, for_host, {}, most}; }

  /// For the later reads of items whose bad bins have been written.
  ErrorReport without_bad_bins() const { return {{}, nullptr, overflows, most}; }

  /// All threads call this together, once. The last team of the last kernel writes the report.
  /// Without bad bins that takes a single atomic, which matters to a kernel of microseconds.
  /// Returns true in the thread that wrote.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION bool gather(const Team& team, const BadBins& own,
                                          RunningBadBins* running, bool is_last_kernel) const {
    own.add_to(&running->bad_bins);
    const bool has_bad_bins = team.votes(own.count != 0) != 0;
    if (team.rank() != 0) return false;
    if (has_bad_bins) Kokkos::memory_fence();
    const index_t news =
        (has_bad_bins ? RunningBadBins::had_bad_bins : 0) + (is_last_kernel ? 1 : 0);
    const index_t teams = Kokkos::atomic_fetch_add(&running->teams, news) + news;
    if (teams % RunningBadBins::had_bad_bins != team.count()) return false;
    BadBins all;
    if (teams > RunningBadBins::had_bad_bins) {
      Kokkos::memory_fence();
      all = {load_relaxed(&running->bad_bins.count), load_relaxed(&running->bad_bins.example),
             load_relaxed(&running->bad_bins.is_unsigned)};
    }
    write(all);
    *running = {};
    return true;
  }
};

/// A report that fills in `*rejections`.
inline ErrorReport report_into(CallErrors* rejections) {
  return {{}, rejections, IndexArray(&rejections->overflows)};
}

/// Runs `enqueue(report)` for a call that returns its result, waits, and throws `std::out_of_range`
/// if there were bad bins.
template <class Exec, Source Bins, class Enqueue>
void throw_on_bad_bins_in(const Call<Exec>& call, const Exec& exec, const Bins& bins,
                          index_t n_bins, Enqueue&& enqueue) {
  const Readback<CallErrors, Exec> readback(exec);
  enqueue(report_into(readback.data()).without_overflows());
  const BadBins bad = readback.wait().bad_bins;
  if (bad.count != 0)
    throw_bins_out_of_range(call.name(), bad.count, bad.example_text(), n_bins, no_index,
                            "in " + describe(bins));
}

}  // namespace winnow::detail
