// What the strategies of bucket_by share: the bucket of a key, and the outputs.
#pragma once

#include <winnow/detail/arguments/bad_bins.hpp>

namespace winnow::detail {

/// Keys out of range form one further bucket, `bad`. Those of `no_index` form one before it if they
/// are skipped.
struct BucketNumbers {
  std::uint32_t count;
  std::uint32_t bad;

  /// The number of buckets with those further ones.
  KOKKOS_FORCEINLINE_FUNCTION index_t all() const { return index_t{bad} + 1; }

  template <class Key>
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t of(Key number) const {
    const auto key = static_cast<index_t>(number);
    return is_below(key, count) ? static_cast<std::uint32_t>(key) : key == no_index ? count : bad;
  }
};

struct BucketOffsets {
  BucketNumbers numbers;
  IndexArray offsets;
  IndexArray listed{};  ///< gets the last offset too, if wanted

  KOKKOS_FORCEINLINE_FUNCTION void store(index_t bucket, index_t first) const {
    if (bucket <= numbers.count) offsets.store(bucket, first);
    if (bucket == numbers.count) listed.store(0, first);
  }
};

/// The first slots of buckets, from scans of chunks of them and one of the chunks' totals.
struct ChunkedFirsts {
  static constexpr int chunk = tuned::buckets_per_chunk;

  int* in_chunk;
  int* of_chunks;

  KOKKOS_FORCEINLINE_FUNCTION int operator[](index_t bucket) const {
    return of_chunks[bucket / chunk] + in_chunk[bucket];
  }
};

template <class Index>
struct Buckets {
  BucketOffsets offsets;
  StridedArray<Index> indices;  ///< exactly one per key
  ErrorReport report;
};

/// Also reports the keys that the sort has put in the bad bucket.
template <class Keys, class Index, class Firsts>
struct StoreOffsets {
  Keys keys;
  Buckets<Index> out;
  Firsts firsts;

  KOKKOS_FUNCTION void operator()(index_t bucket) const {
    const index_t first = firsts[bucket];
    out.offsets.store(bucket, first);
    if (bucket != out.offsets.numbers.bad) return;
    const index_t bad_bins = out.indices.size - first;
    out.report.write(
        bad_bins == 0 ? BadBins{} : BadBins::like(bin_integer(keys(out.indices[first])), bad_bins));
  }
};

template <class Exec, class Keys, class Index, class Firsts>
void store_offsets(const Exec& exec, const Keys& keys, const Buckets<Index>& out,
                   const Firsts& firsts) {
  launch_range(exec, "winnow::bucket_by::offsets", out.offsets.numbers.all(),
               StoreOffsets<Keys, Index, Firsts>{keys, out, firsts});
}

}  // namespace winnow::detail
