// Accumulate under an operator. A producer's `feed(place, sink)` contributes one batch of its walk.
#pragma once

#include <winnow/accumulate/sink.hpp>
#include <winnow/core/walk.hpp>

namespace winnow::detail {

template <class Exec>
using accumulate_team_t = team_t<Exec, 512, 3>;

/// The shared memory for a GPU team's totals. Kokkos allows 48 KiB, and uses some of that itself.
inline constexpr int team_totals_bytes = 32 << 10;

/// The memory for the totals of all CPU threads together.
inline constexpr index_t thread_totals_bytes = index_t{48} << 20;

template <class Team, Sharing Shares, class T, class Op, class Producer, class Walk>
struct AccumulateKernel {
  using Total = typename Op::template Total<T>;

  struct Shared {
    Total totals[Shares == Sharing::team ? team_totals_bytes / sizeof(Total) : 1];
  };

  Producer producer;
  Walk walk;
  CommonTotals<Total, Op> common;
  Replicas<Total> replicas;  ///< those of the first team, if they are not in shared memory
  index_t replicas_stride;
  StrayReport report;
  RunningStrays* running;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    Replicas<Total> own = replicas;
    if constexpr (Shares != Sharing::everybody) {
      own.totals =
          Shares == Sharing::team ? shared.totals : own.totals + team.index() * replicas_stride;
      for (index_t at = team.rank(); at < common.size() * own.copies; at += Team::size) {
        own.totals[at] = Op::template identity<Total>();
      }
      team.barrier();
    }

    Sink<T, Op> sink(Shares, common, own, team.rank());
    for_own_batches(team, walk, [&](Place place) {
      producer.template feed<typename Walk::Shape>(place, sink);
    });
    const Strays strays = sink.impl_close();

    if constexpr (Shares != Sharing::everybody) {
      team.barrier();
      fold_copies(team, own);
      add_to_common(team, own);
    }
    report.gather(team, strays, running);
  }

  /// Leaves each bin's total in its first copy.
  KOKKOS_FORCEINLINE_FUNCTION void fold_copies(const Team& team, const Replicas<Total>& own) const {
    for (int level = bit_width(own.copies) - 2; level >= 0; --level) {
      const int half = 1 << level;
      for (int pair = team.rank(); pair < common.size() * half; pair += Team::size) {
        Total* total = own.totals + (pair >> level) * own.copies + (pair & (half - 1));
        total[0] = Op::combine(total[0], total[half]);
      }
      team.barrier();
    }
  }

  /// Teams start at different bins, so that they do not queue for the same ones.
  KOKKOS_FORCEINLINE_FUNCTION void add_to_common(const Team& team,
                                                 const Replicas<Total>& own) const {
    const index_t bins = common.size();
    const index_t start = share_of(bins, team.index(), team.count()).first;
    for (index_t done = team.rank(); done < bins; done += Team::size) {
      const index_t bin = start + done - (start + done < bins ? 0 : bins);
      const Total total = own.totals[bin * own.copies];
      if (!same_bits(total, Op::template identity<Total>())) common.add(bin, total);
    }
  }
};

/// Enqueues all contributions to `totals`: through totals of each team's own where those fit and
/// there are enough items to repay them, and else directly.
template <class T, class Op, class Exec, class Total, class Producer, class Walk>
void accumulate_totals(const Exec& exec, const Producer& producer, const Walk& walk,
                       const Slots<Total>& totals, const StrayReport& report) {
  using Team = accumulate_team_t<Exec>;
  const int teams = walking_teams<Team>(exec, walk);
  const ZeroedScratch<RunningStrays, Exec> running(exec, 1);
  const auto launch = [&]<Sharing Shares>(const char* label, const Replicas<Total>& replicas,
                                          index_t stride) {
    using Kernel = AccumulateKernel<Team, Shares, T, Op, Producer, Walk>;
    Team::launch(exec, label, teams,
                 Kernel{producer, walk, CommonTotals<Total, Op>(totals), replicas, stride, report,
                        running.data()});
  };

  const auto bytes = static_cast<index_t>(totals.size * sizeof(Total));
  const index_t items_per_team = walk.batches() * Walk::Shape::count / teams;
  const bool repays = bytes > 0 && totals.size <= items_per_team;
  if constexpr (Team::size == 1) {
    if (repays && bytes * teams <= thread_totals_bytes) {
      constexpr int cache_line = 128;
      constexpr int replicated_bytes = 8 << 10;
      const int copies = items_within(replicated_bytes, bytes, 8);
      const auto stride = static_cast<index_t>((bytes * copies + cache_line) / sizeof(Total));
      const Scratch<Total, Exec> own(exec, stride * teams);
      return launch.template operator()<Sharing::nobody>("winnow::accumulate::per_thread",
                                                         {own.data(), copies}, stride);
    }
  } else if (repays && bytes <= team_totals_bytes) {
    constexpr int least_items_per_copy = 8;
    const int worthwhile =
        items_within(items_per_team, totals.size * least_items_per_copy, Team::size);
    const int copies = items_within(team_totals_bytes, bytes, worthwhile);
    return launch.template operator()<Sharing::team>("winnow::accumulate::per_team",
                                                     {nullptr, copies}, 0);
  }
  launch.template operator()<Sharing::everybody>("winnow::accumulate::scatter_view", {}, 0);
}

template <class T, class Op>
struct NarrowTotals {
  using Total = typename Op::template Total<T>;
  const Total* totals;
  Slots<T> target;

  KOKKOS_FUNCTION void operator()(index_t bin) const {
    if (same_bits(totals[bin], Op::template identity<Total>())) return;
    target[bin] = static_cast<T>(Op::combine(static_cast<Total>(target[bin]), totals[bin]));
  }
};

/// Enqueues all contributions to `target`, by way of wider totals where its type needs them.
template <class Op, class Exec, class T, class Producer, class Walk>
void accumulate(const Exec& exec, const Producer& producer, const Walk& walk,
                const Slots<T>& target, const StrayReport& report) {
  static_assert(Op::template accepts<T>, "winnow: this operator does not suit the target's type");
  using Total = typename Op::template Total<T>;
  if constexpr (std::same_as<Total, T>) {
    accumulate_totals<T, Op>(exec, producer, walk, target, report);
  } else {
    const Scratch<Total, Exec> wide(exec, target.size);
    launch_range(exec, "winnow::accumulate::start", target.size,
                 Fill<Total>{wide.data(), Op::template identity<Total>()});
    accumulate_totals<T, Op>(exec, producer, walk, Slots<Total>{wide.data(), 1, target.size},
                             report);
    launch_range(exec, "winnow::accumulate::narrow", target.size,
                 NarrowTotals<T, Op>{wide.data(), target});
  }
}

/// Runs `enqueue(report)` for a call that waits, and throws if a bin of `target` did not exist.
template <class Exec, AnyView Target, class Enqueue>
void accumulate_and_wait(const Call<Exec>& call, const Exec& exec, const Target& target,
                         Enqueue&& enqueue) {
  const auto context = [&] { return "of " + describe(target) + "; all other items arrived"; };
  throw_on_strays(call, exec, size_of(target), context, enqueue);
}

}  // namespace winnow::detail
