#include "runs.hpp"

#include "text.hpp"

#include <stdexcept>

namespace report {
namespace {

/// Takes the last word, which must be a number, as the figure of the name that the others spell.
bool add_figure(const Strings& words, Run& run) {
  if (words.size() < 2) return false;
  std::string name = words.front();
  for (std::size_t i = 1; i + 1 < words.size(); ++i) name.append(" ").append(words[i]);
  const std::optional<double> figure = number_in(words.back());
  return figure && (*figure > 0 || name.ends_with("MiB")) && run.emplace(name, *figure).second;
}

/// Reads the fields of "find-1pct winnow 372.4 | cub sort 597.9 (1.61) | scratch MiB 0.5".
Run parse_run(const Strings& fields) {
  Run run;
  for (const std::string& field : fields) {
    Strings words = words_of(field);
    // Without its ratio, a time may have lost its last digits too.
    bool whole = true;
    if (run.empty()) {
      words.erase(words.begin());
      whole = words.size() == 2 && words.front() == "winnow";
    } else if (field.find("MiB ") == std::string::npos) {
      whole = field.ends_with(')');
      if (whole) words.pop_back();
    }
    if (!whole || !add_figure(words, run)) {
      throw std::runtime_error("cannot read \"" + field + "\" as the benchmark prints it");
    }
  }
  return run;
}

/// Adds the row in this line, if it holds one.
void read_run(const std::string& line, Runs& runs) {
  if (const std::size_t mark = line.find("WRONG:"); mark != std::string::npos) {
    throw std::runtime_error(words_of(line).front() + " is marked " + line.substr(mark));
  }
  const Strings fields = split(line, '|');
  const Strings head = words_of(fields.front());
  if (fields.front().find("winnow") == std::string::npos) return;
  // Other text, such as a build's log, may name Winnow too, but has no further fields.
  if (fields.size() == 1 && (head.size() != 3 || head[1] != "winnow" || !number_in(head[2])))
    return;
  if (!runs.emplace(head[0], parse_run(fields)).second) {
    throw std::runtime_error(head[0] + " comes a second time; keep one run of each row");
  }
}

}  // namespace

void read_runs(const std::filesystem::path& file, Runs& runs) {
  const std::size_t rows_before = runs.size();
  int line_number = 0;
  for (const std::string& line : read_lines(file)) {
    ++line_number;
    try {
      read_run(line, runs);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(file.string() + ", line " + std::to_string(line_number) + ": " +
                               error.what());
    }
  }
  if (runs.size() == rows_before) {
    throw std::runtime_error(file.string() +
                             ": no rows; expected what a benchmark program prints, as UTF-8");
  }
}

}  // namespace report
