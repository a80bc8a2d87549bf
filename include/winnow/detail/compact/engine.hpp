// Mark and emit: the engine of ordered compaction.
#pragma once

#include <winnow/detail/compact/emit.hpp>
#include <winnow/detail/compact/mark.hpp>
#include <winnow/detail/compact/one_pass.hpp>
#include <winnow/detail/source/stored.hpp>

namespace winnow::detail {

/// Two passes, between which the caller can allocate for the number of hits. The first stores the
/// mask; the second reads only that. No team waits for another.
template <class Exec>
class MarkedHits {
  using Team = compact_team_t<Exec>;

 public:
  /// Enqueues the first pass, which writes the number of hits to `total`.
  template <class Marker>
  MarkedHits(const Exec& exec, const Marker& marker, IndexArray total)
      : MarkedHits(exec, marker, total,
                   tiling_of<Team>(plan_compaction(exec, marker, CompactOutput::counted_hits)),
                   nullptr) {}

  /// The same for a section of the tiles. `running` carries the number of hits between sections.
  template <class Marker>
  MarkedHits(const Exec& exec, const Marker& marker, IndexArray total, const Tiling<Team>& tiling,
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

/// Enqueues the emitting of all hits that fit, and the writing of their full number to `total`.
template <class Exec, class Marker, class Emitter>
void compact(const Exec& exec, const Marker& marker, const Emitter& emitter, IndexArray total) {
  using Team = compact_team_t<Exec>;
  const CompactPlan plan = plan_compaction(exec, marker, CompactOutput::hits);
  if constexpr (Team::has_forward_progress) {
    if (plan.strategy != CompactStrategy::one_pass) throw_unavailable_strategy();
    launch_one_pass<Team>(exec,
                          TileAsMask<Team, Marker, Emitter>{marker, tiling_of<Team>(plan), emitter},
                          plan.tiles, total);
  } else {
    if (plan.strategy != CompactStrategy::two_passes) throw_unavailable_strategy();
    const Scratch<index_t, Exec> running(exec, 1);
    for (int first = 0; first < plan.tiles; first += plan.tiles_per_section) {
      const Tiling<Team> section{plan.spans, min(plan.tiles - first, plan.tiles_per_section),
                                 first};
      MarkedHits<Exec>(exec, marker, total, section, running.data()).emit(emitter);
    }
  }
}

/// Waits for the number of hits, emits them through `emitter_for(number)`, and waits again.
template <class Exec, class Marker, class EmitterFor>
void compact_to_size(const Exec& exec, const Marker& marker, EmitterFor&& emitter_for) {
  const Readback<index_t, Exec> total(exec);
  const MarkedHits<Exec> hits(exec, marker, IndexArray(total.data()));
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
    with_tested(exec, source, predicate, [&](const auto& items, const auto& test) {
      with_item_marker(exec, items, test, use);
    });
  }
}

}  // namespace winnow::detail
