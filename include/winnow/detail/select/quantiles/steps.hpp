// What the host works out between the kernels of `quantiles`. None of it depends on the type of the
// items, and only `Fractions` allocates or throws.
#pragma once

#include <winnow/detail/select/quantiles/plan.hpp>

#include <vector>

namespace winnow::detail {

/// Either bound of a bracket may be a class of its own, and the NaNs are one.
inline constexpr int most_key_classes = 4 * tuned::fractions_at_once + 2;

/// Consecutive ranges that cover the keys of all numbers. The class after them has the NaNs.
struct KeyClasses {
  int count;
  std::uint64_t lasts[most_key_classes];
  bool is_kept[most_key_classes];  ///< whether its items survive the read
};

struct ClassCounts {
  index_t per_class[most_key_classes];
  index_t survivors;  ///< with those that found no room
};

/// The search for the two numbers between which each quantile lies.
RankSearch search_for_neighbours(const QuantileProblem& problem);

/// The search for the two bounds of each bracket, in the sample.
RankSearch search_for_bounds(const QuantileProblem& problem, const QuantileBrackets& brackets);

/// The classes that the bounds part. A bound with many ties is a class that is only counted.
KeyClasses classes_between(const RankSearch& bounds, const QuantileProblem& problem,
                           const QuantileBrackets& brackets);

/// Narrows a new search to the classes that hold its ranks, and says whether survivors can end it.
bool narrow_to_classes(RankSearch& search, const KeyClasses& classes, const ClassCounts& counts);

/// The fractions of one call, and their quantiles, which start as NaN.
class Fractions {
 public:
  /// Throws `std::invalid_argument` for a fraction that is not from 0 to 1.
  Fractions(const char* call, std::span<const double> given);

  /// The different fractions ascend, in groups that share a read.
  index_t groups() const;
  std::span<const double> group(index_t at) const;

  /// Takes a group's quantiles from the search for their neighbours, which has ended.
  void interpolate(index_t at, const RankSearch& search, double (*number_of)(std::uint64_t key));

  /// In the order in which the fractions were given.
  std::vector<double> take_quantiles();

 private:
  std::span<const double> given_;
  std::vector<double> different_;
  std::vector<double> of_different_;
  std::vector<double> of_given_;
};

}  // namespace winnow::detail
