// bucket_by as one stable partition per digit of the keys.
#pragma once

#include <winnow/detail/arguments/bad_bins.hpp>
#include <winnow/detail/primitives/partition.hpp>
#include <winnow/detail/primitives/search.hpp>
#include <winnow/detail/source/stored.hpp>

namespace winnow::detail {

inline constexpr index_t most_buckets = highest<std::int32_t>;

/// An item's bucket, above the low `index_bits` bits of its index. Keys out of range form one
/// further bucket, `bad_bucket`. Those of `no_index` form one before it if they are skipped.
template <class Word, class Keys>
struct BucketAndIndex {
  static constexpr bool only_reads = OnlyReads<Keys>;

  Keys keys;
  std::uint32_t buckets;
  std::uint32_t bad_bucket;
  int index_bits;

  KOKKOS_FORCEINLINE_FUNCTION Word operator()(const Point<1>& item) const {
    const auto key = static_cast<index_t>(keys(item[0]));
    const std::uint32_t bucket = is_below(key, buckets) ? static_cast<std::uint32_t>(key)
                                 : key == no_index      ? buckets
                                                        : bad_bucket;
    const auto index = static_cast<Word>(item[0]) & ((Word{1} << index_bits) - 1);
    return static_cast<Word>(bucket) << index_bits | index;
  }
};

template <class Word, class Keys>
using BucketWords = GridSource<Word, 1, BucketAndIndex<Word, Keys>, false>;

template <class Index>
struct StoreIndex {
  StridedArray<Index> indices;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint32_t word, index_t tile_first,
                                              index_t slot) const {
    indices[slot] = static_cast<Index>(tile_first + word % partition_tile);
  }
};

/// Keeps the words for the next pass; or after the last, splits them into indices and buckets.
template <class Index>
struct StoreWord {
  std::uint64_t* words;
  StridedArray<Index> indices;  ///< empty before the last pass
  int index_bits;

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t* buckets() const {
    return reinterpret_cast<std::uint32_t*>(words);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint64_t word, index_t /*tile_first*/,
                                              index_t slot) const {
    if (indices.data == nullptr) {
      words[slot] = word;
    } else {
      indices[slot] = static_cast<Index>(word & ((std::uint64_t{1} << index_bits) - 1));
      buckets()[slot] = static_cast<std::uint32_t>(word >> index_bits);
    }
  }
};

/// A bucket's first slot, by bisection of the sorted keys.
struct FirstInSorted {
  const std::uint32_t* keys;
  index_t count;

  KOKKOS_FORCEINLINE_FUNCTION index_t operator[](index_t bucket) const {
    return first_above(keys, {0, count}, bucket - 1);
  }
};

template <class Keys, class Index>
struct Buckets {
  Keys keys;
  std::uint32_t count;
  std::uint32_t bad_bucket;
  StridedArray<Index> indices;
  IndexArray offsets;
  ErrorReport report;
};

template <class Keys, class Index, class Firsts>
struct StoreOffsets {
  Buckets<Keys, Index> out;
  Firsts firsts;

  KOKKOS_FUNCTION void operator()(index_t bucket) const {
    const index_t first = firsts[bucket];
    if (bucket <= out.count) out.offsets.store(bucket, first);
    if (bucket != out.bad_bucket) return;
    const index_t bad_bins = out.indices.size - first;
    out.report.write(bad_bins == 0 ? BadBins{}
                                   : BadBins::like(out.keys(out.indices[first]), bad_bins));
  }
};

template <class Exec, class Keys, class Index, class Firsts>
void store_offsets(const Exec& exec, const Buckets<Keys, Index>& out, const Firsts& firsts) {
  launch_range(exec, "winnow::bucket_by::offsets", index_t{out.bad_bucket} + 1,
               StoreOffsets<Keys, Index, Firsts>{out, firsts});
}

template <class Exec, class Keys, class Index>
void bucket_in_one_pass(const Exec& exec, const Buckets<Keys, Index>& out) {
  using Pass = DigitPass<BucketWords<std::uint32_t, Keys>, StoreIndex<Index>>;
  const auto bins = static_cast<int>(out.bad_bucket + 1);
  const Scratch<index_t, Exec> firsts(exec, bins + 1);
  partition(exec,
            Pass{{{{out.indices.size}}, {out.keys, out.count, out.bad_bucket, partition_tile_bits}},
                 partition_tile_bits,
                 bins,
                 {out.indices},
                 firsts.data()});
  store_offsets(exec, out, firsts.data());
}

/// A pass can write to only so many buckets at once, so more take a pass per digit.
template <class Exec, class Keys, class Index>
void bucket_by_digits(const Exec& exec, const Buckets<Keys, Index>& out) {
  const index_t n = out.indices.size;
  const int index_bits = bit_width(n);
  const int bucket_bits = bit_width(out.bad_bucket);
  const Scratch<index_t, Exec> firsts(exec, (1 << tuned::widest_digit<Exec>)+1);
  const Scratch<std::uint64_t, Exec> first_words(exec, n);
  const Scratch<std::uint64_t, Exec> second_words(
      exec, bucket_bits > 2 * tuned::widest_digit<Exec> ? n : ceil_div(n, 2));
  StoreWord<Index> store{second_words.data(), {}, index_bits};
  std::uint64_t* read = first_words.data();
  for_each_digit(bucket_bits, tuned::widest_digit<Exec>, [&](int shift, int width) {
    std::swap(read, store.words);
    if (shift + width == bucket_bits) store.indices = out.indices;
    const auto run = [&]<class Words>(const Words& words) {
      partition(exec, DigitPass<Words, StoreWord<Index>>{words, index_bits + shift, 1 << width,
                                                         store, firsts.data()});
    };
    if (shift == 0) {
      run(BucketWords<std::uint64_t, Keys>{{{n}},
                                           {out.keys, out.count, out.bad_bucket, index_bits}});
    } else {
      run(FlatSource<std::uint64_t>{read, n});
    }
  });
  store_offsets(exec, out, FirstInSorted{store.buckets(), n});
}

template <bool Skips, class Exec, Source Keys, AnyView Offsets, AnyView Indices>
void bucket_keys(const Call<Exec>& call, const Exec& exec, const Keys& keys, const Offsets& offsets,
                 const Indices& indices, const ErrorReport& report) {
  static_assert(std::integral<item_t<Keys>>, "winnow::bucket_by: keys must be integers");
  const auto buckets = static_cast<std::uint32_t>(size_of(offsets) - 1);
  static_assert(!Skips || std::is_signed_v<item_t<Keys>>,
                "winnow: skip_no_index needs keys of a signed type");
  const std::uint32_t bad_bucket = buckets + (Skips ? 1 : 0);
  if (bit_width(bad_bucket) + bit_width(size_of(keys)) > 64) {
    call.refuse(std::to_string(buckets) + " buckets for " + std::to_string(size_of(keys)) +
                " keys: the two numbers must have at most 64 binary digits together");
  }
  auto per_key = array_of(indices);
  per_key.size = size_of(keys);
  with_evaluated(exec, keys, [&]<class Items>(const Items& items) {
    const Buckets<Items, item_t<Indices>> out{
        items, buckets, bad_bucket, per_key, IndexArray(offsets), report};
    if (bit_width(bad_bucket) <= tuned::widest_digit<Exec>) {
      bucket_in_one_pass(exec, out);
    } else {
      bucket_by_digits(exec, out);
    }
  });
}

}  // namespace winnow::detail
