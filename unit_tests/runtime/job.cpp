#include "job.hpp"

#include "../lists_support.hpp"

#include <numeric>

namespace test {

template <class Exec>
void Job<Exec>::enqueue(const Exec& exec) const {
  const auto items = items_;
  const auto salt = salt_;
  const auto totals = totals_;
  const auto counts = counts_;
  const auto doubled = doubled_;
  const auto weighed = weighed_;
  const auto accumulator = accumulator_;
  Kokkos::parallel_for(
      Range<Exec>(exec, 0, std::max<Index>(size(), bins)), KOKKOS_LAMBDA(Index i) {
        if (i < static_cast<Index>(items.size())) items(i) = item_at(i, salt());
        if (i < bins) counts(i) = totals(i) = doubled(i) = 0;
        if (i == 0) weighed(0) = 0;
      });
  const Range<Exec> all(exec, 0, size());
  Kokkos::parallel_for(
      all, KOKKOS_LAMBDA(Index i) { accumulator.add(items(i), items(i)); });
  accumulator.finish(exec, rejected_);
  winnow::scatter(
      exec, all, doubled_, winnow::Sum{},
      KOKKOS_LAMBDA(Index i, winnow::Sink<int> & sink) { sink.add(items(i), items(i)); },
      rejected_);
  winnow::bincount(exec, items_, counts_, rejected_);
  winnow::histogram(exec, items_, winnow::bin_edges(edges_),
                    Kokkos::subview(counts_, std::pair(0, 1)), outside_);
  winnow::scatter_argmin(exec, items_, items_, bests_, firsts_, rejected_);
  winnow::argmin(exec, items_, least_, least_at_);
  winnow::make_mask(exec, items_, winnow::less_than(5), mask_);
  winnow::count_if(exec, mask_, marked_);
  winnow::find_indices(exec, items_, winnow::less_than(5), found_, count_);
  winnow::smallest_k(exec, items_, values_, best_);
  winnow::scatter_add(exec, items_, items_, totals_, rejected_);
  winnow::exact_sum(exec, items_, sum_);
  winnow::histogram(exec, items_, axis_, items_, weighed_, outliers_, winnow::exact);
  winnow::bucket_by(exec, items_, offsets_, bucketed_, rejected_);
  winnow::kth_smallest(exec, totals_, 0, least_total_);
  winnow::smallest_k_per_segment(exec, offsets_, items_, 2, kept_offsets_, segment_values_,
                                 segment_best_, count_);
  winnow::smallest_k_per_row(exec, Row<const int>(items_.data(), 1, size()), row_values_,
                             row_best_);
  winnow::filter_segments(exec, offsets_, items_, winnow::less_than(5), kept_offsets_, hits_,
                          count_);
  winnow::backfill_plan(exec, items_, winnow::less_than(5), from_, to_, moves_);
  winnow::copy_if(exec, items_, winnow::less_than(5), copied_, count_);
}

template <class Exec>
bool Job<Exec>::is_right() const {
  std::vector<int> items(size());
  std::vector<int> totals(bins);
  Indices counts(bins);
  Indices firsts(bins, winnow::no_index);
  const int salt = value_of(salt_);
  for (Index i = 0; i < size(); ++i) {
    items[i] = item_at(i, salt);
    totals[items[i]] += items[i];
    ++counts[items[i]];
    if (firsts[items[i]] == winnow::no_index) firsts[items[i]] = i;
  }
  Indices hits = to_vector(hits_);
  hits.resize(value_of(count_));
  Indices best = serial_best(items, static_cast<Index>(best_.size()));
  best.resize(best_.size(), winnow::no_index);
  Indices found = to_vector(found_);
  found.resize(hits.size());
  auto copied = to_vector(copied_);
  copied.resize(hits.size());
  Indices segment_best = serial_winners(items, to_vector(offsets_), [](Index) { return 2; });
  Indices from_segments = to_vector(segment_best_);
  from_segments.resize(segment_best.size());
  if (from_segments != segment_best || to_vector(row_best_) != best) return false;
  if (value_of(least_total_) != *std::min_element(totals.begin(), totals.end())) return false;
  const double sum = std::accumulate(totals.begin(), totals.end(), 0.0);
  if (value_of(sum_) != sum || to_vector(weighed_)[0] != sum) return false;
  counts[0] += size();
  if (to_vector(counts_) != counts || to_vector(firsts_) != firsts) return false;
  if (value_of(least_at_) != best[0] || value_of(marked_) != std::ssize(hits)) return false;
  std::vector<int> doubled = totals;
  for (int& total : doubled) total *= 2;
  if (to_vector(doubled_) != doubled) return false;
  const Index new_end = size() - std::ssize(hits);
  const Index holes = std::lower_bound(hits.begin(), hits.end(), new_end) - hits.begin();
  return found == hits && copied == gather(items, hits) && value_of(moves_) == holes &&
         to_vector(bucketed_) == serial_best(items, size()) &&
         to_vector(kept_offsets_).back() == std::ssize(hits) &&
         hits == serial_find(items, [](int item) { return item < 5; }) &&
         to_vector(best_) == best && to_vector(totals_) == totals && value_of(rejected_) == 0;
}

template <class Exec>
Indices Job<Exec>::count_hits(const Exec& exec) const {
  const auto is_hit = winnow::less_than(5);
  const auto among = [&](const auto& values) { return winnow::count_if(exec, values, is_hit); };
  const auto buckets = winnow::bucket_by(exec, items_, bins);
  const Index hits = among(items_);
  return {hits,
          std::ssize(winnow::find_indices(exec, items_, is_hit)),
          std::ssize(winnow::copy_if(exec, items_, is_hit)),
          winnow::count_if(exec, winnow::make_mask(exec, items_, is_hit)),
          std::ssize(winnow::filter_segments(exec, buckets.offsets, items_, is_hit).indices),
          among(winnow::smallest_k(exec, items_, hits + 1).values),
          among(winnow::smallest_k_per_segment(exec, buckets.offsets, items_, size()).values),
          winnow::histogram(exec, items_, winnow::uniform_bins(1, 5, bins)).below};
}

template class Job<Host>;
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
template class Job<Device>;
#endif

}  // namespace test
