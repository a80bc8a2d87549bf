// Chooses where a body's values wait on their way to the totals, and the sizes of its launch.
#pragma once

#include <winnow/detail/tuning/tuning.hpp>

#include <optional>

namespace winnow::detail {

/// What the plan knows of one target.
struct TargetProblem {
  index_t slots;      ///< of the totals
  int planes;         ///< of that many slots each, of which ordinary data uses only the first
  index_t columns;    ///< if the target has rank 2, and else zero
  int partial_bytes;  ///< of a private bin, or a cell of a page
  int value_bytes;    ///< of a row of Runs, for each thread
  int cell_bytes;     ///< of a table
  bool may_copy;      ///< its totals can be kept in several copies
  int targets = 1;    ///< that share the memory
  /// Unknown where Winnow does not hand out the items: in a TeamPolicy, and for an Accumulator.
  std::optional<index_t> items{};
  int cpu_threads = 0;
};

enum class CellKind {
  none,
  private_bins,  ///< a cell for every slot
  table,         ///< lines of cells under tags, for the slots that the team has lately used
  runs           ///< the adds of one item for each thread
};

/// One target's part of a GPU team's memory.
struct CellsPlan {
  CellKind kind = CellKind::none;  ///< at the start
  int bytes = 0;
  int private_cells = 0;
  int copy_bits = 0;  ///< of a private bin
  int lines = 0;      ///< of the table, which may take the place of private bins that get crowded
  int runs = 0;       ///< which take the place of either while the items are sorted
};

struct TargetPlan {
  CellsPlan cells{};
  int copies = 1;  ///< of the totals
  bool exchanges_rows = false;
  int pages = 0;              ///< of each CPU thread
  bool flags_groups = false;  ///< separate totals are folded only where they were touched
};

TargetPlan plan(const TargetProblem& problem, const DeviceInfo& device, const Tuning& tuning);

/// The top bits of a table's tag tell the scale of its line.
inline constexpr int scale_bits = 6;

/// The launch of a body over a range.
struct BodyProblem {
  index_t items;
  TeamShape team;
  index_t team_bytes;  ///< of cells, for all targets
};

struct BodyPlan {
  int teams;
  int first_steps = 1;  ///< of a GPU team's first chunk; a step is an item for each thread
  int resident_teams = 1;
  ChunkTuning chunks{};
};

BodyPlan plan(const BodyProblem& problem, const DeviceInfo& device, const Tuning& tuning);

/// The start of a GPU team's memory, through which it learns its next chunk.
inline constexpr int chunk_header_bytes = 32;

/// The start of each target's part of it, which tells where the totals are.
inline constexpr int cells_header_bytes = 64;

/// The length of a row of Runs. It is odd, so that a column spreads over the banks.
inline constexpr int run_row = tuned::scatter_team.size + 1;

}  // namespace winnow::detail
