// Data for selections per row and per segment, and their serial reference.
#pragma once

#include "support.hpp"

namespace test {

enum class Kind { random, ascending, descending, two_values, mostly_inf, zeros_and_nans };
inline constexpr Kind kinds[] = {Kind::random,     Kind::ascending,  Kind::descending,
                                 Kind::two_values, Kind::mostly_inf, Kind::zeros_and_nans};

inline std::vector<float> items_of(Kind kind, Index n) {
  auto items = random_items<float>(n, -1'000'000, 1'000'000);
  const float ambiguous[] = {0.0F, -0.0F, nan, -nan, -nan, nan, nan, inf};
  for (Index i = 0; i < n; ++i) {
    const auto draw = static_cast<unsigned>(items[i] + 1'000'000);
    if (kind == Kind::ascending) items[i] = static_cast<float>(i);
    if (kind == Kind::descending) items[i] = static_cast<float>(n - i);
    if (kind == Kind::two_values) items[i] = draw % 2 == 0 ? -inf : inf;
    if (kind == Kind::mostly_inf && draw % 1000 != 0) items[i] = inf;
    if (kind == Kind::zeros_and_nans) items[i] = ambiguous[draw % 8];
  }
  return items;
}

/// Short lists in which a tie, a NaN, a signed zero or the worst number decides.
template <class T = float>
std::vector<std::vector<T>> close_calls() {
  return {{1, 2, 1, 2, 3, 3},        {1, inf, inf, inf}, {1, -inf, -inf, -inf},
          {inf, inf, inf},           {-inf, -inf, -inf}, {-nan, 2, nan, 1},
          {nan, -inf, -nan, inf},    {-nan, nan, nan},   {0.0F, -0.0F, 0.0F, -0.0F},
          {-0.0F, 0.0F, -0.0F, 0.0F}};
}

/// The winners of each segment by a stable sort, as indices of all items.
template <class T, class KOf>
Indices serial_winners(const std::vector<T>& items, const Indices& offsets, const KOf& k_of,
                       bool largest = false) {
  Indices winners;
  for (Index s = 0; s + 1 < std::ssize(offsets); ++s) {
    const std::vector<T> segment(items.begin() + offsets[s], items.begin() + offsets[s + 1]);
    for (const Index i : serial_best(segment, k_of(s), largest)) winners.push_back(offsets[s] + i);
  }
  return winners;
}

}  // namespace test
