// Edges are computed here, where the flags that an application compiles with cannot change them.
#include <winnow/accumulate/axes/axes.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>

namespace winnow {
namespace {

void check_axis(const char* call, std::int64_t n, double low, double high, bool positive) {
  detail::require_in_range(call, "n", n, most_axis_bins);
  if (n == 0) detail::throw_invalid_argument(call, "n is 0, but must be at least 1");
  if (low < high && std::isfinite(high - low) && (low > 0 || !positive)) return;
  std::ostringstream problem;
  problem.precision(std::numeric_limits<double>::digits10);
  problem << "the range is from " << low << " to " << high << ", but must be finite and ascend"
          << (positive ? " from above 0" : "");
  detail::throw_invalid_argument(call, problem.str());
}

}  // namespace

UniformBins::UniformBins(std::int64_t n, double low, double high)
    : n_(n), low_(low), high_(high), width_((high - low) / static_cast<double>(n)) {
  check_axis("winnow::uniform_bins", n, low, high, false);
  if (width_ == 0)
    detail::throw_invalid_argument("winnow::uniform_bins",
                                   "the range is too narrow for " + std::to_string(n) + " bins");
}

LogBins::LogBins(std::int64_t n, double low, double high) {
  check_axis("winnow::log_bins", n, low, high, true);
  const double first = std::log10(low);
  const double step = (std::log10(high) - first) / static_cast<double>(n);
  std::vector<double> edges(n + 1, high);
  edges[0] = low;
  for (std::int64_t i = 1; i < n; ++i) {
    const double edge =
        std::pow(10.0, detail::unfused_product(static_cast<double>(i), step) + first);
    edges[i] = std::clamp(edge, edges[i - 1], high);
  }
  edges_ = std::make_shared<const std::vector<double>>(std::move(edges));
}

}  // namespace winnow
