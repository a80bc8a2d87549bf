// bucket_by as one stable partition per digit of the keys.
#pragma once

#include <winnow/detail/compact/buckets/buckets.hpp>
#include <winnow/detail/primitives/partition.hpp>
#include <winnow/detail/primitives/search.hpp>

namespace winnow::detail {

/// An item's bucket, above the low `index_bits` bits of its index.
template <class Word, class Keys>
struct BucketAndIndex {
  static constexpr bool only_reads = OnlyReads<Keys>;

  Keys keys;
  BucketNumbers numbers;
  int index_bits;

  KOKKOS_FORCEINLINE_FUNCTION Word operator()(const Point<1>& item) const {
    const auto index = static_cast<Word>(item[0]) & ((Word{1} << index_bits) - 1);
    return static_cast<Word>(numbers.of(keys(item[0]))) << index_bits | index;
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

template <class Exec, class Keys, class Index>
void bucket_in_one_pass(const Exec& exec, const Keys& keys, const Buckets<Index>& out) {
  using Pass = DigitPass<BucketWords<std::uint32_t, Keys>, StoreIndex<Index>>;
  const auto bins = static_cast<int>(out.offsets.numbers.all());
  const Scratch<index_t, Exec> firsts(exec, bins + 1);
  partition(exec, Pass{{{{out.indices.size}}, {keys, out.offsets.numbers, partition_tile_bits}},
                       partition_tile_bits,
                       bins,
                       {out.indices},
                       firsts.data()});
  store_offsets(exec, keys, out, firsts.data());
}

/// Keeps the words for the next pass; or after the last, splits them into indices and buckets.
template <class Index>
struct StoreWord {
  std::uint64_t* words;
  StridedArray<Index> indices;  ///< empty before the last pass
  int index_bits;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint64_t word, index_t /*tile_first*/,
                                              index_t slot) const {
    if (indices.data == nullptr) {
      words[slot] = word;
    } else {
      indices[slot] = static_cast<Index>(word & ((std::uint64_t{1} << index_bits) - 1));
      reinterpret_cast<std::uint32_t*>(words)[slot] =
          static_cast<std::uint32_t>(word >> index_bits);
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

/// The words of the first pass if the buckets are stored, or those that the pass before has
/// written.
struct SortWordAt {
  static constexpr bool only_reads = true;

  const std::uint64_t* words;
  const std::uint32_t* buckets;
  int index_bits;

  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t operator()(const Point<1>& item) const {
    if (buckets == nullptr) return words[item[0]];
    return std::uint64_t{buckets[item[0]]} << index_bits | static_cast<std::uint64_t>(item[0]);
  }
};

using SortWords = GridSource<std::uint64_t, 1, SortWordAt, false>;

/// The passes of a sort, lowest digit first. They write to two arrays in turn.
template <class Index>
struct DigitPasses {
  StridedArray<Index> indices;
  int index_bits;
  int bucket_bits;
  int digits;
  std::uint64_t* first_words;
  std::uint64_t* second_words;
  index_t* bin_firsts;

  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t* written_by(int digit) const {
    return digit % 2 == 0 ? first_words : second_words;
  }

  /// Room for a bucket per key, until the second pass.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t* stored_buckets() const {
    return reinterpret_cast<std::uint32_t*>(second_words);
  }

  KOKKOS_FORCEINLINE_FUNCTION SortWords stored_for(int digit) const {
    return {{{indices.size}},
            {written_by(digit + 1), digit == 0 ? stored_buckets() : nullptr, index_bits}};
  }

  template <class Words>
  KOKKOS_FORCEINLINE_FUNCTION DigitPass<Words, StoreWord<Index>> pass(int digit,
                                                                      const Words& words) const {
    const Range bits = share_of(bucket_bits, digit, digits);
    return {words,
            index_bits + static_cast<int>(bits.first),
            1 << (bits.last - bits.first),
            {written_by(digit), digit + 1 == digits ? indices : StridedArray<Index>{}, index_bits},
            bin_firsts};
  }

  KOKKOS_FORCEINLINE_FUNCTION FirstInSorted firsts() const {
    return {reinterpret_cast<const std::uint32_t*>(written_by(digits - 1)), indices.size};
  }
};

/// The memory of a sort of two digits or more.
template <class Exec>
class DigitScratch {
 public:
  DigitScratch(const Exec& exec, index_t n, BucketNumbers numbers)
      : bucket_bits_(bit_width(numbers.bad)),
        digits_(static_cast<int>(ceil_div(bucket_bits_, tuned::widest_digit<Exec>))),
        bin_firsts_(exec, (1 << tuned::widest_digit<Exec>)+1),
        first_words_(exec, n),
        second_words_(exec, digits_ > 2 ? n : ceil_div(n, 2)) {}

  template <class Index>
  DigitPasses<Index> passes(const StridedArray<Index>& indices) const {
    return {indices,           bit_width(indices.size), bucket_bits_,
            digits_,           first_words_.data(),     second_words_.data(),
            bin_firsts_.data()};
  }

 private:
  int bucket_bits_;
  int digits_;
  Scratch<index_t, Exec> bin_firsts_;
  Scratch<std::uint64_t, Exec> first_words_;
  Scratch<std::uint64_t, Exec> second_words_;
};

template <class Keys>
struct StoreBucket {
  Keys keys;
  BucketNumbers numbers;
  std::uint32_t* buckets;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(index_t item) const {
    buckets[item] = numbers.of(keys(item));
  }
};

template <class Exec, class Keys, class Index>
void sort_higher_digits(const Exec& exec, const Keys& keys, const DigitPasses<Index>& passes,
                        const Buckets<Index>& out) {
  for (int digit = 1; digit < passes.digits; ++digit) {
    const FlatSource<std::uint64_t> words{passes.written_by(digit - 1), out.indices.size};
    partition(exec, passes.pass(digit, words));
  }
  store_offsets(exec, keys, out, passes.firsts());
}

/// A pass can write to only so many buckets at once, so more take a pass per digit. A pass reads
/// its words twice, so keys that are not contiguous are stored first.
template <class Exec, class Keys, class Index>
void bucket_by_digits(const Exec& exec, const Keys& keys, const Buckets<Index>& out) {
  const index_t n = out.indices.size;
  const BucketNumbers numbers = out.offsets.numbers;
  const DigitScratch<Exec> scratch(exec, n, numbers);
  const DigitPasses<Index> passes = scratch.passes(out.indices);
  if constexpr (std::same_as<Keys, FlatSource<typename Keys::value_type>>) {
    partition(exec, passes.pass(0, BucketWords<std::uint64_t, Keys>{
                                       {{n}}, {keys, numbers, passes.index_bits}}));
  } else {
    launch_range(exec, "winnow::bucket_by::store", n,
                 StoreBucket<Keys>{keys, numbers, passes.stored_buckets()});
    partition(exec, passes.pass(0, passes.stored_for(0)));
  }
  sort_higher_digits(exec, keys, passes, out);
}

}  // namespace winnow::detail
