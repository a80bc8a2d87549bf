#include "chart.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace report {
namespace {

struct Bar {
  std::string id;
  double speed_up;
  std::optional<double> at_floor;  ///< the speed-up of a kernel that only moves the bytes
};

std::vector<Bar> bars_of(const Page& page) {
  std::vector<Bar> bars;
  for (const TableRow& row : page.rows) {
    const std::string id = row.id();
    if (id.starts_with("other-") || id.starts_with("sweep-")) continue;
    if (std::count(row.headings.begin(), row.headings.end(), "Floor") == 0) continue;
    const std::optional<double> speed_up = row.figure("Speed-up");
    const std::optional<double> winnow = row.figure("Winnow");
    if (!speed_up || !winnow) continue;
    Bar& bar = bars.emplace_back(Bar{id, *speed_up, std::nullopt});
    if (const auto floor = row.figure("Floor")) bar.at_floor = *speed_up * *winnow / *floor;
  }
  return bars;
}

constexpr int row_height = 14;
constexpr int top = 46;
constexpr int left = 170;
constexpr int per_doubling = 75;
constexpr int least_power = -2;
constexpr int most_power = 5;
constexpr int width = left + per_doubling * (most_power - least_power) + 20;

std::string x_of(double ratio) {
  const double power = std::clamp<double>(std::log2(ratio), least_power, most_power);
  return with_decimals(left + per_doubling * (power - least_power), 1);
}

void draw_axis(std::ostream& svg, int height) {
  for (int power = least_power; power <= most_power; ++power) {
    const double ratio = std::exp2(power);
    svg << "<path d='M" << x_of(ratio) << ' ' << top - 4 << 'V' << height << "' stroke='"
        << (power == 0 ? "#333" : "#ddd") << "'/><text x='" << x_of(ratio) << "' y='" << top - 8
        << "' text-anchor='middle'>" << ratio << "x</text>\n";
  }
}

void draw_bar(std::ostream& svg, const Bar& bar, int y) {
  svg << "<text x='" << left - 8 << "' y='" << y + 4 << "' text-anchor='end'>" << bar.id
      << "</text><path d='M" << x_of(1) << ' ' << y << 'H' << x_of(bar.speed_up)
      << "' stroke-width='9' stroke='" << (bar.speed_up < 1 ? "#d55e00" : "#0072b2") << "'/>";
  if (bar.at_floor) svg << "<circle cx='" << x_of(*bar.at_floor) << "' cy='" << y << "' r='2.5'/>";
  svg << '\n';
}

}  // namespace

Strings draw_chart(const Page& page) {
  const std::vector<Bar> bars = bars_of(page);
  const int height = top + row_height * static_cast<int>(bars.size());
  std::ostringstream svg;
  svg << "<svg xmlns='http://www.w3.org/2000/svg' width='" << width << "' height='" << height + 6
      << "' font-family='sans-serif' font-size='11'>\n"
      << "<rect width='100%' height='100%' fill='white'/>\n"
      << "<text x='" << left << "' y='16' font-size='13'>Speed-up over the fastest peer, up to "
      << (1 << most_power) << "x. A dot marks the floor.</text>\n";
  draw_axis(svg, height);
  int y = top + row_height / 2;
  for (const Bar& bar : bars) {
    draw_bar(svg, bar, y);
    y += row_height;
  }
  svg << "</svg>";
  return split(svg.str(), '\n');
}

}  // namespace report
