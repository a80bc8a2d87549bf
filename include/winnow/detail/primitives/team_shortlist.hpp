// The k best candidates that a GPU team has been offered: a buffer, which is sorted and
// cut back to k whenever it has doubled. All threads call each function together.
#pragma once

#include <winnow/detail/primitives/candidate.hpp>
#include <winnow/detail/primitives/merge_sort.hpp>
#include <winnow/detail/tuning/select.hpp>

namespace winnow::detail {

template <AnyTeam Team, class Key>
class TeamShortlist {
  using Warp = typename Team::Warp;
  /// Room for a candidate from each thread, beside a buffer that has not doubled.
  static constexpr int capacity = 2 * Team::size;
  static_assert(Team::size >= 2 * tuned::most_in_tournament);

 public:
  struct Shared {
    Candidate<Key> entries[2 * capacity];  ///< the second half helps to sort the first
    int size;
  };

  KOKKOS_FORCEINLINE_FUNCTION TeamShortlist(const Team& team, Shared& shared, int k)
      : team_(team), shared_(shared), k_(k) {
    if (team.rank() == 0) shared.size = 0;
  }

  /// Offers one candidate from each thread.
  KOKKOS_FORCEINLINE_FUNCTION void offer(const Candidate<Key>& candidate) {
    offer<1>(1, [&](int /*j*/) { return candidate; });
  }

  /// Offers `candidate(j)` for each bit j of `pending`.
  template <int Count, class CandidateAt>
  KOKKOS_FORCEINLINE_FUNCTION void offer(std::uint32_t pending, const CandidateAt& candidate) {
    for (bool first_round = true;; first_round = false) {
      Candidate<Key> best = bound_;
      std::uint32_t best_bit = 0;
      if (pending != 0) drop_losers<Count>(pending, candidate, best, best_bit);
      const int offering = team_.votes(pending != 0);
      if (offering == 0) return;

      const bool crowded = first_round && offering > 2 * k_ && size_ + offering <= capacity;
      if (!crowded) {
        add_all<Count>(pending, candidate);
      } else if (leads_group(best, offering) && best_bit != 0) {
        add(best);
        pending ^= best_bit;
      }
      const bool more = team_.votes(pending != 0) != 0;
      size_ = min(shared_.size, capacity);
      sorted_ = false;
      if (more || size_ >= 2 * k_) sort();
      if (!more) return;
    }
  }

  /// Afterwards `(*this)[place]` is the candidate of that rank, or none.
  KOKKOS_FORCEINLINE_FUNCTION void sort() {
    if (sorted_) return;
    const Candidate<Key>* sorted = sort_by_merging(team_, shared_.entries, size_, first_run());
    sorted_ = true;
    size_ = min(size_, k_);
    if (sorted != shared_.entries)
      for_each_strided(team_, size_, [&](int place) { shared_.entries[place] = sorted[place]; });
    if (team_.rank() == 0) shared_.size = size_;
    team_.barrier();
    if (size_ == k_) bound_ = shared_.entries[k_ - 1];
  }

  KOKKOS_FORCEINLINE_FUNCTION int size() const { return size_; }

  KOKKOS_FORCEINLINE_FUNCTION Candidate<Key> operator[](int place) const {
    return place < size_ ? shared_.entries[place] : Candidate<Key>::none();
  }

 private:
  /// A short list is sorted in one step, as one run.
  KOKKOS_FORCEINLINE_FUNCTION int first_run() const {
    return size_ <= min(Team::size, tuned::most_sorted_by_counting) ? Team::size
                                                                    : tuned::counted_run;
  }

  /// False if the buffer is full.
  KOKKOS_FORCEINLINE_FUNCTION bool add(const Candidate<Key>& entry) const {
    const int place = Team::fetch_add(&shared_.size, 1);
    if (place < capacity) shared_.entries[place] = entry;
    return place < capacity;
  }

  template <int Count, class CandidateAt>
  KOKKOS_FORCEINLINE_FUNCTION void drop_losers(std::uint32_t& pending, const CandidateAt& candidate,
                                               Candidate<Key>& best,
                                               std::uint32_t& best_bit) const {
    WINNOW_UNROLL
    for (int j = 0; j < Count; ++j) {
      if ((pending & (1U << j)) == 0) continue;
      const Candidate<Key> entry = candidate(j);
      if (!entry.beats(bound_)) pending ^= 1U << j;
      if (!entry.beats(best)) continue;
      best = entry;
      best_bit = 1U << j;
    }
  }

  template <int Count, class CandidateAt>
  KOKKOS_FORCEINLINE_FUNCTION void add_all(std::uint32_t& pending,
                                           const CandidateAt& candidate) const {
    if (pending == 0) return;
    WINNOW_UNROLL
    for (int j = 0; j < Count; ++j) {
      if ((pending & (1U << j)) != 0 && add(candidate(j))) pending ^= 1U << j;
    }
  }

  /// Whether `own` is the best among a few neighbouring lanes. When many threads offer at once,
  /// only these leaders are added first. There are at least 2 k of them, so they alone give a bound
  /// that few other candidates beat.
  KOKKOS_FORCEINLINE_FUNCTION bool leads_group(const Candidate<Key>& own, int offering) const {
    Candidate<Key> best = own;
    for (int distance = 1; distance < Warp::lanes && 4 * k_ * distance <= offering; distance *= 2) {
      const int partner = Warp::lane() ^ distance;
      const Candidate<Key> other{Warp::shuffle(best.key, partner),
                                 Warp::shuffle(best.index, partner)};
      if (other.beats(best)) best = other;
    }
    return best.index == own.index;
  }

  const Team& team_;
  Shared& shared_;
  int k_;
  int size_ = 0;
  bool sorted_ = true;
  Candidate<Key> bound_ = Candidate<Key>::none();
};

}  // namespace winnow::detail
