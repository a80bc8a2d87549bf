// Turns the benchmark's output into a chart of each row's speed-up over its fastest peer.
// Usage: winnow_chart < output.txt > chart.svg
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <regex>
#include <string>
#include <utility>
#include <vector>

namespace {

struct Row {
  std::string id;
  double speed_up;
  double at_floor;  ///< the speed-up of a kernel that only moves the bytes, or zero
};

/// The rows that have a peer, without those named other- and sweep-.
std::vector<Row> read_rows(std::istream& in) {
  const std::regex head(R"(^((?!other-|sweep-)\S+) +winnow +([\d.]+))");
  const std::regex contender(R"(\| ([^|]+) ([\d.]+) \()");
  std::vector<Row> rows;
  for (std::string line; std::getline(in, line);) {
    std::smatch row;
    if (!std::regex_search(line, row, head)) continue;
    double peer = INFINITY;
    double floor = INFINITY;
    for (std::sregex_iterator at(line.begin(), line.end(), contender), end; at != end; ++at) {
      const std::string name = (*at)[1];
      if (name.starts_with("winnow")) continue;
      double& time = name == "floor" || name == "bare kernel" ? floor : peer;
      time = std::min(time, std::stod((*at)[2]));
    }
    if (std::isfinite(peer)) rows.push_back({row[1], peer / std::stod(row[2]), peer / floor});
  }
  return rows;
}

constexpr int row_height = 14;
constexpr int top = 46;
constexpr int left = 170;
constexpr int per_doubling = 75;
constexpr int least_power = -2;
constexpr int most_power = 5;

double x_of(double ratio) {
  return left + per_doubling *
                    (std::clamp<double>(std::log2(ratio), least_power, most_power) - least_power);
}

void draw_axis(int height) {
  for (int power = least_power; power <= most_power; ++power) {
    const double ratio = std::exp2(power);
    std::printf("<path d='M%g %dV%d' stroke='%s'/>", x_of(ratio), top - 4, height,
                power == 0 ? "#333" : "#ddd");
    std::printf("<text x='%g' y='%d' text-anchor='middle'>%gx</text>\n", x_of(ratio), top - 8,
                ratio);
  }
}

void draw_row(const Row& row, int y) {
  std::printf("<text x='%d' y='%d' text-anchor='end'>%s</text>", left - 8, y + 4, row.id.c_str());
  std::printf("<path d='M%g %dH%.1f' stroke-width='9' stroke='%s'/>", x_of(1), y,
              x_of(row.speed_up), row.speed_up < 1 ? "#d55e00" : "#0072b2");
  if (row.at_floor > 0) std::printf("<circle cx='%.1f' cy='%d' r='2.5'/>", x_of(row.at_floor), y);
  std::printf("\n");
}

}  // namespace

int main() {
  const std::vector<Row> rows = read_rows(std::cin);
  if (rows.empty()) {
    std::cerr << "winnow_chart: the standard input holds no row of the benchmark with a peer\n";
    return 1;
  }
  const int height = top + row_height * static_cast<int>(rows.size());
  std::printf(
      "<svg xmlns='http://www.w3.org/2000/svg' width='%g' height='%d' font-family='sans-serif' "
      "font-size='11'>\n"
      "<rect width='100%%' height='100%%' fill='white'/>\n"
      "<text x='%d' y='16' font-size='13'>Speed-up over the fastest peer, up to 32x. A dot marks "
      "the floor.</text>\n",
      x_of(INFINITY) + 20, height + 6, left);
  draw_axis(height);
  int y = top + row_height / 2;
  for (const Row& row : rows) draw_row(row, std::exchange(y, y + row_height));
  std::printf("</svg>\n");
}
