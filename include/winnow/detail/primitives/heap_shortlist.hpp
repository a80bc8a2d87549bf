// The k best candidates that one CPU thread has seen, as a heap with the worst on top. A
// TeamShortlist takes such a thread up to 1.6 times as long. Row: host-sweep-topk-1024-of-1000003.
#pragma once

#include <winnow/detail/primitives/candidate.hpp>
#include <winnow/detail/tuning/select.hpp>

namespace winnow::detail {

template <class Key>
class HeapShortlist {
 public:
  KOKKOS_FUNCTION explicit HeapShortlist(int k) : k_(k) {
    for (int place = 0; place < k; ++place) heap_[place] = Candidate<Key>::none();
  }

  /// A candidate that does not beat this is not among the k best.
  KOKKOS_FORCEINLINE_FUNCTION Candidate<Key> bound() const { return heap_[0]; }

  /// Returns whether the candidate beat the bound.
  KOKKOS_FORCEINLINE_FUNCTION bool offer(const Candidate<Key>& candidate) {
    if (!candidate.beats(bound())) return false;
    replace_top(candidate, k_);
    return true;
  }

  /// Ends the offers, after which `(*this)[place]` is the candidate of that rank, or none.
  KOKKOS_FUNCTION void sort() {
    for (int size = k_ - 1; size > 0; --size) {
      const Candidate<Key> displaced = heap_[size];
      heap_[size] = heap_[0];
      replace_top(displaced, size);
    }
  }

  KOKKOS_FUNCTION Candidate<Key> operator[](int place) const { return heap_[place]; }

 private:
  KOKKOS_FUNCTION void replace_top(const Candidate<Key>& candidate, int size) {
    int hole = 0;
    for (int child = 1; child < size; child = 2 * hole + 1) {
      if (child + 1 < size && heap_[child].beats(heap_[child + 1])) ++child;
      if (!candidate.beats(heap_[child])) break;
      heap_[hole] = heap_[child];
      hole = child;
    }
    heap_[hole] = candidate;
  }

  Candidate<Key> heap_[tuned::most_shortlisted];
  int k_;
};

}  // namespace winnow::detail
