// The tuned numbers of selection from a whole source.
#pragma once

#include <winnow/detail/backend/device_info.hpp>

namespace winnow::detail {

namespace tuned {

/// Rows: argmin, topk-10.
inline constexpr TeamShape tournament_team{256, 4};

/// Beyond this k, the one team that ends a tournament takes longer than a sample and a sieve.
/// Rows: sweep-topk-48-of-10000019, sweep-topk-49-of-10000019.
inline constexpr int most_in_tournament = 48;

/// The teams whose threads the last team loads at once. Row: topk-1e6.
inline constexpr int leading_teams_at_once = 5;

/// One team alone is spared two rounds of a tournament, which is worth so many steps.
/// Row: topk-1e4.
inline constexpr int most_steps_alone = 4;

/// The largest k of the strategies that keep the k best in a team's memory.
/// Rows: sweep-topk-1024-of-10000019, sweep-topk-1025-of-10000019.
inline constexpr int most_shortlisted = 1024;

/// Up to this many candidates, a team counts each one's betters faster than it merges.
/// Row: topk-1e4.
inline constexpr int most_sorted_by_counting = 192;

/// The batches that a CPU thread reads in a row, which are enough for its prefetcher.
/// Row: host-topk-descending.
inline constexpr int least_batches_in_a_row = 512;

/// It turns around after so many more batches than chance explains have passed its filter whole.
/// Row: host-data-topk-190-of-1m-descending.
inline constexpr int crowded_batches_to_turn = 3;

/// Every team of a radix search adds all its counters to the common ones, so few large teams are
/// best. Three digits cover a 32-bit key. Row: other-median-1e6.
inline constexpr TeamShape radix_team{1024, 1};
inline constexpr int radix_bits = 11;

/// The winners whose betters one team counts. Row: sweep-topk-8000-of-1000003.
inline constexpr TeamShape ranking_team{256, 4};
inline constexpr int ranked_per_team = 16;

}  // namespace tuned

struct SelectTuning {
  bool on_cpu;

  /// The largest k of a tournament or a stream, and of a sieve. Neither may be raised.
  /// Rows: strategy-tournament, strategy-sieve.
  index_t most_in_one_read = on_cpu ? tuned::most_shortlisted : tuned::most_in_tournament;
  index_t most_sieved = tuned::most_shortlisted;

  /// A source that needs pieces, yet stays in the cache, is searched faster than many winners are
  /// sieved twice. Rows: sweep-topk-192-of-1000003, sweep-topk-193-of-1000003.
  index_t most_sieved_twice = 192;
  Range items_quicker_by_radix{1 << 15, 1 << 21};

  /// Up to here a sieve goes without a bracket, whose three more launches would cost more than they
  /// save. Rows: sweep-topk-49-of-10000019, sweep-topk-1024-of-10000019.
  index_t most_piece_winners = 1 << 16;
  index_t most_items_in_pieces = 1 << 25;

  /// A bracket repays its launches in a radix search from so many items on. A GPU reads contiguous
  /// items again sooner, until they outgrow its cache by this factor. Row: strategy-bracket.
  index_t least_bracketed_items = 1 << 21;
  double least_bracketed_caches = on_cpu ? 0 : 1.28;

  /// The sample takes at most one item in 2^7, and has about 2^18 at most. Rows: median, topk-1m.
  int least_stride_bits = 7;
  int most_sample_bits = 18;

  /// How far a bracket reaches past the expected rank in its sample. Five standard deviations let
  /// about one sample in a million miss.
  double deviations = 5;
  double least_margin = 8;

  /// A bound may exceed its rank by this part of the margin, which ends its search sooner.
  /// Row: median.
  double slack_per_margin = 0.125;

  /// A bracket is left out unless it shrinks the source by this factor. Row: strategy-bracket.
  index_t least_items_per_survivor = 4;

  /// Up to here, a GPU compares all pairs of winners in less time than the launches of a sort take.
  /// Row: strategy-ranking.
  index_t most_ranked_by_counting = on_cpu ? 0 : 16384;
};

}  // namespace winnow::detail
