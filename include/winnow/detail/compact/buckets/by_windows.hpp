// bucket_by for many buckets on a CPU. Each thread reads a run of keys once, and notes the window
// of buckets that they span. If the keys are nearly sorted, the windows are small and hardly
// overlap, so one counting sort does what takes a pass per digit otherwise.
#pragma once

#include <winnow/detail/compact/buckets/by_digits.hpp>
#include <winnow/detail/compact/buckets/plan.hpp>

#include <algorithm>
#include <utility>

namespace winnow::detail {

struct BucketWindow {
  Range buckets;
  index_t jumps;  ///< the keys whose bucket is far from that of the one before
  int* counts;    ///< from the first of the buckets on
};

struct Windows {
  index_t keys;
  index_t workers;
  BucketNumbers numbers;
  std::uint32_t* buckets;  ///< per key
  BucketWindow* windows;
  ChunkedFirsts firsts;

  Range keys_of(index_t worker) const { return share_of(keys, worker, workers); }
};

template <class Keys>
struct FindWindow {
  Keys shared_keys;
  Windows shared_sort;

  void operator()(index_t worker) const {
    const local_t<Keys> keys = shared_keys;
    const Windows sort = shared_sort;
    const Range own = sort.keys_of(worker);
    index_t least = highest<index_t>;
    index_t most = 0;
    index_t before = 0;
    index_t jumps = 0;
    for (index_t item = own.first; item < own.last; ++item) {
      const index_t bucket = sort.buckets[item] = sort.numbers.of(keys(item));
      least = min(least, bucket);
      most = max(most, bucket);
      jumps += is_below(bucket - before + tuned::near_buckets, 2 * tuned::near_buckets) ? 0 : 1;
      before = bucket;
    }
    sort.windows[worker] = {{least, most + 1}, jumps, nullptr};
  }
};

struct CountWindow {
  Windows sort;

  void operator()(index_t worker) const {
    const BucketWindow window = sort.windows[worker];
    const Range own = sort.keys_of(worker);
    std::fill_n(window.counts, window.buckets.last - window.buckets.first, 0);
    for (index_t item = own.first; item < own.last; ++item)
      ++window.counts[sort.buckets[item] - window.buckets.first];
  }
};

/// Turns the counts of a chunk of buckets into the keys of earlier workers, and scans their totals.
struct ScanWindows {
  Windows sort;

  void operator()(index_t chunk) const {
    const index_t first = chunk * ChunkedFirsts::chunk;
    const index_t last = min(first + ChunkedFirsts::chunk, sort.numbers.all());
    int* totals = sort.firsts.in_chunk;
    std::fill(totals + first, totals + last, 0);
    for (index_t worker = 0; worker < sort.workers; ++worker) {
      const BucketWindow window = sort.windows[worker];
      for (index_t bucket = max(first, window.buckets.first);
           bucket < min(last, window.buckets.last); ++bucket)
        totals[bucket] +=
            std::exchange(window.counts[bucket - window.buckets.first], totals[bucket]);
    }
    sort.firsts.of_chunks[chunk] =
        scan_in_place(WarpGroup<SingleLane>{}, totals + first, last - first);
  }
};

template <class Index>
struct MoveWindow {
  Windows shared_sort;
  StridedArray<Index> shared_indices;

  void operator()(index_t worker) const {
    const Windows sort = shared_sort;
    const StridedArray<Index> indices = shared_indices;
    const BucketWindow window = sort.windows[worker];
    const Range own = sort.keys_of(worker);
    for (index_t item = own.first; item < own.last; ++item) {
      const index_t bucket = sort.buckets[item];
      indices[sort.firsts[bucket] + window.counts[bucket - window.buckets.first]++] =
          static_cast<Index>(item);
    }
  }
};

/// Needs an execution space that runs each launch at once.
template <class Exec, class Keys, class Index>
void bucket_by_windows(const Exec& exec, const Keys& keys, const Buckets<Index>& out,
                       const BucketsPlan& plan) {
  const index_t n = out.indices.size;
  const index_t buckets = out.offsets.numbers.all();
  const index_t chunks = ceil_div(buckets, ChunkedFirsts::chunk);
  const Scratch<int, Exec> firsts(exec, buckets + chunks);
  const Scratch<BucketWindow, Exec> windows(exec, plan.runs);
  const DigitScratch<Exec> scratch(exec, n, out.offsets.numbers);
  const DigitPasses<Index> passes = scratch.passes(out.indices);
  const Windows sort{n,
                     plan.runs,
                     out.offsets.numbers,
                     passes.stored_buckets(),
                     windows.data(),
                     {firsts.data(), firsts.data() + buckets}};
  launch_range(exec, "winnow::bucket_by::windows", plan.runs, FindWindow<Keys>{keys, sort});

  // The counts lie where a sort by digits writes first, which has room for two per key.
  index_t counts = 0;
  index_t jumps = 0;
  for (BucketWindow* window = sort.windows; window != sort.windows + plan.runs; ++window) {
    window->counts = reinterpret_cast<int*>(passes.first_words) + min(counts, 2 * n);
    counts += window->buckets.last - window->buckets.first;
    jumps += window->jumps;
  }
  if (counts > 2 * n || jumps > plan.most_jumps) {
    partition(exec, passes.pass(0, passes.stored_for(0)));
    return sort_higher_digits(exec, keys, passes, out);
  }
  launch_range(exec, "winnow::bucket_by::count", plan.runs, CountWindow{sort});
  launch_range(exec, "winnow::bucket_by::scan", chunks, ScanWindows{sort});
  scan_in_place(WarpGroup<SingleLane>{}, sort.firsts.of_chunks, chunks);
  launch_range(exec, "winnow::bucket_by::move", plan.runs, MoveWindow<Index>{sort, out.indices});
  store_offsets(exec, keys, out, sort.firsts);
}

}  // namespace winnow::detail
