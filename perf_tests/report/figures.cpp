#include "figures.hpp"

#include <algorithm>
#include <functional>
#include <stdexcept>

namespace report {
namespace {

using Figure = std::optional<double>;

/// The runs behind a table's row: one under "Row", and under "Call" one for each power of ten.
/// Most columns show the last.
using Series = std::vector<Run>;
constexpr int least_exponent = 3;
constexpr int greatest_exponent = 9;

/// Picks contenders by their names.
using Among = std::function<bool(const std::string&)>;

Among named(const std::string& wanted) {
  return [wanted](const std::string& name) { return name == wanted; };
}

bool is_floor(const std::string& name) { return name == "floor" || name == "bare kernel"; }

bool is_peer(const std::string& name) {
  return !name.starts_with("winnow") && !is_floor(name) && name != "allocation alone" &&
         name != "scratch MiB";
}

bool is_cub(const std::string& name) { return name.starts_with("cub"); }

bool is_kokkos(const std::string& name) { return is_peer(name) && !is_cub(name); }

struct Fastest {
  std::string name;
  Figure time;
};

Fastest fastest(const Run& run, const Among& among) {
  Fastest best;
  for (const auto& [name, time] : run) {
    if (among(name) && (!best.time || time < *best.time)) best = {name, time};
  }
  return best;
}

std::string cell_of(Figure figure, int decimals) {
  return figure ? with_decimals(*figure, decimals) : "";
}

/// A time keeps a decimal until it has three digits without.
std::string time_cell(Figure time) { return cell_of(time, time && *time < 99.95 ? 1 : 0); }

Figure ratio(Figure above, Figure below) {
  return above && below ? Figure(*above / *below) : std::nullopt;
}

using Column = std::function<std::string(const Series&)>;

Column microseconds(const Among& among) {
  return [among](const Series& runs) { return time_cell(fastest(runs.back(), among).time); };
}

Column milliseconds(const Among& among) {
  return [among](const Series& runs) {
    return time_cell(ratio(fastest(runs.back(), among).time, 1000));
  };
}

Column microseconds_at(int exponent) {
  return [exponent](const Series& runs) {
    return time_cell(runs.at(exponent - least_exponent).at("winnow"));
  };
}

std::string peer_name(const Series& runs) { return fastest(runs.back(), is_peer).name; }

std::string speed_up(const Series& runs) {
  return cell_of(ratio(fastest(runs.back(), is_peer).time, runs.back().at("winnow")), 2);
}

std::string over_floor(const Series& runs) {
  return cell_of(ratio(runs.back().at("winnow"), fastest(runs.back(), is_floor).time), 1);
}

std::string growth(const Series& runs) {
  double most = 0;
  for (std::size_t size = 1; size < runs.size(); ++size) {
    most = std::max(most, runs[size].at("winnow") / runs[size - 1].at("winnow"));
  }
  return cell_of(most, 1);
}

std::string least_speed_up(const Series& runs) {
  Figure least;
  for (const Run& run : runs) {
    const Figure own = ratio(fastest(run, is_peer).time, run.at("winnow"));
    if (own && (!least || *own < *least)) least = own;
  }
  return cell_of(least, 2);
}

std::string costly_over_stored(const Series& runs) {
  Figure most;
  for (const Run& run : runs) {
    most = std::max(most, ratio(fastest(run, named("winnow costly")).time,
                                fastest(run, named("winnow stored by hand")).time));
  }
  return cell_of(most, 2);
}

std::string scratch(const Series& runs) {
  const auto held = runs.back().find("scratch MiB");
  return held == runs.back().end() ? "" : cell_of(held->second, 0);
}

using Columns = std::map<std::string, Column>;

const Columns& columns_under(const std::string& first_heading) {
  static const Columns of_rows{{"Winnow", microseconds(named("winnow"))},
                               {"Floor", microseconds(is_floor)},
                               {"CUB", microseconds(is_cub)},
                               {"Best Kokkos", microseconds(is_kokkos)},
                               {"Peer", peer_name},
                               {"Its time", microseconds(is_peer)},
                               {"Speed-up", speed_up},
                               {"Computed", microseconds(named("winnow computed"))},
                               {"Returning", microseconds(named("winnow returning"))},
                               {"From `LayoutLeft`", microseconds(named("winnow left"))},
                               {"`scatter_add`", microseconds(named("winnow scatter_add"))},
                               {"`Accumulator`", microseconds(named("winnow Accumulator"))},
                               {"By digits", microseconds(named("winnow by digits"))},
                               {"Uniform data", microseconds(named("uniform"))},
                               {"Uniform bins", microseconds(named("winnow histogram"))},
                               {"Explicit edges", microseconds(named("winnow edges"))},
                               {"Winnow, ms", milliseconds(named("winnow"))},
                               {"Floor, ms", milliseconds(is_floor)},
                               {"Its time, ms", milliseconds(is_peer)}};
  static const Columns of_calls{{"10^3", microseconds_at(3)},
                                {"10^6", microseconds_at(6)},
                                {"10^9", microseconds_at(9)},
                                {"Over the floor", over_floor},
                                {"Speed-up", speed_up},
                                {"Growth", growth},
                                {"Least speed-up", least_speed_up},
                                {"Costly", costly_over_stored},
                                {"Scratch, MiB", scratch}};
  return first_heading == "Call" ? of_calls : of_rows;
}

Strings ids_behind(const TableRow& row) {
  if (row.headings.front() != "Call") return {row.id()};
  Strings ids;
  for (int exponent = least_exponent; exponent <= greatest_exponent; ++exponent) {
    ids.push_back(row.id() + "-1e" + std::to_string(exponent));
  }
  return ids;
}

/// Empty unless `runs` has all that the row needs.
Series series_behind(const TableRow& row, const Runs& runs, Strings& notes) {
  Series series;
  std::string missing;
  for (const std::string& id : ids_behind(row)) {
    if (runs.contains(id)) {
      series.push_back(runs.at(id));
    } else {
      missing = id;
    }
  }
  if (missing.empty()) return series;
  if (!series.empty()) notes.push_back(row.id() + " stays as it was, for lack of " + missing);
  return {};
}

}  // namespace

int update_figures(Page& page, const Runs& runs, Strings& notes) {
  int updated = 0;
  for (TableRow& row : page.rows) {
    const Columns& columns = columns_under(row.headings.front());
    const Series series = series_behind(row, runs, notes);
    for (std::size_t place = 1; place < row.cells.size(); ++place) {
      const std::string& heading = row.headings[place];
      if (heading == "Work") continue;
      // Skipping it would leave old figures beside new ones.
      if (!columns.contains(heading)) {
        throw std::runtime_error(page.file.string() + ": unknown heading \"" + heading + "\"");
      }
      if (series.empty()) continue;
      const std::string cell = columns.at(heading)(series);
      if (cell.empty() && !row.cells[place].empty()) {
        notes.push_back(row.id() + " no longer has a figure under \"" + heading + "\"");
      }
      row.cells[place] = cell;
    }
    if (!series.empty()) ++updated;
  }
  return updated;
}

}  // namespace report
