// Edges are computed here, where the flags that an application compiles with cannot change them.
#include <winnow/detail/histogram/uniform_edges.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>

namespace winnow {
namespace {

using detail::Bound;
using detail::Bounds;

/// Holds the distance between any two 64-bit integers, times the number of bins.
using Whole = __int128_t;

Whole whole(Bound integer) { return static_cast<Whole>(integer.nearest) + integer.rest; }

std::string to_text(Bound bound) {
  if (bound.is_integer) {
    return bound.nearest < 0 ? std::to_string(static_cast<std::int64_t>(whole(bound)))
                             : std::to_string(static_cast<std::uint64_t>(whole(bound)));
  }
  // Bounds that are too close differ only in their last digits, which others need not show.
  using Limits = std::numeric_limits<double>;
  std::stringstream text;
  text.precision(Limits::digits10);
  double read = 0;
  text << bound.nearest;
  if (text >> read && read == bound.nearest) return text.str();
  text = {};
  text.precision(Limits::max_digits10);
  text << bound.nearest;
  return text.str();
}

std::string to_text(const Bounds& bounds) {
  return "from " + to_text(bounds.low) + " to " + to_text(bounds.high);
}

void check_axis(const char* call, std::int64_t n, const Bounds& bounds, bool positive) {
  detail::require_in_range(call, "n", n, most_axis_bins);
  if (n == 0) detail::throw_invalid_argument(call, "n is 0, but must be at least 1");
  const double low = bounds.low.nearest;
  const double high = bounds.high.nearest;
  const bool ascends = low < high || (low == high && bounds.low.rest < bounds.high.rest);
  if (ascends && std::isfinite(high - low) && (low > 0 || !positive)) return;
  detail::throw_invalid_argument(call, "the range is " + to_text(bounds) +
                                           ", but must be finite and ascend" +
                                           (positive ? " from above 0" : ""));
}

[[noreturn]] void throw_too_narrow(const char* call, std::int64_t n, const Bounds& bounds,
                                   const char* type) {
  detail::throw_invalid_argument(call, "the range " + to_text(bounds) + " is too narrow for " +
                                           std::to_string(n) + " bins: two edges are equal as " +
                                           type);
}

/// Whether each edge is above the one before it. Real numbers lie closer together towards zero, so
/// it is enough to walk inwards from both ends until they lie closer than the edges.
template <std::floating_point Real>
bool all_have_width(const detail::RealEdges& edges, int bins) {
  const auto edge = [&](int at) {
    return static_cast<Real>(at == 0      ? edges.bounds.low.nearest
                             : at == bins ? edges.bounds.high.nearest
                                          : edges(at));
  };
  const auto is_resolved = [&](int at) {
    const Real magnitude = std::abs(edge(at));
    const double gap = magnitude - std::nextafter(magnitude, Real{0});
    // With at most 2^30 bins, the rounding of a product costs a bin far less than this share.
    constexpr double slack = 0x1p-20;
    return edges.width > gap * (1 + slack) ||
           (edges.width == gap && std::fmod(edges.start, gap) == 0);
  };
  for (int at = 0; at < bins; ++at) {
    if (!(edge(at) < edge(at + 1))) return false;
    if (edge(at) >= 0 || is_resolved(at)) break;
  }
  for (int at = bins; at > 0; --at) {
    if (!(edge(at - 1) < edge(at))) return false;
    if (edge(at) <= 0 || is_resolved(at)) break;
  }
  return true;
}

}  // namespace

namespace detail {

bool Bounds::are_wide_integers() const {
  return low.is_integer && high.is_integer &&
         std::max(-whole(low), whole(high)) > static_cast<Whole>(most_whole_double);
}

RealEdges real_edges(const UniformBins& axis, bool for_floats) {
  const double width = (axis.high() - axis.low()) / static_cast<double>(axis.size());
  constexpr double rounds_to_infinity = 0x1.ffffffp127;
  if (!for_floats || std::max(-axis.low(), axis.high()) >= rounds_to_infinity)
    return {axis.low(), width, bounds_of(axis), false};
  return {
      axis.low(), width, {static_cast<float>(axis.low()), static_cast<float>(axis.high())}, true};
}

void require_widths(const char* call, const UniformBins& axis, const RealEdges& edges) {
  const auto bins = static_cast<int>(axis.size());
  if (edges.as_floats ? all_have_width<float>(edges, bins) : all_have_width<double>(edges, bins))
    return;
  throw_too_narrow(call, bins, bounds_of(axis),
                   edges.as_floats ? "floats, which the items are" : "doubles");
}

WholeEdges whole_edges(const UniformBins& axis, Bound least, Bound greatest) {
  const Bounds& bounds = bounds_of(axis);
  if (!bounds.are_wide_integers()) return {};
  const Whole low = whole(bounds.low);
  const Whole range = whole(bounds.high) - low;
  const Whole bins = axis.size();
  const auto bin_of = [&](Bound item) {
    return static_cast<int>(std::clamp<Whole>((whole(item) - low) * bins / range, 0, bins - 1));
  };
  constexpr int digit_bits = WholeEdges::digit_bits;
  const Whole fraction = ((range % bins) << (2 * digit_bits)) / bins;
  return {.exist = true,
          .first_bin = bin_of(least),
          .last_bin = bin_of(greatest),
          .start = static_cast<std::uint64_t>(low),
          .width = static_cast<std::uint64_t>(range / bins),
          .first_digit = static_cast<std::uint32_t>(fraction >> digit_bits),
          .second_digit = static_cast<std::uint32_t>(fraction & low_bits(digit_bits))};
}

}  // namespace detail

UniformBins::UniformBins(std::int64_t n, Bound low, Bound high) : n_(n), bounds_{low, high} {
  constexpr const char* call = "winnow::uniform_bins";
  check_axis(call, n, bounds_, false);
  if (bounds_.are_wide_integers()) {
    // Exact edges always differ. Whether rounded ones do is for a call with such items to ask.
    width_ = static_cast<double>(whole(high) - whole(low)) / static_cast<double>(n);
    return;
  }
  const detail::RealEdges edges = detail::real_edges(*this, false);
  detail::require_widths(call, *this, edges);
  width_ = edges.width;
}

LogBins::LogBins(std::int64_t n, Bound low, Bound high) : bounds_{low, high} {
  constexpr const char* call = "winnow::log_bins";
  check_axis(call, n, bounds_, true);
  const double first = std::log10(low.nearest);
  const double step = (std::log10(high.nearest) - first) / static_cast<double>(n);
  std::vector<double> edges(n + 1, high.nearest);
  edges[0] = low.nearest;
  for (std::int64_t i = 1; i <= n; ++i) {
    if (i < n)
      edges[i] = std::pow(10.0, detail::unfused_product(static_cast<double>(i), step) + first);
    if (!(edges[i - 1] < edges[i])) throw_too_narrow(call, n, bounds_, "doubles");
  }
  edges_ = std::make_shared<const std::vector<double>>(std::move(edges));
}

}  // namespace winnow
