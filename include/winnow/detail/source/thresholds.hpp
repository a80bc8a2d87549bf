// Comparison by mathematical value, and predicates in the form that the engines call.
#pragma once

#include <winnow/detail/base/ordering.hpp>
#include <winnow/detail/source/functions.hpp>

namespace winnow::detail {

enum class Relation { greater, at_least, less, at_most };

template <Relation R, class T>
KOKKOS_FORCEINLINE_FUNCTION bool compare(T left, T right) {
  if constexpr (R == Relation::greater) return left > right;
  if constexpr (R == Relation::at_least) return left >= right;
  if constexpr (R == Relation::less) return left < right;
  return left <= right;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_negative(T value) {
  if constexpr (std::is_signed_v<T>) return value < 0;
  return false;
}

/// `compare`, with no rounding or wrapping between the two types.
template <Relation R, class Left, class Right>
KOKKOS_FUNCTION bool compare_exactly(Left left, Right right) {
  if constexpr (std::integral<Left> && std::integral<Right>) {
    if (is_negative(left) != is_negative(right)) {
      return compare<R, int>(is_negative(right), is_negative(left));
    }
    return compare<R>(static_cast<std::uint64_t>(left), static_cast<std::uint64_t>(right));
  } else {
    using Real = std::common_type_t<double, Left, Right>;
    using Integer = std::conditional_t<std::integral<Left>, Left, Right>;
    const auto real_left = static_cast<Real>(left);
    const auto real_right = static_cast<Real>(right);
    if constexpr (std::integral<Integer> && sizeof(Integer) == sizeof(double)) {
      // Rounding can make two numbers equal, but never swaps them.
      if (real_left == real_right) {
        constexpr Real past_highest = std::is_signed_v<Integer> ? 0x1p63 : 0x1p64;
        if (real_left >= past_highest) {
          return compare<R, int>(std::integral<Right>, std::integral<Left>);
        }
        return compare<R>(static_cast<Integer>(left), static_cast<Integer>(right));
      }
    }
    return compare<R>(real_left, real_right);
  }
}

/// A threshold in the items' own type, which costs one comparison per item.
template <Relation R, class T>
struct BoundThreshold {
  static constexpr bool strict = R == Relation::greater || R == Relation::less;

  widened_t<T> limit;
  bool outside;  ///< the threshold lies beyond all values of T, so that all pass or none does

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(T value) const {
    const bool result = compare<R>(widened(value), limit);
    return strict ? (result | outside) != 0 : (result & !outside) != 0;
  }
};

template <Relation R, class Limit>
struct Threshold {
  Limit limit;

  template <Number T>
  KOKKOS_FUNCTION bool operator()(T value) const {
    return compare_exactly<R>(widened(value), widened(limit));
  }

  /// Finds by bisection the last value of T that fails a strict relation, or passes a closed one.
  template <Number T>
  WINNOW_DO_NOT_INLINE BoundThreshold<R, T> bind() const {
    if constexpr (std::same_as<T, Limit>) {
      return {widened(limit), false};
    } else {
      constexpr bool upwards = R == Relation::greater || R == Relation::at_most;
      using Order = Ordering<T, upwards ? Direction::smallest : Direction::largest>;
      const auto before_change = [&](auto key) {
        return (*this)(Order::value(key)) != BoundThreshold<R, T>::strict;
      };
      auto low = Order::best_key;
      auto high = Order::worst_number_key;
      if (!before_change(low)) return {{}, true};
      while (low < high) {
        const auto middle = high - (high - low) / 2;
        if (before_change(middle)) {
          low = middle;
        } else {
          high = middle - 1;
        }
      }
      return {widened(Order::value(low)), false};
    }
  }
};

template <class First, class Second>
struct Both {
  First first;
  Second second;

  template <Number T>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(T value) const {
    const bool passes_first = first(value);
    const bool passes_second = second(value);
    return (passes_first & passes_second) != 0;
  }
};

/// The predicate of a call that was given none. A NaN is not zero.
struct Nonzero {
  template <class T>
  requires std::equality_comparable<widened_t<T>> KOKKOS_FORCEINLINE_FUNCTION bool operator()(
      const T& value) const {
    if constexpr (Half<T>) {
      return (to_bits(value) & ~Format<T>::sign_bit) != 0;
    } else {
      return !(value == T{});
    }
  }
};

/// A predicate of the value as the engines call it, with the item's index beside the value.
template <class Predicate>
struct ByValue {
  Predicate predicate;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const T& value, index_t /*index*/) const {
    return static_cast<bool>(predicate(value));
  }
};

/// A compiler may fuse the last product of a computed item with the first sum of a predicate, which
/// it cannot once the item is stored. So the item's bits pass an operation that it cannot see
/// through.
template <class Predicate>
struct ByRoundedValue {
  Predicate predicate;
  std::uint32_t zero;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const T& value, index_t /*index*/) const {
    using Word = std::conditional_t<sizeof(T) % sizeof(std::uint64_t) == 0, std::uint64_t,
                                    std::conditional_t<Half<T>, std::uint16_t, std::uint32_t>>;
    struct Words {
      Word at[sizeof(T) / sizeof(Word)];
    };
    Words words;
    memcpy(&words, &value, sizeof(T));
    for (Word& word : words.at) word ^= zero;
    T rounded;
    memcpy(static_cast<void*>(&rounded), &words, sizeof(T));
    return static_cast<bool>(predicate(static_cast<const T&>(rounded)));
  }
};

template <class T, class Predicate>
Predicate bind_to(const Predicate& predicate) {
  return predicate;
}

template <class T, Relation R, class Limit>
BoundThreshold<R, T> bind_to(const Threshold<R, Limit>& threshold) {
  return threshold.template bind<T>();
}

template <class T, class First, class Second>
auto bind_to(const Both<First, Second>& both) {
  using Bound = Both<decltype(bind_to<T>(both.first)), decltype(bind_to<T>(both.second))>;
  return Bound{bind_to<T>(both.first), bind_to<T>(both.second)};
}

/// Whether a predicate is one of Winnow's own, which are cheap.
template <class Predicate>
inline constexpr bool is_built_in = std::same_as<Predicate, Nonzero>;
template <Relation R, class Limit>
inline constexpr bool is_built_in<Threshold<R, Limit>> = true;
template <class First, class Second>
inline constexpr bool is_built_in<Both<First, Second>> = is_built_in<First>&& is_built_in<Second>;

/// The test that the engines apply to the items of a source S.
template <Source S, class Predicate>
auto test_for(const Predicate& predicate) {
  static_assert(is_functor_class<Predicate>());
  static_assert(std::is_trivially_copyable_v<item_t<S>> && std::default_initializable<item_t<S>>,
                "winnow: items must be trivially copyable, and have a default constructor");
  static_assert(std::invocable<const Predicate&, const item_t<S>&>,
                "winnow: the predicate must take one item of the source; without a predicate, "
                "items must be comparable with zero");
  using T = item_t<S>;
  constexpr bool may_have_reals =
      RealNumber<T> || (std::is_class_v<T> && sizeof(T) % sizeof(float) == 0);
  if constexpr (is_computed<S> && may_have_reals && !is_built_in<Predicate>) {
    const volatile std::uint32_t zero = 0;
    return ByRoundedValue<Predicate>{predicate, zero};
  } else {
    return ByValue<decltype(bind_to<T>(predicate))>{bind_to<T>(predicate)};
  }
}

template <class T>
concept Arithmetic = std::is_arithmetic_v<T> || Half<T>;

}  // namespace winnow::detail
