// The k best candidates that a GPU team has been offered: a buffer in shared memory, which is
// sorted and cut back to k whenever it has doubled. All threads call each function together.
#pragma once

#include <winnow/detail/primitives/candidate.hpp>

namespace winnow::detail {

/// Beyond this k, the one team that ends a tournament takes longer than a sample and a filter.
inline constexpr int most_in_tournament = 48;

template <class Team, class Key>
class TeamShortlist {
  using Warp = typename Team::Warp;
  using Entry = Candidate<Key>;
  static constexpr int capacity = 1024;

  /// Up to this many entries, counting each one's betters is quicker than a sorting network.
  static constexpr int most_ranked = min(Team::size, 192);

 public:
  struct Shared {
    Key keys[capacity];
    index_t indices[capacity];
    int size;
  };

  KOKKOS_FORCEINLINE_FUNCTION TeamShortlist(const Team& team, Shared& shared, int k)
      : team_(team), shared_(shared), k_(k) {
    if (team.rank() == 0) shared.size = 0;
  }

  /// Offers `candidate(j)` for each bit j of `pending`.
  template <int Count, class CandidateAt>
  KOKKOS_FORCEINLINE_FUNCTION void offer(std::uint32_t pending, const CandidateAt& candidate) {
    for (bool first_round = true;; first_round = false) {
      Entry best = bound_;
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
    if (size_ <= most_ranked) {
      sort_by_counting();
    } else {
      sort_by_network();
    }
    sorted_ = true;
    size_ = min(size_, k_);
    if (size_ == k_) bound_ = at(k_ - 1);
    if (team_.rank() == 0) shared_.size = size_;
  }

  KOKKOS_FORCEINLINE_FUNCTION int size() const { return size_; }

  KOKKOS_FORCEINLINE_FUNCTION Entry operator[](int place) const {
    return place < size_ ? at(place) : Entry::none();
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Entry at(int place) const {
    return {shared_.keys[place], shared_.indices[place]};
  }

  KOKKOS_FORCEINLINE_FUNCTION void put(int place, const Entry& entry) const {
    shared_.keys[place] = entry.key;
    shared_.indices[place] = entry.index;
  }

  /// False if the buffer is full.
  KOKKOS_FORCEINLINE_FUNCTION bool add(const Entry& entry) const {
    const int place = Team::fetch_add(&shared_.size, 1);
    if (place < capacity) put(place, entry);
    return place < capacity;
  }

  template <int Count, class CandidateAt>
  KOKKOS_FORCEINLINE_FUNCTION void drop_losers(std::uint32_t& pending, const CandidateAt& candidate,
                                               Entry& best, std::uint32_t& best_bit) const {
    WINNOW_UNROLL
    for (int j = 0; j < Count; ++j) {
      if ((pending & (1U << j)) == 0) continue;
      const Entry entry = candidate(j);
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

  /// Whether `own` is the best in its group of lanes. There are at least 2 k groups, so their bests
  /// alone give a bound that few other candidates beat.
  KOKKOS_FORCEINLINE_FUNCTION bool leads_group(const Entry& own, int offering) const {
    Entry best = own;
    for (int distance = 1; distance < Warp::lanes && 4 * k_ * distance <= offering; distance *= 2) {
      const int partner = Warp::lane() ^ distance;
      const Entry other{Warp::shuffle(best.key, partner), Warp::shuffle(best.index, partner)};
      if (other.beats(best)) best = other;
    }
    return best.index == own.index;
  }

  KOKKOS_FORCEINLINE_FUNCTION void sort_by_counting() const {
    const bool holds = team_.rank() < size_;
    const Entry own = holds ? at(team_.rank()) : Entry::none();
    int betters = 0;
    constexpr int at_once = 8;
    for (int first = 0; holds && first < size_; first += at_once) {
      WINNOW_UNROLL
      for (int place = first; place < first + at_once; ++place) {
        betters += (*this)[place].beats(own) ? 1 : 0;
      }
    }
    team_.barrier();
    if (holds) put(betters, own);
    team_.barrier();
  }

  /// A bitonic network whose comparators all point the same way, so any size needs no padding.
  KOKKOS_FORCEINLINE_FUNCTION void sort_by_network() const {
    for (int run = 1; run < size_; run *= 2) {
      for (int distance = run; distance > 0; distance /= 2) {
        const int partner_bits = distance == run ? 2 * run - 1 : distance;
        for (int pair = team_.rank();; pair += Team::size) {
          const int low = 2 * pair - (pair & (distance - 1));
          if (low >= size_) break;
          const int high = low ^ partner_bits;
          if (high < size_) order_pair(low, high);
        }
        team_.barrier();
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void order_pair(int low, int high) const {
    const Entry first = at(low);
    const Entry second = at(high);
    if (!second.beats(first)) return;
    put(low, second);
    put(high, first);
  }

  const Team& team_;
  Shared& shared_;
  int k_;
  int size_ = 0;
  bool sorted_ = true;
  Entry bound_ = Entry::none();
};

}  // namespace winnow::detail
