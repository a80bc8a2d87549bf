#include "job.hpp"

#include "lists_support.hpp"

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
  const auto lows = lows_;
  const auto bits = bits_;
  const auto exact_totals = exact_totals_;
  const auto pairs = pairs_;
  const auto accumulator = accumulator_;
  const auto queue = queue_;
  Kokkos::parallel_for(
      Range<Exec>(exec, 0, std::max<Index>(size(), bins)), KOKKOS_LAMBDA(Index i) {
        if (i < static_cast<Index>(items.size())) items(i) = item_at(i, salt());
        if (i >= bins) return;
        counts(i) = totals(i) = doubled(i) = bits(i) = 0;
        lows(i) = bins;
        exact_totals(i) = 0;
        if (i == 0) weighed(0) = 0;
        if (i == 0) pairs(0, 0) = 0;
      });
  int* next_count = hit_counts_.data();
  int* next_rejected = rejected_.data();
  const auto count = [&] { return Scalar<int, Exec>(next_count++); };
  const auto rejected = [&] { return Scalar<int, Exec>(next_rejected++); };
  const auto is_hit = winnow::less_than(5);
  const Range<Exec> all(exec, 0, size());
  queue.clear(exec);
  Kokkos::parallel_for(
      all, KOKKOS_LAMBDA(Index i) {
        accumulator.add(items(i), items(i));
        if (items(i) < 5) queue.push(items(i));
      });
  accumulator.finish(exec, rejected());
  queue.attempted(exec, count());
  winnow::scatter(
      exec, all, doubled_, winnow::Sum{},
      KOKKOS_LAMBDA(Index i, winnow::Sink<int> & sink) { sink.add(items(i), items(i)); },
      rejected());
  winnow::bincount(exec, items_, counts_, rejected());
  winnow::histogram(exec, items_, winnow::bin_edges(edges_),
                    Kokkos::subview(counts_, std::pair(0, 1)), outside_);
  winnow::histogram2d(exec, items_, items_, hit_axis_, hit_axis_, pairs_, outside_);
  winnow::scatter_argmin(exec, items_, items_, bests_, firsts_, rejected());
  winnow::scatter_min(exec, items_, items_, lows_, rejected());
  winnow::scatter_or(exec, items_, items_, bits_, rejected());
  winnow::argmin(exec, items_, least_, least_at_);
  winnow::make_mask(exec, items_, is_hit, mask_);
  combined_.clear(exec);
  winnow::mask_not(exec, combined_, combined_);
  winnow::mask_and(exec, combined_, mask_, combined_);
  winnow::count_if(exec, combined_, count());
  combined_.clear(exec);
  winnow::mask_or(exec, combined_, mask_, combined_);
  winnow::count_if(exec, items_, is_hit, count());
  winnow::find_indices(exec, items_, is_hit, found_, count());
  winnow::find_coordinates(exec, items_, is_hit, coordinates_, count());
  winnow::for_each_hit(exec, combined_, StoreIndex{emitted_.data()}, count());
  winnow::smallest_k(exec, items_, values_, best_);
  winnow::scatter_add(exec, items_, items_, totals_, rejected());
  winnow::scatter_add(exec, items_, items_, exact_totals_, rejected(), winnow::exact);
  winnow::exact_sum(exec, items_, sum_);
  winnow::histogram(exec, items_, axis_, items_, weighed_, outliers_, winnow::exact);
  winnow::bucket_by(exec, items_, offsets_, bucketed_, rejected());
  winnow::kth_smallest(exec, totals_, 0, least_total_);
  winnow::smallest_k_per_segment(exec, offsets_, items_, 2, best_offsets_, segment_values_,
                                 segment_best_, winners_);
  winnow::smallest_k_per_row(exec, Row<const int>(items_.data(), 1, size()), row_values_,
                             row_best_);
  winnow::filter_segments(exec, offsets_, items_, is_hit, kept_offsets_, hits_, count());
  winnow::backfill_plan(exec, items_, is_hit, from_, to_, moves_);
  winnow::copy_if(exec, items_, is_hit, copied_, count());
}

template <class Exec>
void Job<Exec>::preset_outputs(int value) const {
  const auto preset = [&](const auto&... views) { (fill(views, value), ...); };
  preset(hit_counts_, rejected_, winners_, moves_, sum_, least_at_, least_total_);
  preset(offsets_, kept_offsets_, best_offsets_, best_, row_best_, segment_best_, firsts_);
}

template <class Exec>
bool Job<Exec>::is_right() const {
  std::vector<int> items(size());
  std::vector<int> totals(bins);
  std::vector<int> lows(bins, bins);
  std::vector<int> bits(bins);
  Indices counts(bins);
  Indices firsts(bins, winnow::no_index);
  const int salt = value_of(salt_);
  for (Index i = 0; i < size(); ++i) {
    items[i] = item_at(i, salt);
    totals[items[i]] += items[i];
    ++counts[items[i]];
    lows[items[i]] = bits[items[i]] = items[i];
    if (firsts[items[i]] == winnow::no_index) firsts[items[i]] = i;
  }
  const Indices hits = serial_find(items, [](int item) { return item < 5; });
  const auto first_of = [&](const auto& list) {
    Indices entries = to_vector<Index>(list);
    entries.resize(hits.size());
    return entries;
  };
  if (to_vector<Index>(hit_counts_) != Indices(hit_counts_.size(), std::ssize(hits))) return false;
  if (to_vector<Index>(rejected_) != Indices(rejected_.size())) return false;
  if (first_of(hits_) != hits || first_of(found_) != hits) return false;
  if (first_of(coordinates_) != hits || first_of(emitted_) != hits) return false;
  const Indices hit_items = gather(Indices(items.begin(), items.end()), hits);
  if (first_of(copied_) != hit_items || to_vector(pairs_)[0] != std::ssize(hits)) return false;

  Indices offsets(bins + 1);
  std::partial_sum(counts.begin(), counts.end(), offsets.begin() + 1);
  if (to_vector(offsets_) != offsets) return false;
  Indices best = serial_best(items, static_cast<Index>(best_.size()));
  best.resize(best_.size(), winnow::no_index);
  Indices segment_best = serial_winners(items, offsets, [](Index) { return 2; });
  const Index winners = std::ssize(segment_best);
  if (value_of(winners_) != winners || to_vector(best_offsets_).back() != winners) return false;
  segment_best.resize(segment_best_.size(), winnow::no_index);
  if (to_vector(segment_best_) != segment_best || to_vector(row_best_) != best) return false;
  if (value_of(least_total_) != *std::min_element(totals.begin(), totals.end())) return false;

  const double sum = std::accumulate(totals.begin(), totals.end(), 0.0);
  if (value_of(sum_) != sum || to_vector(weighed_)[0] != sum) return false;
  counts[0] += size();
  if (to_vector(counts_) != counts || to_vector(firsts_) != firsts) return false;
  if (to_vector(lows_) != lows || to_vector(bits_) != bits) return false;
  std::vector<int> doubled = totals;
  for (int& total : doubled) total *= 2;
  if (to_vector(doubled_) != doubled || to_vector<int>(exact_totals_) != totals) return false;
  const Index new_end = size() - std::ssize(hits);
  const Index holes = std::lower_bound(hits.begin(), hits.end(), new_end) - hits.begin();
  return value_of(moves_) == holes && to_vector(bucketed_) == serial_best(items, size()) &&
         to_vector(kept_offsets_).back() == std::ssize(hits) && value_of(least_at_) == best[0] &&
         to_vector(best_) == best && to_vector(totals_) == totals;
}

template <class Exec>
Indices Job<Exec>::count_hits(const Exec& exec) const {
  const auto is_hit = winnow::less_than(5);
  const auto among = [&](const auto& values) { return winnow::count_if(exec, values, is_hit); };
  const auto buckets = winnow::bucket_by(exec, items_, bins);
  const Index hits = among(items_);
  const auto counts = to_vector(winnow::bincount(exec, items_, bins));
  const auto others = winnow::mask_not(exec, mask_);
  const Row<const int> row(items_.data(), 1, size());
  return {
      hits,
      std::accumulate(counts.begin(), counts.begin() + 5, Index{0}),
      size() - winnow::count_if(exec, winnow::mask_or(exec, others, others)),
      winnow::for_each_hit(exec, winnow::mask_and(exec, mask_, mask_), StoreIndex{emitted_.data()}),
      among(queue_.items(exec)),
      std::ssize(winnow::find_coordinates(exec, items_, is_hit)),
      among(winnow::smallest_k_per_row(exec, row, hits + 1).values),
      size() - winnow::histogram2d(exec, items_, items_, hit_axis_, hit_axis_).above,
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
