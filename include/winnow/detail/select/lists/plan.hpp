// Chooses the strategy of a selection per row or per segment, and the sizes of its launches.
#pragma once

#include <winnow/detail/select/item_traits.hpp>
#include <winnow/detail/select/lists/routing.hpp>
#include <winnow/detail/select/lists/row_tasks.hpp>
#include <winnow/detail/tuning/tuning.hpp>

#include <optional>

namespace winnow::detail {

struct RowsProblem {
  ItemTraits traits;
  Rows rows;
  bool is_columnar = false;  ///< the items of a column lie side by side in memory
};

enum class RowStrategy {
  best_by_lanes,  ///< for a k of 1, a thread per row
  best_by_warps,  ///< for a k of 1, a warp per row
  lanes,          ///< a GPU thread per row, with the winners in its registers
  bundled,        ///< a warp evaluates several computed rows together
  warps,          ///< a warp or a CPU thread sieves each row
  teams,          ///< a team sieves each row, or each piece of a long one
  swept,          ///< a CPU thread reads a band of column-major rows, and inserts their few winners
  staged,         ///< a team reads a band of column-major rows together, and each warp sieves one
  copied,         ///< column-major rows go to the teams through a row-major copy
  row_by_row      ///< each row is a whole source
};

struct RowsPlan {
  RowStrategy strategy;
  Routing routing{};   ///< of warps
  index_t pieces = 1;  ///< per row, for teams and staging
  index_t rows_per_copy = 0;
  int staged_room = 0;        ///< the entries of each staged row's buffer
  index_t rows_per_band = 0;  ///< of a sweep
};

RowsPlan plan(const RowsProblem& problem, const DeviceInfo& device, const Tuning& tuning);

/// What the host knows of the segments.
struct SegmentBounds {
  index_t items;
  index_t segments;
  index_t most_k;
  index_t capacity;  ///< of the output
};

struct SegmentsProblem {
  ItemTraits traits;
  SegmentBounds bounds;
};

/// The device routes each segment by itself, so the three counts are only upper bounds.
struct SegmentsPlan {
  Routing routing;
  Splitting splitting;
  index_t deferred;  ///< the segments that neither a lane nor a warp takes
  index_t pieces;
  index_t piece_winners;
};

SegmentsPlan plan(const SegmentsProblem& problem, const DeviceInfo& device, const Tuning& tuning);

struct SegmentBestsProblem {
  index_t items;
  index_t segments;
};

struct SegmentBestsPlan {
  int slice_bits;
  index_t slices;
  int slicing_teams;
  index_t per_warp;  ///< the segments that a warp or a CPU thread takes together
};

SegmentBestsPlan plan(const SegmentBestsProblem& problem, const DeviceInfo& device,
                      const Tuning& tuning);

/// One launch of teams, each of which runs one task at a time.
struct TasksProblem {
  ItemTraits traits;
  TeamLoad load;
  std::optional<TeamShape> team{};  ///< empty to let the plan choose
};

struct TasksPlan {
  bool has_large_teams;
  int teams;
  int room;                      ///< the entries of the buffer in a team's memory
  index_t longest_reread;        ///< up to here, a list whose k outgrows that is read in rounds
  index_t large_buffer_entries;  ///< in scratch, for all longer lists with such a k
};

/// The bytes of a team's memory that come before its buffer.
inline constexpr index_t task_header_bytes = 80;

TasksPlan plan(const TasksProblem& problem, const DeviceInfo& device, const Tuning& tuning);

template <class Items, class Exec>
TasksPlan plan_tasks(const Exec& exec, const TeamLoad& load, std::optional<TeamShape> team = {}) {
  return plan_for(exec, TasksProblem{traits_of<Items>, load, team});
}

struct SplittingProblem {
  ItemTraits traits;
  index_t items;  ///< of all lists
  index_t most_k;
  TeamShape team;
  int pieces_per_team;  ///< if all items were in one list
};

Splitting plan_splitting(const SplittingProblem& problem, const DeviceInfo& device,
                         const Tuning& tuning);

/// How a team of `threads` stages column-major rows.
struct StagedShape {
  int band;   ///< the rows, which fill a sector of a GPU's memory or a line of a CPU's cache
  int span;   ///< the columns
  int pitch;  ///< padded to spread over the banks of a GPU's shared memory

  constexpr StagedShape(int threads, int lanes, int key_bytes)
      : band(threads == lanes ? tuned::cpu_band_bytes / key_bytes : threads / lanes),
        span(tuned::staged_per_thread(threads == lanes) * lanes),
        pitch(span + lanes / band) {}
};

}  // namespace winnow::detail
