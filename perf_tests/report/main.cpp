// Writes what the benchmark programs printed into the tables of the manual, and draws their chart.
#include "chart.hpp"
#include "figures.hpp"

#include <iostream>
#include <stdexcept>

namespace {

void write_report(const std::filesystem::path& checkout, const report::Strings& outputs) {
  report::Runs runs;
  for (const std::string& output : outputs) report::read_runs(output, runs);

  report::Page performance(checkout / "docs/performance.md");
  report::Page readme(checkout / "README.md");
  report::Strings notes;
  const int updated = report::update_figures(performance, runs, notes);
  report::update_figures(readme, runs, notes);
  for (const std::string& note : notes) std::cerr << "winnow_report: " << note << '\n';
  if (updated == 0) {
    throw std::runtime_error(performance.file.string() + ": the output fills none of its rows");
  }

  // Nothing is written until all input has been accepted.
  performance.save();
  readme.save();
  report::write_lines(checkout / "docs/speed_up.svg", report::draw_chart(performance));
  std::cout << "Wrote " << updated << " of the " << performance.rows.size() << " rows of "
            << performance.file.string() << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) {
    std::cerr << "Usage: winnow_report CHECKOUT OUTPUT...\n"
                 "Each OUTPUT is a file with the text that a benchmark program printed.\n";
    return 2;
  }
  try {
    write_report(argv[1], report::Strings(argv + 2, argv + argc));
  } catch (const std::exception& error) {
    std::cerr << "winnow_report: " << error.what() << '\n';
    return 1;
  }
}
