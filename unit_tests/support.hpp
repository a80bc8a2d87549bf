// Moves test data between std::vector and Views, and draws it from seeded generators.
#pragma once

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <random>
#include <tuple>
#include <vector>

namespace test {

using Index = std::int64_t;
using Indices = std::vector<Index>;
using Device = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;
using Spaces =
    std::conditional_t<std::is_same_v<Device, Host>, std::tuple<Host>, std::tuple<Device, Host>>;

/// A test case whose `TestType` is each execution space in turn.
#define SPACE_TEST(name) TEMPLATE_LIST_TEST_CASE(name, "", test::Spaces)

template <class T, class Exec>
using Vector = Kokkos::View<T*, typename Exec::memory_space>;
template <class T, class Exec>
using Scalar = Kokkos::View<T, typename Exec::memory_space>;
template <class Exec>
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;

inline constexpr float inf = std::numeric_limits<float>::infinity();
inline constexpr float nan = std::numeric_limits<float>::quiet_NaN();

template <class Exec, class T>
Vector<T, Exec> to_view(const std::vector<T>& items, const std::string& label = "items") {
  Vector<T, Exec> view(label, items.size());
  const auto mirror = Kokkos::create_mirror_view(view);
  std::copy(items.begin(), items.end(), mirror.data());
  Kokkos::deep_copy(view, mirror);
  return view;
}

/// A subview that starts after `skipped` ones, and so at any alignment.
template <class Exec, class T>
Vector<T, Exec> to_subview(std::vector<T> items, Index skipped) {
  items.insert(items.begin(), skipped, T{1});
  return Kokkos::subview(to_view<Exec>(items), std::pair<Index, Index>(skipped, items.size()));
}

template <class T, class Exec, class Layout = Kokkos::LayoutRight>
using Matrix = Kokkos::View<T**, Layout, typename Exec::memory_space>;

template <class Exec, class Layout, class T>
Matrix<T, Exec, Layout> to_matrix(const std::vector<T>& items, Index rows, Index columns) {
  Matrix<T, Exec, Layout> matrix("matrix", rows, columns);
  const auto mirror = Kokkos::create_mirror_view(matrix);
  for (Index i = 0; i < rows * columns; ++i) mirror(i / columns, i % columns) = items[i];
  Kokkos::deep_copy(matrix, mirror);
  return matrix;
}

/// The entries of a contiguous View of rank 1, or of rank 2 row by row.
template <class As = void, class View>
auto to_vector(const View& view) {
  using T = std::conditional_t<std::is_void_v<As>, typename View::non_const_value_type, As>;
  const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  std::vector<T> items;
  for (std::size_t i = 0; i < mirror.extent(0); ++i) {
    for (std::size_t j = 0; j < mirror.extent(1); ++j) items.push_back(mirror.access(i, j));
  }
  return items;
}

template <class Exec, class T>
Scalar<T, Exec> scalar(T value) {
  Scalar<T, Exec> view("scalar");
  Kokkos::deep_copy(view, value);
  return view;
}

template <class View>
auto value_of(const View& view) {
  typename View::non_const_value_type value{};
  Kokkos::deep_copy(value, view);
  return value;
}

/// An emitter for `for_each_hit`.
struct StoreIndex {
  Index* out;
  KOKKOS_FUNCTION void operator()(Index slot, Index i) const { out[slot] = i; }
};

/// Compares bit for bit. Unlike `==` under CHECK, it does not print a million items on failure.
template <class T>
bool identical(const std::vector<T>& left, const std::vector<T>& right) {
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [](T a, T b) { return std::memcmp(&a, &b, sizeof(T)) == 0; });  // NOLINT
}

/// n whole numbers from `low` to `high`.
template <class T>
std::vector<T> random_items(Index n, Index low, Index high, unsigned seed = 1) {
  std::mt19937_64 generator(seed + n);
  std::uniform_int_distribution<Index> draw(low, high);
  std::vector<T> items(n);
  for (Index i = 0; i < n; ++i) items[i] = static_cast<T>(draw(generator));
  return items;
}

template <class T, class Predicate>
Indices serial_find(const std::vector<T>& items, const Predicate& is_hit) {
  Indices hits;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (is_hit(items[i])) hits.push_back(static_cast<Index>(i));
  }
  return hits;
}

template <class T>
std::vector<T> gather(const std::vector<T>& items, const Indices& indices) {
  std::vector<T> gathered;
  for (const Index i : indices) gathered.push_back(items[i]);
  return gathered;
}

/// The indices of the first k items of a stable sort, with NaN last.
template <class T>
Indices serial_best(const std::vector<T>& items, Index k, bool largest = false) {
  Indices order = serial_find(items, [](T) { return true; });
  std::stable_sort(order.begin(), order.end(), [&](Index i, Index j) {
    const T left = items[i];
    const T right = items[j];
    if (left != left || right != right) return left == left;  // NOLINT(misc-redundant-expression)
    return largest ? left > right : left < right;
  });
  order.resize(std::min<std::size_t>(k, order.size()));
  return order;
}

/// Sizes around a word, a span and a tile, and one of many tiles.
inline const Indices sizes{0, 1, 31, 32, 33, 1023, 1025, 8192, 16385, 70001, 2'500'003};

}  // namespace test
