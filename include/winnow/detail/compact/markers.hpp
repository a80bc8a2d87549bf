// A marker gives the mask of the hits, one span at a time. A span is one word for each lane of a
// warp: the marker returns to each lane its own word, with zero bits past the end of the source.
#pragma once

#include <winnow/detail/compact/packed_bytes.hpp>
#include <winnow/detail/source/batch.hpp>
#include <winnow/detail/source/flat_source.hpp>
#include <winnow/detail/tuning/compact.hpp>

namespace winnow::detail {

/// A test that depends on what earlier kernels found. `for_run(first)` gives the test for the
/// consecutive items that a thread or warp marks from `first` on. That suits `bits_by` and keeps a
/// `tally`, and the tallies of all runs are added to `*total_tally`.
template <class Test>
concept DeviceBoundTest = requires(const Test& test) {
  test.for_run(index_t{0});
};

/// Calls `use(test)` with the test for a run of items, and returns its tally.
template <class Test, class Use>
KOKKOS_FORCEINLINE_FUNCTION int with_run_test(const Test& test, index_t first, const Use& use) {
  if constexpr (DeviceBoundTest<Test>) {
    const auto run_test = test.for_run(first);
    use(run_test);
    return run_test.tally;
  } else {
    use(test);
    return 0;
  }
}

/// All lanes of a warp call this together.
template <AnyWarp Warp, class Test>
KOKKOS_FORCEINLINE_FUNCTION void report_tally([[maybe_unused]] const Test& test,
                                              [[maybe_unused]] index_t tally) {
  if constexpr (DeviceBoundTest<Test>) {
    if (!Warp::any(tally != 0)) return;
    const index_t in_warp = Warp::scan(tally).total;
    if (Warp::lane() == 0) Kokkos::atomic_add(test.total_tally, in_warp);
  }
}

/// Whether an earlier kernel has cancelled the compaction, which then reads and emits nothing.
template <class Marker>
KOKKOS_FORCEINLINE_FUNCTION bool is_cancelled([[maybe_unused]] const Marker& marker) {
  if constexpr (requires { marker.test.is_cancelled(); }) {
    return marker.test.is_cancelled();
  } else {
    return false;
  }
}

/// Tests the 32 items of the consecutive batches that start at `start`.
template <class Shape, class Items, class Test>
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t test_word(const Items& items, BatchStart start,
                                                    const Test& test) {
  std::uint32_t bits = 0;
  WINNOW_DO_NOT_UNROLL
  for (int done = 0; done < word_bits; done += Shape::count) {
    typename Items::value_type buffer[Shape::count];
    const typename Items::value_type* batch = nullptr;
    will_read_ahead<Shape>(items, start);
    bits |= test_batch<Shape>(items, start, test, buffer, batch) << done;
    start = {start.first + Shape::span, start.available - Shape::span};
  }
  return bits;
}

/// Marks by testing each item. Inside a kernel its two members may be references.
template <class HeldItems, class Test>
struct TestedItems {
  using Items = std::remove_cvref_t<HeldItems>;
  using T = typename Items::value_type;
  static constexpr int bytes_per_word = word_bits * sizeof(T);

  template <AnyTeam Team>
  using Shape = batch_shape_t<Team, Items, Team::Warp::lanes, tuned::mark_batch_bytes>;

  /// A GPU thread needs several words of narrow items to have enough bytes in flight.
  template <AnyTeam Team>
  static constexpr int spans_at_once = !Team::is_serial && Shape<Team>::count == word_bits
                                           ? max(tuned::mark_batch_bytes / bytes_per_word, 1)
                                           : 1;

  HeldItems items;
  Test test;

  KOKKOS_FORCEINLINE_FUNCTION index_t size() const { return items.size(); }

  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION BatchStart start_of(index_t span_first) const {
    const index_t first = span_first + Team::Warp::lane() * Shape<Team>::group;
    return {first, size() - first};
  }

  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t word(index_t span_first) const {
    return Team::Warp::template to_item_order<Shape<Team>::group>(
        test_word<Shape<Team>>(items, start_of<Team>(span_first), test));
  }

  /// Marks `spans_at_once` spans, or returns false if they need `word`.
  template <AnyTeam Team, int Spans>
  KOKKOS_FORCEINLINE_FUNCTION bool words(index_t span_first, std::uint32_t (&marked)[Spans]) const {
    using Batch = Shape<Team>;
    if (size() - span_first < Spans * Batch::span ||
        !items.template is_aligned<Batch>(span_first)) {
      return false;
    }
    const index_t first = start_of<Team>(span_first).first;
    WINNOW_UNROLL
    for (int span = 0; span < Spans; ++span) {
      marked[span] = test_whole_batch<Batch>(first + span * Batch::span);
    }
    WINNOW_UNROLL
    for (auto& bits : marked) bits = Team::Warp::template to_item_order<Batch::group>(bits);
    return true;
  }

  template <class Batch>
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t test_whole_batch(index_t first) const {
    if constexpr (sizeof(T) == 1 && std::integral<T> && Batch::group == vector_bytes &&
                  TestsPackedBytes<Test>) {
      // One by one, bytes need more instructions than a GPU can issue while it reads them.
      using Packed = BatchShape<word_bits / 4, Batch::group / 4, Batch::lanes>;
      const FlatSource<std::uint32_t> packed{
          reinterpret_cast<const std::uint32_t*>(items.data + first), 0};
      std::uint32_t buffer[Packed::count];
      const std::uint32_t* fours = packed.load<Packed>(0, buffer);
      std::uint32_t bits = 0;
      WINNOW_UNROLL
      for (int j = Packed::count - 1; j >= 0; --j) {
        bits = append_top_bits(bits, test_packed(test.predicate, fours[j]));
      }
      return bits;
    } else {
      T buffer[word_bits];
      const T* batch = items.template load<Batch>(first, buffer);
      return bits_by(test, [&](const auto& each) {
        return gather_bits<word_bits, T>(
            [&](int j) { return each(batch[j], first + Batch::offset(j)); });
      });
    }
  }
};

/// Marks by reading a mask that is already in memory.
struct StoredWords {
  static constexpr int bytes_per_word = sizeof(std::uint32_t);

  template <AnyTeam Team>
  static constexpr int spans_at_once = Team::is_serial ? 1 : tuned::stored_words_at_once;

  const std::uint32_t* data;
  index_t count;

  /// `data` again, if the mask is in zeroed scratch: emitting it then clears it.
  std::uint32_t* to_clear = nullptr;

  /// The words before `data`, which are not stored.
  index_t skipped = 0;

  KOKKOS_FORCEINLINE_FUNCTION index_t size() const { return count; }

  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t word(index_t span_first) const {
    const index_t at = span_first / word_bits + Team::Warp::lane();
    return at * word_bits < count ? data[at - skipped] : 0;
  }

  template <AnyTeam Team, int Spans>
  KOKKOS_FORCEINLINE_FUNCTION bool words(index_t span_first, std::uint32_t (&marked)[Spans]) const {
    WINNOW_UNROLL
    for (int span = 0; span < Spans; ++span) {
      marked[span] = word<Team>(span_first + span * Team::Warp::lanes * word_bits);
    }
    return true;
  }
};

}  // namespace winnow::detail
