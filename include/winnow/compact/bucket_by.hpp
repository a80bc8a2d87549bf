// bucket_by: a stable counting sort. Bucket b lists, ascending, the indices of the keys equal to b.
#pragma once

#include <winnow/detail/primitives/partition.hpp>
#include <winnow/detail/primitives/search.hpp>
#include <winnow/detail/arguments/segments.hpp>
#include <winnow/detail/arguments/bad_bins.hpp>

namespace winnow {
namespace detail {

inline constexpr index_t most_buckets = highest<std::int32_t>;

/// An item's bucket, above the low `index_bits` bits of its index. Keys out of range form one
/// further bucket.
template <class Word, class Keys>
struct BucketAndIndex {
  static constexpr bool only_reads = OnlyReads<Keys>;

  Keys keys;
  std::uint32_t buckets;
  int index_bits;

  KOKKOS_FORCEINLINE_FUNCTION Word operator()(const Point<1>& item) const {
    // Negative keys become large ones.
    const auto key = static_cast<bits_t<typename Keys::value_type>>(keys(item[0]));
    const auto index = static_cast<Word>(item[0]) & ((Word{1} << index_bits) - 1);
    return static_cast<Word>(min(key, buckets)) << index_bits | index;
  }
};

template <class Word, class Keys>
using BucketWords = GridSource<Word, 1, BucketAndIndex<Word, Keys>, false>;

template <class Index>
struct StoreIndex {
  Slots<Index> indices;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint32_t word, index_t tile_first,
                                              index_t slot) const {
    indices[slot] = static_cast<Index>(tile_first + word % partition_tile);
  }
};

/// Keeps the words for the next pass; or after the last, splits them into indices and buckets.
template <class Index>
struct StoreWord {
  std::uint64_t* words;
  Slots<Index> indices;  ///< empty before the last pass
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
  Slots<Index> indices;
  IndexSlots offsets;
  StrayReport report;
};

template <class Keys, class Index, class Firsts>
struct StoreOffsets {
  Buckets<Keys, Index> out;
  Firsts firsts;

  KOKKOS_FUNCTION void operator()(index_t bucket) const {
    const index_t first = firsts[bucket];
    out.offsets.store(bucket, first);
    if (bucket != out.count) return;
    const index_t strays = out.indices.size - first;
    out.report.write(strays == 0 ? Strays{} : Strays::like(out.keys(out.indices[first]), strays));
  }
};

template <class Exec, class Keys, class Index, class Firsts>
void store_offsets(const Exec& exec, const Buckets<Keys, Index>& out, const Firsts& firsts) {
  launch_range(exec, "winnow::bucket_by::offsets", index_t{out.count} + 1,
               StoreOffsets<Keys, Index, Firsts>{out, firsts});
}

template <class Exec, class Keys, class Index>
void bucket_in_one_pass(const Exec& exec, const Buckets<Keys, Index>& out) {
  using Pass = DigitPass<BucketWords<std::uint32_t, Keys>, StoreIndex<Index>>;
  const auto bins = static_cast<int>(out.count + 1);
  const Scratch<index_t, Exec> firsts(exec, bins + 1);
  partition(exec, Pass{{{{out.indices.size}}, {out.keys, out.count, partition_tile_bits}},
                       partition_tile_bits,
                       bins,
                       {out.indices},
                       firsts.data()});
  store_offsets(exec, out, firsts.data());
}

/// Many buckets are too many to write at once, so they take a pass per digit.
template <class Exec, class Keys, class Index>
void bucket_by_digits(const Exec& exec, const Buckets<Keys, Index>& out) {
  const index_t n = out.indices.size;
  const int index_bits = bit_width(n);
  const int bucket_bits = bit_width(out.count);
  const Scratch<index_t, Exec> firsts(exec, (1 << widest_digit<Exec>)+1);
  const Scratch<std::uint64_t, Exec> first_words(exec, n);
  const Scratch<std::uint64_t, Exec> second_words(
      exec, bucket_bits > 2 * widest_digit<Exec> ? n : ceil_div(n, 2));
  StoreWord<Index> store{second_words.data(), {}, index_bits};
  std::uint64_t* read = first_words.data();
  for_each_digit(bucket_bits, widest_digit<Exec>, [&](int shift, int width) {
    std::swap(read, store.words);
    if (shift + width == bucket_bits) store.indices = out.indices;
    const auto run = [&]<class Words>(const Words& words) {
      partition(exec, DigitPass<Words, StoreWord<Index>>{words, index_bits + shift, 1 << width,
                                                         store, firsts.data()});
    };
    if (shift == 0) {
      run(BucketWords<std::uint64_t, Keys>{{{n}}, {out.keys, out.count, index_bits}});
    } else {
      run(FlatSource<std::uint64_t>{read, n});
    }
  });
  store_offsets(exec, out, FirstInSorted{store.buckets(), n});
}

template <class Exec, Source Keys, AnyView Offsets, AnyView Indices>
void bucket_keys(const Call<Exec>& call, const Exec& exec, const Keys& keys, const Offsets& offsets,
                 const Indices& indices, const StrayReport& report) {
  static_assert(std::integral<item_t<Keys>>, "winnow::bucket_by: keys must be integers");
  const auto buckets = static_cast<std::uint32_t>(size_of(offsets) - 1);
  if (bit_width(buckets) + bit_width(size_of(keys)) > 64) {
    call.refuse(std::to_string(buckets) + " buckets for " + std::to_string(size_of(keys)) +
                " keys: the two numbers must have at most 64 binary digits together");
  }
  with_items(keys, [&]<class Items>(const Items& items) {
    const Buckets<Items, item_t<Indices>> out{items, buckets, slots_of(indices),
                                              IndexSlots(offsets), report};
    if (bit_width(buckets) <= widest_digit<Exec>) {
      bucket_in_one_pass(exec, out);
    } else {
      bucket_by_digits(exec, out);
    }
  });
}

}  // namespace detail

/// Returns `n_bins` buckets. Waits for `exec`. Throws `std::invalid_argument` for an `n_bins` below
/// 0 or above 2^31 - 1, and `std::out_of_range` for a key outside [0, n_bins).
template <ExecutionSpace Exec, Source Keys>
Segments<typename Exec::memory_space> bucket_by(const Exec& exec, const Keys& keys,
                                                std::int64_t n_bins) {
  using Vector = detail::vector_t<std::int64_t, Exec>;
  const detail::Call<Exec> call("winnow::bucket_by");
  detail::require_in_range(call.name(), "n_bins", n_bins, detail::most_buckets);
  Segments<typename Exec::memory_space> buckets{
      detail::allocate<Vector>(exec, call.label("offsets"), n_bins + 1),
      detail::allocate<Vector>(exec, call.label("indices"), call.check_source(keys))};
  detail::throw_on_strays_in(call, exec, keys, n_bins, [&](const auto& report) {
    detail::bucket_keys(call, exec, keys, buckets.offsets, buckets.indices, report);
  });
  return buckets;
}

/// Enqueues the filling of `offsets`, which has one entry more than there are buckets, and of
/// `indices`, which has one per key. The indices of keys out of range come after the last bucket,
/// and the rank-0 View `rejected` gets their number. Throws `std::invalid_argument` for a wrong
/// length, an output's type that is too narrow, or arguments that overlap.
template <ExecutionSpace Exec, Source Keys, AnyView Offsets, AnyView Indices, AnyView Rejected>
void bucket_by(const Exec& exec, const Keys& keys, const Offsets& offsets, const Indices& indices,
               const Rejected& rejected) {
  const detail::Call<Exec> call("winnow::bucket_by");
  const std::int64_t n = call.check_source(keys);
  if (detail::size_of(offsets) == 0) {
    call.refuse(detail::describe(offsets) + " is empty, but needs one entry more than the buckets");
  }
  detail::require_in_range(call.name(), "the number of buckets", detail::size_of(offsets) - 1,
                           detail::most_buckets);
  call.template check_index_output<1>(offsets, n, keys);
  call.template check_index_output<1>(indices, n - 1, keys, offsets);
  call.template check_index_output<0>(rejected, n, keys, offsets, indices);
  call.check_extent(indices, 0, n, [&] { return "the size of " + detail::describe(keys); });
  detail::bucket_keys(call, exec, keys, offsets, indices, {detail::IndexSlots(rejected), {}});
}

}  // namespace winnow
