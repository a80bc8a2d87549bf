// bucket_by into offsets and indices, by tickets. After a scan of the counts, each key goes to the
// slot of its ticket. Counting the lower indices in its bucket then makes the sort stable.
#pragma once

#include <winnow/detail/compact/buckets/tickets.hpp>

namespace winnow::detail {

struct ListedTickets : Tickets {
  std::uint8_t* tickets;  ///< per key
  std::uint32_t* placed;  ///< per slot: a ticket above an index; a zero follows the last
  ChunkedFirsts firsts;

  KOKKOS_FORCEINLINE_FUNCTION bool keep(index_t item, std::uint32_t /*bucket*/, int ticket) const {
    tickets[item] = static_cast<std::uint8_t>(ticket);
    return ticket != tickets_per_bucket;
  }
};

/// A team scans a chunk of the counts, and the last one the chunks' totals. Also reports bad keys.
template <AnyTeam Team>
struct ScanTicketsKernel {
  using Shared = NoSharedMemory;

  ListedTickets sort;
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
    if (team.rank() == 0 && team.index() == 0) sort.state->end_drawing(report);
    if (is_last_team(team, &sort.state->arrived))
      scan_in_place(team, sort.firsts.of_chunks, team.count());
  }
};

/// A thread takes a key and an offset.
struct PlaceByTicket {
  ListedTickets sort;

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
  ListedTickets sort;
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

struct NothingMore {
  template <class AnyPhases>
  KOKKOS_FORCEINLINE_FUNCTION static void run(AnyPhases& /*phases*/, int /*parts*/) {}
  KOKKOS_FORCEINLINE_FUNCTION static void end() {}
};

template <class Exec, class Keys, class Index>
void bucket_by_tickets(const Exec& exec, const Keys& keys, const Buckets<Index>& out,
                       const BucketsPlan& plan) {
  using Team = team_t<Exec, tuned::plain_team>;
  const index_t n = out.indices.size;
  const index_t buckets = out.offsets.numbers.all();
  const auto chunks = static_cast<int>(ceil_div(buckets, ChunkedFirsts::chunk));
  const Scratch<int, Exec> firsts(exec, buckets + chunks);
  const TicketSort<Exec, Index> launches(exec, out, plan);
  // The tickets lie where a sort by digits writes first.
  auto* placed = reinterpret_cast<std::uint32_t*>(launches.passes().first_words);
  const ListedTickets sort{launches.tickets(),
                           reinterpret_cast<std::uint8_t*>(placed + n + 1),
                           placed,
                           {firsts.data(), firsts.data() + buckets}};
  launches.draw(keys, sort);
  Team::launch(exec, "winnow::bucket_by::scan", chunks, ScanTicketsKernel<Team>{sort, out.report});
  launch_range(exec, "winnow::bucket_by::place", max(n + 1, buckets), PlaceByTicket{sort});
  launch_range(exec, "winnow::bucket_by::order", n, OrderByIndex<Index>{sort, out.indices});
  launches.fall_back(NothingMore{});
}

}  // namespace winnow::detail
