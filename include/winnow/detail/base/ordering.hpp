// The order of items, as unsigned keys: smaller is better, -0.0 equals +0.0, and NaN is worst.
// Keys are made with integer operations only, so -ffast-math cannot change them.
#pragma once

#include <winnow/detail/base/reals.hpp>

namespace winnow::detail {

template <class T, Direction Best>
struct Ordering;

template <std::integral T, Direction Best>
struct Ordering<T, Best> {
  using Value = T;
  using Key = bits_t<T>;
  static constexpr Direction direction = Best;
  static constexpr int key_bits = 8 * sizeof(T);
  static constexpr Key best_key = 0;
  static constexpr Key worst_number_key =
      static_cast<Key>(highest<T>) - static_cast<Key>(lowest<T>);
  static constexpr Key worst_key = worst_number_key;

  KOKKOS_FORCEINLINE_FUNCTION static Key key(T value) {
    return Best == Direction::smallest ? static_cast<Key>(value) - static_cast<Key>(lowest<T>)
                                       : static_cast<Key>(highest<T>) - static_cast<Key>(value);
  }

  KOKKOS_FORCEINLINE_FUNCTION static T value(Key key) {
    return static_cast<T>(Best == Direction::smallest ? key + static_cast<Key>(lowest<T>)
                                                      : static_cast<Key>(highest<T>) - key);
  }

  /// `quick_key(value) <= quick_limit(k)` just if `key(value) <= k`, for a k from `best_key` up.
  KOKKOS_FORCEINLINE_FUNCTION static Key quick_key(T value) { return key(value); }
  KOKKOS_FORCEINLINE_FUNCTION static Key quick_limit(Key key) { return key; }

  /// Whether several bit patterns share this key.
  KOKKOS_FORCEINLINE_FUNCTION static bool is_ambiguous(Key /*key*/) { return false; }
};

template <RealNumber T, Direction Best>
struct Ordering<T, Best> {
  using Value = T;
  using Key = bits_t<T>;
  static constexpr Direction direction = Best;
  static constexpr int key_bits = 8 * sizeof(T);

 private:
  static constexpr Key sign_bit = Format<T>::sign_bit;
  static constexpr Key all_bits = sign_bit | (sign_bit - 1);
  static constexpr Key infinity_bits = Format<T>::infinity;
  static constexpr Key zero_key = sign_bit;
  static constexpr Key better_sign = Best == Direction::smallest ? sign_bit : 0;

 public:
  static constexpr Key best_key = zero_key - infinity_bits;
  static constexpr Key worst_number_key = zero_key + infinity_bits;
  static constexpr Key worst_key = worst_number_key + 1;

  KOKKOS_FORCEINLINE_FUNCTION static Key key(T value) {
    const Key bits = to_bits(value);
    const Key magnitude = bits & ~sign_bit;
    const Key of_number =
        (bits & sign_bit) == better_sign ? zero_key - magnitude : zero_key + magnitude;
    return magnitude > infinity_bits ? worst_key : of_number;
  }

  KOKKOS_FORCEINLINE_FUNCTION static T value(Key key) {
    return from_bits<T>(key < zero_key ? (zero_key - key) | better_sign
                                       : (key - zero_key) | (better_sign ^ sign_bit));
  }

  /// Half the work of a key: the zeros get neighbouring numbers, and the NaNs all those at the top.
  KOKKOS_FORCEINLINE_FUNCTION static Key quick_key(T value) {
    const Key bits = to_bits(value);
    const Key ascending = bits ^ (((0 - (bits >> (key_bits - 1))) & all_bits) | sign_bit);
    return (Best == Direction::smallest ? ascending : ascending ^ all_bits) - (best_key - 1);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Key quick_limit(Key key) {
    return key >= worst_key ? Key{highest<Key>} : key - best_key + (key < zero_key ? 0 : 1);
  }

  KOKKOS_FORCEINLINE_FUNCTION static bool is_ambiguous(Key key) {
    return key == zero_key || key == worst_key;
  }
};

template <Number T>
KOKKOS_FORCEINLINE_FUNCTION bool is_nan([[maybe_unused]] T value) {
  using Order = Ordering<T, Direction::smallest>;
  return RealNumber<T> && Order::key(value) == Order::worst_key;
}

/// One comparison of the items themselves, which a NaN fails. `limit` must be a number.
template <class Order>
KOKKOS_FORCEINLINE_FUNCTION bool no_worse(typename Order::Value value,
                                          typename Order::Value limit) {
  return Order::direction == Direction::smallest ? widened(value) <= widened(limit)
                                                 : widened(value) >= widened(limit);
}

}  // namespace winnow::detail
