// Bodies that replay a list of adds onto a grid of rank 3 with ghost cells, and what they must
// give.
#pragma once

#include "exact_support.hpp"

#include <winnow/accumulate.hpp>

#include <Kokkos_OffsetView.hpp>

namespace test {

/// The entries of a View of rank 1 to 4, row by row.
template <class View>
auto entries_of(const View& view) {
  constexpr int rank = View::traits::rank;
  using T = typename View::non_const_value_type;
  std::vector<T> entries(view.size());
  // The span of a strided subview may reach past its allocation.
  std::size_t reach = 1;
  for (int d = 0; d < rank; ++d) reach += (view.extent(d) - 1) * view.stride(d);
  const auto memory = download(
      Kokkos::View<T*, typename View::memory_space>(view.data(), entries.empty() ? 0 : reach));
  for (std::size_t at = 0; at < entries.size(); ++at) {
    std::size_t offset = 0;
    std::size_t rest = at;
    for (int d = rank - 1; d >= 0; rest /= view.extent(d--))
      offset += rest % view.extent(d) * view.stride(d);
    entries[at] = memory[offset];
  }
  return entries;
}

template <class T, class Exec, class Layout = Kokkos::LayoutRight>
using GhostGrid = Kokkos::Experimental::OffsetView<T***, Layout, typename Exec::memory_space>;

struct Box {
  Kokkos::Array<Index, 3> begins;
  Kokkos::Array<Index, 3> extents;

  Index size() const { return extents[0] * extents[1] * extents[2]; }

  template <class T, class Exec, class Layout = Kokkos::LayoutRight>
  GhostGrid<T, Exec, Layout> grid() const {
    return {Kokkos::View<T***, Layout, typename Exec::memory_space>("grid", extents[0], extents[1],
                                                                    extents[2]),
            begins};
  }
};

struct Add {
  int at[3];
  double value;
};

/// Item p makes the adds from `starts(p)` up to `starts(p + 1)`.
template <class Exec, class Value = double>
struct Replay {
  Vector<Add, Exec> adds;
  Vector<int, Exec> starts;

  template <class To>
  KOKKOS_FUNCTION void operator()(int p, To& to) const {
    for (int a = starts(p); a < starts(p + 1); ++a)
      to.add(adds(a).at[0], adds(a).at[1], adds(a).at[2], static_cast<Value>(adds(a).value));
  }
};

struct Script {
  Box box;
  std::vector<Add> adds{};
  std::vector<int> starts{0};

  int items() const { return static_cast<int>(starts.size()) - 1; }

  /// One more item, which adds to a brick of entries from the one numbered `corner` on. Some may
  /// lie outside the box.
  template <class NextValue>
  void add_item(Index corner, const Kokkos::Array<int, 3>& widths, NextValue&& next_value) {
    const Index first[] = {corner / box.extents[2] / box.extents[1],
                           corner / box.extents[2] % box.extents[1], corner % box.extents[2]};
    for (int at = 0; at < widths[0] * widths[1] * widths[2]; ++at) {
      const int steps[] = {at / widths[2] / widths[1], at / widths[2] % widths[1], at % widths[2]};
      Add add{{}, next_value()};
      for (int d = 0; d < 3; ++d) add.at[d] = static_cast<int>(box.begins[d] + first[d] + steps[d]);
      adds.push_back(add);
    }
    starts.push_back(static_cast<int>(adds.size()));
  }

  /// The row-major number of each add's entry, or the size of the box if it has none.
  std::vector<int> bins() const {
    std::vector<int> numbers;
    for (const Add& add : adds) {
      Index number = 0;
      bool exists = true;
      for (int d = 0; d < 3; ++d) {
        const Index offset = add.at[d] - box.begins[d];
        exists = exists && offset >= 0 && offset < box.extents[d];
        number = number * box.extents[d] + offset;
      }
      numbers.push_back(static_cast<int>(exists ? number : box.size()));
    }
    return numbers;
  }

  Index strays() const { return std::ranges::count(bins(), box.size()); }

  /// The exact sums of `seen(value)`, each rounded once.
  template <class T, class Seen = std::identity>
  std::vector<T> sums(const Seen& seen = {}) const {
    std::vector<double> values;
    for (const Add& add : adds) values.push_back(seen(add.value));
    auto totals = serial_exact(bins(), values, std::vector<T>(box.size() + 1));
    totals.pop_back();
    return totals;
  }

  std::vector<double> fixed_sums(double resolution) const {
    return sums<double>(
        [&](double value) { return std::nearbyint(value / resolution) * resolution; });
  }

  template <class Exec, class Value = double>
  Replay<Exec, Value> body() const {
    return {to_view<Exec>(adds), to_view<Exec>(starts)};
  }
};

}  // namespace test
