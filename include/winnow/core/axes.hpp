// The axes of a histogram. Bin i holds the items from edge i up to edge i + 1, and the last bin its
// upper edge too.
#pragma once

#include <winnow/detail/base/errors.hpp>
#include <winnow/detail/source/bound.hpp>
#include <winnow/detail/source/source.hpp>

#include <memory>
#include <vector>

namespace winnow {

/// The most bins of an axis.
inline constexpr std::int64_t most_axis_bins = std::int64_t{1} << 30;

class UniformBins {
 public:
  UniformBins(std::int64_t n, detail::Bound low, detail::Bound high);

  std::int64_t size() const { return n_; }
  double low() const { return bounds_.low.nearest; }
  double high() const { return bounds_.high.nearest; }
  double width() const { return width_; }

 private:
  friend const detail::Bounds& bounds_of(const UniformBins& axis) { return axis.bounds_; }

  std::int64_t n_;
  detail::Bounds bounds_;
  double width_ = 0;
};

class LogBins {
 public:
  LogBins(std::int64_t n, detail::Bound low, detail::Bound high);

  std::int64_t size() const { return std::ssize(*edges_) - 1; }
  const std::vector<double>& edges() const { return *edges_; }

 private:
  friend const detail::Bounds& bounds_of(const LogBins& axis) { return axis.bounds_; }

  detail::Bounds bounds_;
  std::shared_ptr<const std::vector<double>> edges_;
};

template <Source Edges>
class BinEdges {
  static_assert(detail::rank_of<Edges> == 1 && Number<item_t<Edges>>,
                "winnow::bin_edges: the edges must be numbers, in a source of rank 1");

 public:
  using impl_edges_type = Edges;

  explicit BinEdges(const Edges& edges) : edges_(edges) {
    if (size() < 1)
      detail::throw_invalid_argument("winnow::bin_edges",
                                     detail::describe(edges) + " holds fewer than 2 edges");
    detail::require_in_range("winnow::bin_edges", "the number of bins", size(), most_axis_bins);
  }

  std::int64_t size() const { return detail::size_of(edges_) - 1; }
  const Edges& edges() const { return edges_; }

 private:
  Edges edges_;
};

template <class T>
concept Axis = std::same_as<T, UniformBins> || std::same_as<T, LogBins> || detail::is_bin_edges<T>;

/// n bins of equal width, with the edges of `numpy.histogram(items, n, (low, high))`. Integer
/// bounds beyond 2^53 give integer items the exact edges, `low + i * (high - low) / n`.
/// Throws `std::invalid_argument` unless n is from 1 to 2^30, `high - low` is finite and positive,
/// and no two edges are equal.
inline UniformBins uniform_bins(std::int64_t n, detail::Bound low, detail::Bound high) {
  return {n, low, high};
}

/// n bins of equal ratio, with the edges of `numpy.geomspace(low, high, n + 1)`.
/// Throws as `uniform_bins`, and unless `low` is positive.
inline LogBins log_bins(std::int64_t n, detail::Bound low, detail::Bound high) {
  return {n, low, high};
}

/// Bins between the given edges, which must not descend. Each call reads them anew.
/// Throws `std::invalid_argument` for fewer than 2 edges.
template <Source Edges>
BinEdges<Edges> bin_edges(const Edges& edges) {
  return BinEdges<Edges>(edges);
}

}  // namespace winnow
