// Stable sort of pairs by an unsigned key: the vendor's, or one partition per digit.
#pragma once

#include <winnow/backend/native_sort.hpp>
#include <winnow/core/partition.hpp>

namespace winnow::detail {

template <class Key>
struct DigitOfKey {
  const Key* keys;
  int shift;
  std::uint32_t mask;

  KOKKOS_FORCEINLINE_FUNCTION index_t operator()(index_t item) const {
    return static_cast<index_t>((keys[item] >> shift) & mask);
  }
};

template <class Key, class Value>
struct MovePair {
  Pairs<Key, Value> from;
  Pairs<Key, Value> to;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(index_t item, index_t slot) const {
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
      constexpr int widest_digit = 11;
      const auto width = static_cast<int>(ceil_div(key_bits, ceil_div(key_bits, widest_digit)));
      const index_t bins = index_t{1} << width;
      const Scratch<index_t, Exec> bin_firsts(exec_, bins + 1);
      for (int shift = 0; shift < key_bits; shift += width) {
        const DigitOfKey<Key> digit{from.keys, shift, low_bits(min(width, key_bits - shift))};
        partition_by_workers(exec_, count_, bins, digit, MovePair<Key, Value>{from, to},
                             bin_firsts.data());
        std::swap(from, to);
      }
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
