// The calls of all three families on one input, for the tests of how they share a machine.
#pragma once

#include "support.hpp"

#include <winnow/winnow.hpp>

namespace test {

template <class Exec>
class Job {
 public:
  Job(Index n, Index k)
      : items_("items", n), hits_("hits", n), values_("values", k), best_("best", k) {}

  /// Enqueues the filling of the input and the output forms, with no fence between them.
  void enqueue(const Exec& exec) const;

  /// After `enqueue`: whether it gave what a serial program gives.
  bool is_right() const;

  /// After `enqueue`: runs the returning forms, and returns the numbers of hits that they find.
  Indices count_hits(const Exec& exec) const;

  /// Before `enqueue`: fills the counts, offsets and other outputs that it must overwrite.
  void preset_outputs(int value) const;

  void set_salt(int salt) const { fill(salt_, salt); }
  const Vector<int, Exec>& items() const { return items_; }

 private:
  static constexpr Index bins = 97;

  template <class T>
  using Row = Kokkos::View<T**, typename Exec::memory_space>;

  KOKKOS_FUNCTION static int item_at(Index i, int salt) {
    return static_cast<int>((i * i + salt) % bins);
  }
  Index size() const { return static_cast<Index>(items_.size()); }

  Vector<int, Exec> items_;
  Vector<Index, Exec> hits_;
  Vector<int, Exec> values_;
  Vector<Index, Exec> best_;
  Vector<Index, Exec> found_{"found", items_.size()};
  Vector<int, Exec> copied_{"copied", items_.size()};
  Vector<Index, Exec> bucketed_{"bucketed", items_.size()};
  Vector<Index, Exec> from_{"from", 9};
  Vector<Index, Exec> to_{"to", 9};
  Vector<Index, Exec> offsets_{"offsets", bins + 1};
  Vector<Index, Exec> kept_offsets_{"kept_offsets", bins + 1};
  Vector<Index, Exec> best_offsets_{"best_offsets", bins + 1};
  Vector<int, Exec> segment_values_{"segment_values", 2 * bins};
  Vector<Index, Exec> segment_best_{"segment_best", 2 * bins};
  Row<int> row_values_{"row_values", 1, best_.size()};
  Row<Index> row_best_{"row_best", 1, best_.size()};
  Scalar<int, Exec> least_total_{"least_total"};
  winnow::LogBins axis_ = winnow::log_bins(1, 1, bins);
  winnow::UniformBins hit_axis_ = winnow::uniform_bins(1, 0, 4);
  Vector<double, Exec> weighed_{"weighed", 1};
  Vector<double, Exec> outliers_{"outliers", 3};
  Scalar<double, Exec> sum_{"sum"};
  Scalar<int, Exec> moves_{"moves"};
  Vector<int, Exec> totals_{"totals", bins};
  Scalar<int, Exec> salt_{"salt"};
  Vector<int, Exec> hit_counts_{"hit_counts", 8};  ///< one for each call that counts the hits
  Vector<int, Exec> rejected_{"rejected", 9};      ///< one for each call that takes bins
  Scalar<int, Exec> winners_{"winners"};
  winnow::BitMask<typename Exec::memory_space> mask_{Exec(), "mask", size()};
  winnow::BitMask<typename Exec::memory_space> combined_{Exec(), "combined", size()};
  winnow::AppendQueue<int, typename Exec::memory_space> queue_{Exec(), "queue", size()};
  Row<Index> coordinates_{"coordinates", items_.size(), 1};
  Vector<Index, Exec> emitted_{"emitted", items_.size()};
  Vector<int, Exec> lows_{"lows", bins};
  Vector<int, Exec> bits_{"bits", bins};
  Vector<double, Exec> exact_totals_{"exact_totals", bins};
  Row<Index> pairs_{"pairs", 1, 1};
  Scalar<int, Exec> least_{"least"};
  Scalar<Index, Exec> least_at_{"least_at"};
  Vector<int, Exec> bests_{"bests", bins};
  Vector<Index, Exec> firsts_{"firsts", bins};
  Vector<Index, Exec> counts_{"counts", bins};
  Vector<Index, Exec> outside_{"outside", 3};
  Vector<int, Exec> edges_ = to_view<Exec, int>({0, bins});
  Vector<int, Exec> doubled_{"doubled", bins};
  winnow::Accumulator<Vector<int, Exec>, winnow::Sum, Exec> accumulator_{Exec(), doubled_};
};

template <class Exec>
std::vector<Job<Exec>> mixed_jobs() {
  return {{100'000, 10}, {300'000, 500}, {30'000, 2000}, {0, 1}};
}

}  // namespace test
