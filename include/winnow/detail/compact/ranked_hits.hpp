// Marked hits with a table that tells how many come before any item.
#pragma once

#include <winnow/detail/compact/engine.hpp>
#include <winnow/detail/primitives/search.hpp>

namespace winnow::detail {

/// Writes for each word of a mask the number of hits before it in its tile.
template <AnyTeam Team>
struct RankWordsKernel {
  using Shared = NoSharedMemory;
  using Warp = typename Team::Warp;
  static_assert(Tiling<Team>::most_spans * Team::size * word_bits <= 1 << 16);

  StoredWords mask;
  Tiling<Team> tiling;
  std::uint16_t* ranks;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    int own = 0;
    tiling.mark(team, team.index(), mask, [&](int, std::uint32_t word) { own += popcount(word); });
    int before = Warp::shuffle(team.scan(own).before, 0);
    const index_t first_word = tiling.first_word(team, team.index());
    tiling.mark(team, team.index(), mask, [&](int span, std::uint32_t word) {
      const Prefix<int> hits = Warp::scan(popcount(word));
      const index_t at = first_word + span * Warp::lanes;
      if (at < word_count(mask.size()))
        ranks[at] = static_cast<std::uint16_t>(before + hits.before);
      before += hits.total;
    });
  }
};

struct HitsBefore {
  const std::uint32_t* words;
  const std::uint16_t* word_ranks;
  const index_t* tile_ranks;
  int tile_bits;  ///< a tile has 2^tile_bits words, or fewer if it is the only one
  index_t size;

  KOKKOS_FORCEINLINE_FUNCTION bool is_hit(index_t item) const {
    return (words[item / word_bits] >> item % word_bits & 1U) != 0;
  }

  /// The hit that so many come before, which must exist.
  KOKKOS_FORCEINLINE_FUNCTION index_t hit_at(index_t rank) const {
    const index_t last_word = word_count(size) - 1;
    const int tile = last_at_most(rank, static_cast<int>(last_word >> tile_bits) + 1,
                                  [&](int at) { return tile_ranks[at]; });
    const index_t first = index_t{tile} << tile_bits;
    const std::uint16_t* ranks = word_ranks + first;
    const auto in_tile = static_cast<int>(rank - tile_ranks[tile]);
    const auto words_in_tile = static_cast<int>(min(last_word - first + 1, 1 << tile_bits));
    const index_t word =
        first + last_at_most(in_tile, words_in_tile, [&](int at) { return ranks[at]; });
    std::uint32_t bits = words[word];
    for (int earlier = word_ranks[word]; earlier < in_tile; ++earlier) bits &= bits - 1;
    return word * word_bits + lowest_bit(bits);
  }

  /// The first hit after an item, which must exist.
  KOKKOS_FORCEINLINE_FUNCTION index_t hit_after(index_t item) const {
    index_t word = item / word_bits;
    std::uint32_t bits = words[word] & ~bits_below(item + 1, word);
    while (bits == 0) bits = words[++word];
    return word * word_bits + lowest_bit(bits);
  }

  KOKKOS_FORCEINLINE_FUNCTION index_t operator()(index_t item) const {
    if (item == 0) return 0;
    const index_t at = (item - 1) / word_bits;
    return tile_ranks[at >> tile_bits] + word_ranks[at] +
           popcount(words[at] & bits_below(item, at));
  }
};

template <class Exec>
class RankedHits : public MarkedHits<Exec> {
 public:
  template <class Marker>
  RankedHits(const Exec& exec, const Marker& marker, IndexArray count)
      : MarkedHits<Exec>(exec, marker, count), word_ranks_(exec, word_count(marker.size())) {
    using Team = compact_team_t<Exec>;
    Team::launch(exec, "winnow::compact::rank_words", this->tiling().tiles,
                 RankWordsKernel<Team>{this->mask(), this->tiling(), word_ranks_.data()});
  }

  HitsBefore before() const {
    return {this->mask().data, word_ranks_.data(), this->tile_offsets(),
            bit_width(this->tiling().words_per_tile() - 1), this->mask().size()};
  }

 private:
  Scratch<std::uint16_t, Exec> word_ranks_;
};

}  // namespace winnow::detail
