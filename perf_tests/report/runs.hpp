// The rows that the benchmark programs print.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace report {

/// One row: the microseconds of each contender by its name, and perhaps "scratch MiB".
using Run = std::map<std::string, double>;

/// The rows by their ids.
using Runs = std::map<std::string, Run>;

/// Adds the rows of a file, and skips its other lines. Throws if it has none, or if one is marked
/// wrong, is damaged, or is in `runs` already.
void read_runs(const std::filesystem::path& file, Runs& runs);

}  // namespace report
