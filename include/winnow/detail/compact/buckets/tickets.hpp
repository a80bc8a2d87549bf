// What the strategies for short buckets on a GPU share. One read of the keys gives each a ticket,
// which is its place in its bucket in the order of arrival. If a bucket is too long to be put in
// order, or the keys are too many and too scattered for the cache, one last launch sorts them by
// digits instead.
#pragma once

#include <winnow/detail/compact/buckets/by_digits.hpp>
#include <winnow/detail/compact/buckets/plan.hpp>
#include <winnow/detail/primitives/phases.hpp>

namespace winnow::detail {

/// Zero before and after a sort.
struct TicketState {
  BadBins bad_bins;
  PhaseCounts phases;
  int arrived;
  int jumps;  ///< the keys that were far from the one before, in teams with many such
  int needs_digits;

  /// By one thread of the launch after the drawing.
  KOKKOS_FORCEINLINE_FUNCTION void end_drawing(const ErrorReport& report) {
    report.write(bad_bins);
    bad_bins = {};
    jumps = 0;
  }
};

struct Tickets {
  index_t keys;
  BucketOffsets offsets;
  TicketState* state;
  std::uint32_t* buckets;  ///< per key
  int* counts;             ///< per bucket, zero before and after a sort
};

/// `sort.keep(item, bucket, ticket)` returns whether the ticket is still of use.
template <AnyTeam Team, class Keys, class Sort>
struct DrawTicketsKernel {
  using Shared = NoSharedMemory;
  using Warp = typename Team::Warp;
  using Shape = BatchShape<OnlyReads<Keys> ? tuned::tickets_per_thread : 1, 1, Team::size>;
  static constexpr std::uint32_t no_bucket = highest<std::uint32_t>;

  Keys keys;
  Sort sort;
  index_t most_jumps;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    const index_t first = index_t{team.index()} * Shape::span + team.rank();
    const bool has_given_up = team.rank() == 0 && load_relaxed(&sort.state->needs_digits) != 0;
    std::uint32_t buckets[Shape::count];
    WINNOW_UNROLL
    for (std::uint32_t& bucket : buckets) bucket = no_bucket;
    BadBins bad_bins;
    visit_batch<Shape>(keys, {first, sort.keys - first}, [&](int j, auto key) {
      buckets[j] = sort.offsets.numbers.of(key);
      sort.buckets[first + Shape::offset(j)] = buckets[j];
      if (buckets[j] == sort.offsets.numbers.bad)
        bad_bins = BadBins::like(bin_integer(key), bad_bins.count + 1);
    });
    if (team.votes(has_given_up) == 0) draw(first, buckets);
    if (most_jumps < sort.keys) count_jumps(team, buckets[0]);
    bad_bins.add_to(&sort.state->bad_bins);
  }

  /// One key of each thread stands for all of them.
  KOKKOS_FORCEINLINE_FUNCTION void count_jumps(const Team& team, std::uint32_t bucket) const {
    const std::uint32_t before = Warp::shuffle(bucket, max(Warp::lane() - 1, 0));
    const int jumping = team.votes(max(bucket, before) - min(bucket, before) > tuned::near_buckets);
    if (team.rank() != 0 || jumping < Team::size / 2) return;
    if (Kokkos::atomic_fetch_add(&sort.state->jumps, jumping * Shape::count) > most_jumps)
      store_relaxed(&sort.state->needs_digits, 1);
  }

  /// Neighbouring lanes with the same bucket draw their tickets with one atomic.
  KOKKOS_FORCEINLINE_FUNCTION void draw(index_t first,
                                        const std::uint32_t (&buckets)[Shape::count]) const {
    const int lane = Warp::lane();
    int leaders[Shape::count];
    int drawn[Shape::count]{};
    WINNOW_UNROLL
    for (int j = 0; j < Shape::count; ++j) {
      const bool leads = Warp::shuffle(buckets[j], max(lane - 1, 0)) != buckets[j] || lane == 0;
      const LaneMask all = Warp::ballot(leads);
      const LaneMask later = all & LaneMask::after(lane);
      leaders[j] = (all & LaneMask::before(lane + 1)).last();
      const int run = (later.any() ? later.first() : Warp::lanes) - lane;
      if (leads && buckets[j] != no_bucket)
        drawn[j] = Kokkos::atomic_fetch_add(sort.counts + buckets[j], run);
    }
    WINNOW_UNROLL
    for (int j = 0; j < Shape::count; ++j) {
      const int ticket = Warp::shuffle(drawn[j], leaders[j]) + lane - leaders[j];
      if (buckets[j] == no_bucket) continue;
      if (!sort.keep(first + Shape::offset(j), buckets[j], ticket))
        store_relaxed(&sort.state->needs_digits, 1);
    }
  }
};

/// All kernels of a sort by digits, if the tickets have given up. `then.run(phases, parts)` adds
/// more, and one thread calls `then.end()` last in any case.
template <AnyTeam Team, class Index, class Then>
struct FallBackKernel {
  using Part = TeamOfPhase<Team>;
  using Pass = DigitPass<SortWords, StoreWord<Index>>;
  using Count = CountRunsKernel<Part, Pass>;
  using Move = MoveRunsKernel<Part, Pass>;

  struct Shared {
    typename Count::Shared count;
    typename Move::Shared move;
  };

  DigitPasses<Index> passes;
  BucketOffsets offsets;
  TicketState* state;
  int runs;
  index_t* counts;
  Then then;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    if (state->needs_digits == 0) {
      if (team.index() == 0 && team.rank() == 0) then.end();
      return;
    }
    Phases<Team> phases(team, &state->phases);
    WINNOW_DO_NOT_UNROLL
    for (int digit = 0; digit < passes.digits; ++digit) {
      const PartitionRuns<Part, Pass> work{passes.pass(digit, passes.stored_for(digit)), counts};
      phases.run(runs, [&](const Part& part) { Count{work}(part, shared.count); });
      phases.run(work.pass.bins, [&](const Part& part) {
        NoSharedMemory none;
        ScanRunsKernel<Part>{counts, runs, passes.bin_firsts, &state->arrived}(part, none);
      });
      phases.run(runs, [&](const Part& part) {
        Move{work, bit_width(work.pass.bins - 1)}(part, reinterpret_cast<std::byte*>(&shared.move));
      });
    }
    phases.run(team.count(), [&](const Part& part) {
      const Range own = share_of(index_t{offsets.numbers.count} + 1, part.index(), part.count());
      for (index_t bucket = own.first + part.rank(); bucket < own.last; bucket += Team::size)
        offsets.store(bucket, passes.firsts()[bucket]);
    });
    then.run(phases, team.count());
    if (!phases.leave()) return;
    state->needs_digits = 0;
    then.end();
  }
};

/// The memory of a sort by tickets, and its first and last launch.
template <class Exec, class Index>
class TicketSort {
 public:
  TicketSort(const Exec& exec, const Buckets<Index>& out, const BucketsPlan& plan)
      : exec_(exec),
        out_(out),
        plan_(plan),
        state_(exec, 1),
        counts_(exec, out.offsets.numbers.all()),
        run_counts_(exec, index_t{plan.runs} * team_partition_bins),
        digits_(exec, out.indices.size, out.offsets.numbers) {}

  DigitPasses<Index> passes() const { return digits_.passes(out_.indices); }

  Tickets tickets() const {
    return {out_.indices.size, out_.offsets, state_.data(), passes().stored_buckets(),
            counts_.data()};
  }

  template <class Keys, class Sort>
  void draw(const Keys& keys, const Sort& sort) const {
    using Team = team_t<Exec, tuned::ticket_team>;
    using Kernel = DrawTicketsKernel<Team, Keys, Sort>;
    Team::launch(exec_, "winnow::bucket_by::tickets",
                 static_cast<int>(ceil_div(sort.keys, Kernel::Shape::span)),
                 Kernel{keys, sort, plan_.most_jumps});
  }

  template <class Then>
  void fall_back(const Then& then) const {
    using Team = team_t<Exec, tuned::small_partition_team>;
    Team::launch(exec_, "winnow::bucket_by::fall_back", resident_teams<Team>(exec_),
                 FallBackKernel<Team, Index, Then>{passes(), out_.offsets, state_.data(),
                                                   plan_.runs, run_counts_.data(), then});
  }

 private:
  const Exec& exec_;
  const Buckets<Index>& out_;
  BucketsPlan plan_;
  ZeroedScratch<TicketState, Exec> state_;
  ZeroedScratch<int, Exec> counts_;
  Scratch<index_t, Exec> run_counts_;
  DigitScratch<Exec> digits_;
};

}  // namespace winnow::detail
