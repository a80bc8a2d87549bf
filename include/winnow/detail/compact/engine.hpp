// Mark and emit: the engine of ordered compaction.
#pragma once

#include <winnow/detail/compact/emit.hpp>
#include <winnow/detail/compact/mark.hpp>
#include <winnow/detail/compact/one_pass.hpp>
#include <winnow/core/predicates.hpp>
#include <winnow/detail/memory/scratch.hpp>

namespace winnow::detail {

/// Two passes, between which the caller can allocate for the number of hits. The first stores the
/// mask; the second reads only that. No team waits for another.
template <class Exec>
class MarkedHits {
  using Team = compact_team_t<Exec>;

 public:
  /// Enqueues the first pass, which writes the number of hits to `total`.
  template <class Marker>
  MarkedHits(const Exec& exec, const Marker& marker, IndexSlots total)
      : MarkedHits(exec, marker, total, choose_tiling<Team>(exec, marker), nullptr) {}

  /// The same for a section of the tiles. `running` carries the number of hits between sections.
  template <class Marker>
  MarkedHits(const Exec& exec, const Marker& marker, IndexSlots total, const Tiling<Team>& tiling,
             index_t* running)
      : exec_(exec),
        tiling_(tiling),
        offsets_(exec, tiling_.tiles + 1),
        words_(exec,
               std::same_as<Marker, StoredWords> ? 0 : tiling.tiles * tiling.words_per_tile()),
        mask_{words_.data(), marker.size(), nullptr, tiling.words_before()} {
    const ZeroedScratch<int, Exec> arrived(exec, 1);
    const TileOffsets counts{offsets_.data(), arrived.data(), total, running};
    if constexpr (std::same_as<Marker, StoredWords>) {
      mask_ = marker;
      launch_mark(exec, marker, tiling_, nullptr, counts);
    } else {
      launch_mark(exec, marker, tiling_, words_.data(), counts);
    }
  }

  /// Enqueues the second pass.
  template <class Emitter>
  void emit(const Emitter& emitter) const {
    using Kernel = EmitKernel<Team, TileAsMask<Team, StoredWords, Emitter>>;
    Team::launch(exec_, "winnow::compact::emit", tiling_.tiles,
                 Kernel{{mask_, tiling_, emitter}, offsets_.data()});
  }

  const Tiling<Team>& tiling() const { return tiling_; }
  const StoredWords& mask() const { return mask_; }

  /// The number of hits before each tile.
  const index_t* tile_offsets() const { return offsets_.data(); }

 private:
  const Exec& exec_;
  Tiling<Team> tiling_;
  Scratch<index_t, Exec> offsets_;
  Scratch<std::uint32_t, Exec> words_;
  StoredWords mask_;
};

/// One launch and no stored mask, for back ends whose teams may wait for each other.
template <class Exec, class Marker, class Emitter>
void compact_in_one_pass(const Exec& exec, const Marker& marker, const Emitter& emitter,
                         IndexSlots total) {
  using Team = compact_team_t<Exec>;
  const Tiling<Team> tiling = choose_tiling<Team>(exec, marker);
  launch_one_pass<Team>(exec, TileAsMask<Team, Marker, Emitter>{marker, tiling, emitter},
                        tiling.tiles, total);
}

/// Enqueues the emitting of all hits that fit, and the writing of their full number to `total`.
template <class Exec, class Marker, class Emitter>
void compact(const Exec& exec, const Marker& marker, const Emitter& emitter, IndexSlots total) {
  if constexpr (compact_team_t<Exec>::may_wait) {
    compact_in_one_pass(exec, marker, emitter, total);
  } else {
    // Sections bound the stored mask, and keep it in a cache between the passes.
    constexpr index_t section_words = 1 << 20;
    const auto all = choose_tiling<compact_team_t<Exec>>(exec, marker);
    const auto most = static_cast<int>(
        max(section_words / all.words_per_tile(), compact_team_t<Exec>::resident(exec)));
    const Scratch<index_t, Exec> running(exec, 1);
    for (int first = 0; first < all.tiles; first += most) {
      MarkedHits<Exec>(exec, marker, total, {all.spans, min(all.tiles - first, most), first},
                       running.data())
          .emit(emitter);
    }
  }
}

/// Waits for the number of hits, emits them through `emitter_for(number)`, and waits again.
template <class Exec, class Marker, class EmitterFor>
void compact_to_size(const Exec& exec, const Marker& marker, EmitterFor&& emitter_for) {
  const Readback<index_t, Exec> total(exec);
  const MarkedHits<Exec> hits(exec, marker, IndexSlots(total.data()));
  const index_t count = total.wait();
  const auto emitter = emitter_for(count);
  if (count > 0) hits.emit(emitter);
  wait_for(exec);
}

/// Calls `use(marker)` with a marker of the items that pass `test`, which reads in memory order.
/// `use` must emit the marker's hits exactly once, if there are any.
template <class Exec, class Items, class Test, class Use>
void with_item_marker(const Exec& exec, const Items& items, const Test& test, Use&& use) {
  if constexpr (Items::may_be_columnar) {
    if (is_columnar(items)) {
      const ZeroedScratch<std::uint32_t, Exec> words(exec, word_count(items.size()));
      mark_columns(exec, items, test, words.data());
      use(StoredWords{words.data(), items.size(), words.data()});
      return;
    }
  }
  use(TestedItems<Items, Test>{items, test});
}

/// Whether the hits of a source are a mask that is already in memory.
template <class S, class Predicate>
inline constexpr bool is_stored_mask = AnyBitMask<S>&& std::same_as<Predicate, Nonzero>;

/// As `with_item_marker`, for a source and a predicate as users pass them.
template <class Exec, Source S, class Predicate, class Use>
void with_marker(const Exec& exec, const S& source, const Predicate& predicate, Use&& use) {
  if constexpr (is_stored_mask<S, Predicate>) {
    use(StoredWords{source.words().data(), source.size()});
  } else {
    const auto test = test_for<S>(predicate);
    with_items(source, [&](const auto& items) { with_item_marker(exec, items, test, use); });
  }
}

}  // namespace winnow::detail
