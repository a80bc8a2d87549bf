// Stable sort of pairs by an unsigned key: the vendor's, or one partition per digit.
#pragma once

#include <winnow/detail/backend/native_sort.hpp>
#include <winnow/detail/primitives/partition.hpp>
#include <winnow/detail/source/grid_source.hpp>

namespace winnow::detail {

/// A digit of a key, above the key's place in its tile.
template <class Key>
struct DigitAndPlace {
  const Key* keys;
  int shift;

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t operator()(const Point<1>& item) const {
    return static_cast<std::uint32_t>(keys[item[0]] >> shift) << partition_tile_bits |
           static_cast<std::uint32_t>(item[0] & (partition_tile - 1));
  }
};

template <class Key, class Value>
struct MovePair {
  Pairs<Key, Value> from;
  Pairs<Key, Value> to;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint32_t word, index_t tile_first,
                                              index_t slot) const {
    const index_t item = tile_first + word % partition_tile;
    to.keys[slot] = from.keys[item];
    to.values[slot] = from.values[item];
  }
};

/// Holds the scratch of one sort: fill `input()`, then call `sort`.
template <class Key, class Value, class Exec>
class PairSorter {
 public:
  PairSorter(const Exec& exec, index_t count)
      : exec_(exec), count_(count), keys_(exec, 2 * count), values_(exec, 2 * count) {}

  Pairs<Key, Value> input() const { return {keys_.data(), values_.data()}; }

  /// Enqueues the sort by the low `key_bits` bits, and returns where its result will be.
  Pairs<Key, Value> sort(int key_bits) const {
    Pairs<Key, Value> from = input();
    Pairs<Key, Value> to{from.keys + count_, from.values + count_};
    if (count_ == 0 || key_bits == 0) return from;
    if constexpr (has_native_sort<Exec>) {
      return native_sort(exec_, from, to, count_, key_bits);
    } else {
      using Digits = GridSource<std::uint32_t, 1, DigitAndPlace<Key>, false>;
      const Scratch<index_t, Exec> bin_firsts(exec_, (1 << tuned::widest_digit<Exec>)+1);
      for_each_digit(key_bits, tuned::widest_digit<Exec>, [&](int shift, int width) {
        partition(exec_, DigitPass<Digits, MovePair<Key, Value>>{{{{count_}}, {from.keys, shift}},
                                                                 partition_tile_bits,
                                                                 1 << width,
                                                                 {from, to},
                                                                 bin_firsts.data()});
        std::swap(from, to);
      });
      return from;
    }
  }

 private:
  const Exec& exec_;
  index_t count_;
  Scratch<Key, Exec> keys_;
  Scratch<Value, Exec> values_;
};

}  // namespace winnow::detail
