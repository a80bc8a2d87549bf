// Tells which of a few consecutive classes a key is in. A guide of equal cells gives the first
// class that the key may have, and a bisection does the rest. That has the same steps for all keys:
// one, unless the ends of the classes crowd in a cell.
#pragma once

#include <winnow/detail/select/quantiles/rank_search.hpp>
#include <winnow/detail/source/batch.hpp>

namespace winnow::detail {

/// A class as its offset in an array of words, which spares each look-up a multiplication.
struct KeyClass {
  static constexpr std::uint32_t unit = sizeof(std::uint32_t);

  std::uint32_t offset;

  KOKKOS_FORCEINLINE_FUNCTION int number() const { return static_cast<int>(offset / unit); }

  /// `array[number() * Stride]`
  template <int Stride = 1, class T>
  KOKKOS_FORCEINLINE_FUNCTION T& in(T* array) const {
    static_assert(sizeof(T) % unit == 0);
    constexpr std::uint32_t words = Stride * sizeof(T) / unit;
    return *reinterpret_cast<T*>(reinterpret_cast<std::byte*>(array) + offset * words);
  }
};

template <class Key, int MostClasses, int GuideBits>
class Classifier {
  static constexpr int cells = 1 << GuideBits;
  static constexpr int last_guided = highest<std::uint8_t> / KeyClass::unit;

 public:
  /// In a team's memory.
  struct Tables {
    /// The last key below each class but the first; then the highest, as far as a step may reach.
    Key below[2 * MostClasses];
    std::uint8_t guide[cells];  ///< offsets of classes
  };

  /// Class c ends at `last_of(c)`, for c below `ends`, and one more class has all higher keys.
  /// All threads make it together, and pass a barrier after their last `last_of`.
  template <AnyTeam Team, class LastOf>
  KOKKOS_FORCEINLINE_FUNCTION Classifier(const Team& team, Tables& tables, int ends,
                                         const LastOf& last_of)
      : tables_(tables) {
    Key* lasts = tables.below + 1;
    for_each_strided(team, 2 * MostClasses - 1,
                     [&](int at) { lasts[at] = at < ends ? last_of(at) : highest<Key>; });
    team.barrier();
    // The cells need not reach the last end, which often lies far out, where the NaNs begin.
    base_ = lasts[0];
    shift_ = KeyRange{base_, lasts[max(ends - 2, 0)]}.shift_for(GuideBits);

    constexpr int per_thread = cells / Team::size;
    static_assert(per_thread * Team::size == cells);
    const auto cell_after = [&](int end) { return cell_of(lasts[end]) + 1; };
    const int first = team.rank() * per_thread;
    int passed = last_at_most(first, ends + 1, [&](int at) { return cell_after(at - 1); });
    for (int cell = first; cell < first + per_thread; ++passed) {
      const int stop = min(passed < ends ? cell_after(passed) : cells, first + per_thread);
      // Any class up to the right one will do, so those beyond a byte only take more steps.
      const auto offset = static_cast<std::uint8_t>(min(passed, last_guided) * KeyClass::unit);
      WINNOW_DO_NOT_UNROLL
      for (; cell < stop; ++cell) tables.guide[cell] = offset;
    }
    team.barrier();

    std::uint32_t crowd = 1;
    for_each_strided(team, ends, [&](int end) {
      const KeyClass guided{tables.guide[cell_after(end) - 1]};
      crowd = max(crowd, static_cast<std::uint32_t>(end + 1 - guided.number()));
    });
    first_step_ = KeyClass::unit << highest_bit_of_word(greatest(team, crowd));
  }

  /// Calls `use(j, key, its class)` with `key_of(j)` for each j below Count.
  template <int Count, class KeyOf, class Use>
  KOKKOS_FORCEINLINE_FUNCTION void classify(const KeyOf& key_of, const Use& use) const {
    constexpr int at_once = min(Count, tuned::keys_classified_at_once);
    WINNOW_UNROLL
    for (int first = 0; first < Count; first += at_once) {
      Key keys[at_once];
      KeyClass classes[at_once];
      WINNOW_UNROLL
      for (int j = 0; j < at_once; ++j) {
        keys[j] = key_of(first + j);
        classes[j] = {tables_.guide[cell_of(keys[j])]};
      }
      std::uint32_t step = first_step_;
      WINNOW_DO_NOT_UNROLL
      do {
        WINNOW_UNROLL
        for (int j = 0; j < at_once; ++j) {
          const KeyClass higher{classes[j].offset + step};
          const bool is_higher = higher.in(tables_.below) < keys[j];
          classes[j].offset = is_higher ? higher.offset : classes[j].offset;
        }
        step /= 2;
      } while (step >= KeyClass::unit);
      WINNOW_UNROLL
      for (int j = 0; j < at_once; ++j) use(first + j, keys[j], classes[j]);
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int cell_of(Key key) const {
    return static_cast<int>(min((max(key, base_) - base_) >> shift_, cells - 1));
  }

  Tables& tables_;
  Key base_;
  int shift_;
  std::uint32_t first_step_;
};

}  // namespace winnow::detail
