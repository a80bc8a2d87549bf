// Compares a selection per row with stable sorts, index for index and bit for bit.
#pragma once

#include "lists_support.hpp"

#include <winnow/select.hpp>

namespace test {

template <class T, class Values, class Columns>
void check_winners(const std::vector<T>& items, Index columns, const Values& values,
                   const Columns& indices, bool largest = false) {
  Indices offsets;
  for (Index first = 0; first <= std::ssize(items); first += columns) offsets.push_back(first);
  const auto k_of = [&](Index) { return static_cast<Index>(values.extent(1)); };
  Indices expected = serial_winners(items, offsets, k_of, largest);
  CHECK(identical(to_vector(values), gather(items, expected)));
  for (Index& index : expected) index %= columns;
  CHECK(identical(to_vector<Index>(indices), expected));
}

/// Rows, columns and k that reach each strategy, on a GPU or on a CPU.
inline constexpr Index row_shapes[][3] = {
    {3, 1, 1},          {20'000, 7, 3},  {13'000, 71, 16},  {50, 20, 20},    {70, 128, 12},
    {33, 300, 128},     {21, 1025, 32},  {9, 2000, 129},    {5, 9001, 1024}, {5, 5000, 1025},
    {3, 5000, 5000},    {3, 70'001, 10}, {2, 300'001, 700}, {9, 700, 512},   {40, 40'000, 15'000},
    {4, 200'000, 1500}, {1, 9000, 2049}, {9, 33'001, 1000}};

}  // namespace test
