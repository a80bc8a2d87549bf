// bucket_by for short buckets on a GPU. One read of the keys gives each a ticket, which is its
// place in its bucket in the order of arrival. Counting the lower indices in a bucket then makes
// the sort stable. If a bucket is too long for that, or the keys are too many and too scattered
// for the cache, one last launch sorts them by digits instead.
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
};

struct Tickets {
  index_t keys;
  BucketOffsets offsets;
  TicketState* state;
  std::uint32_t* buckets;  ///< per key
  std::uint8_t* tickets;
  std::uint32_t* placed;  ///< per slot: a ticket above an index; a zero follows the last
  int* counts;            ///< per bucket, zero before and after a sort
  ChunkedFirsts firsts;
};

template <AnyTeam Team, class Keys>
struct DrawTicketsKernel {
  using Shared = NoSharedMemory;
  using Warp = typename Team::Warp;
  using Shape = BatchShape<OnlyReads<Keys> ? tuned::tickets_per_thread : 1, 1, Team::size>;
  static constexpr std::uint32_t no_bucket = highest<std::uint32_t>;

  Keys keys;
  Tickets sort;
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
      sort.tickets[first + Shape::offset(j)] = static_cast<std::uint8_t>(ticket);
      if (ticket == tickets_per_bucket) store_relaxed(&sort.state->needs_digits, 1);
    }
  }
};

/// A team scans a chunk of the counts, and the last one the chunks' totals. Also reports bad keys.
template <AnyTeam Team>
struct ScanTicketsKernel {
  using Shared = NoSharedMemory;

  Tickets sort;
  ErrorReport report;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    const index_t first = index_t{team.index()} * ChunkedFirsts::chunk;
    const Range own{first, min(first + ChunkedFirsts::chunk, sort.offsets.numbers.all())};
    const int in_chunk = scan_counts<tuned::stored_sums_per_thread<false>>(
        team, own, 0, [&](index_t bucket) { return sort.counts[bucket]; },
        [&](index_t bucket, int before) {
          sort.firsts.in_chunk[bucket] = before;
          sort.counts[bucket] = 0;
        });
    if (team.rank() == 0) sort.firsts.of_chunks[team.index()] = in_chunk;
    if (team.rank() == 0 && team.index() == 0) {
      report.write(sort.state->bad_bins);
      sort.state->bad_bins = {};
      sort.state->jumps = 0;
    }
    if (is_last_team(team, &sort.state->arrived))
      scan_in_place(team, sort.firsts.of_chunks, team.count());
  }
};

/// A thread takes a key and an offset.
struct PlaceByTicket {
  Tickets sort;

  KOKKOS_FUNCTION void operator()(index_t at) const {
    if (sort.state->needs_digits != 0) return;
    if (at < sort.keys) {
      const std::uint32_t ticket = sort.tickets[at];
      sort.placed[sort.firsts[sort.buckets[at]] + ticket] =
          ticket << ticketed_index_bits | static_cast<std::uint32_t>(at);
    }
    if (at == sort.keys) sort.placed[at] = 0;
    if (at <= sort.offsets.numbers.count) sort.offsets.store(at, sort.firsts[at]);
  }
};

/// A bucket ends where the tickets start again.
template <class Index>
struct OrderByIndex {
  Tickets sort;
  StridedArray<Index> indices;

  KOKKOS_FUNCTION void operator()(index_t slot) const {
    constexpr std::uint32_t last_index = low_bits(ticketed_index_bits);
    if (sort.state->needs_digits != 0) return;
    const std::uint32_t own = sort.placed[slot] & last_index;
    const index_t first = slot - (sort.placed[slot] >> ticketed_index_bits);
    const std::uint32_t* next = sort.placed + first;
    int lower = 0;
    std::uint32_t other = *next;
    do {
      lower += (other & last_index) < own ? 1 : 0;
      other = *++next;
    } while (other > last_index);
    indices[first + lower] = static_cast<Index>(own);
  }
};

/// All kernels of a sort by digits, if the tickets have given up.
template <AnyTeam Team, class Index>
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

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    if (state->needs_digits == 0) return;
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
    if (phases.leave()) state->needs_digits = 0;
  }
};

template <class Exec, class Keys, class Index>
void bucket_by_tickets(const Exec& exec, const Keys& keys, const Buckets<Index>& out,
                       const BucketsPlan& plan) {
  using Team = team_t<Exec, tuned::plain_team>;
  using Sorting = team_t<Exec, tuned::small_partition_team>;
  using Drawing = team_t<Exec, tuned::ticket_team>;
  using Draw = DrawTicketsKernel<Drawing, Keys>;
  const index_t n = out.indices.size;
  const index_t buckets = out.offsets.numbers.all();
  const auto chunks = static_cast<int>(ceil_div(buckets, ChunkedFirsts::chunk));
  const ZeroedScratch<TicketState, Exec> state(exec, 1);
  const ZeroedScratch<int, Exec> counts(exec, buckets);
  const Scratch<int, Exec> firsts(exec, buckets + chunks);
  const Scratch<index_t, Exec> run_counts(exec, index_t{plan.runs} * team_partition_bins);
  const DigitScratch<Exec> scratch(exec, n, out.offsets.numbers);
  const DigitPasses<Index> passes = scratch.passes(out.indices);
  // The tickets lie where a sort by digits writes first.
  auto* placed = reinterpret_cast<std::uint32_t*>(passes.first_words);
  const Tickets sort{n,
                     out.offsets,
                     state.data(),
                     passes.stored_buckets(),
                     reinterpret_cast<std::uint8_t*>(placed + n + 1),
                     placed,
                     counts.data(),
                     {firsts.data(), firsts.data() + buckets}};
  Drawing::launch(exec, "winnow::bucket_by::tickets",
                  static_cast<int>(ceil_div(n, Draw::Shape::span)),
                  Draw{keys, sort, plan.most_jumps});
  Team::launch(exec, "winnow::bucket_by::scan", chunks, ScanTicketsKernel<Team>{sort, out.report});
  launch_range(exec, "winnow::bucket_by::place", max(n + 1, buckets), PlaceByTicket{sort});
  launch_range(exec, "winnow::bucket_by::order", n, OrderByIndex<Index>{sort, out.indices});
  Sorting::launch(exec, "winnow::bucket_by::fall_back", resident_teams<Sorting>(exec),
                  FallBackKernel<Sorting, Index>{passes, out.offsets, state.data(), plan.runs,
                                                 run_counts.data()});
}

}  // namespace winnow::detail
