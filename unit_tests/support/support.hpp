// Moves test data between std::vector and Views, and draws it from seeded generators.
#pragma once

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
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

// Under `-ffast-math`, Clang warns of `infinity()` even in files that never use this.
inline constexpr float inf = HUGE_VALF;
inline constexpr float nan = std::numeric_limits<float>::quiet_NaN();

/// Copies between the host's memory and the device's, after all kernels have ended. Compiled once,
/// since a `deep_copy` brings dozens of kernels with it for each type of View.
void copy_bytes(void* to, bool to_host, const void* from, bool from_host, std::size_t bytes);

template <class View>
inline constexpr bool is_on_host = std::is_same_v<typename View::memory_space, Kokkos::HostSpace>;

/// Calls `use(i, j, offset)` for the entries of a View of rank 0 to 2, row by row.
template <class View, class Use>
void for_each_entry(const View& view, const Use& use) {
  constexpr int rank = View::traits::rank;
  Index extents[] = {1, 1};
  Index strides[] = {0, 0};
  if constexpr (rank > 0) {
    for (int d = 0; d < rank; ++d) {
      extents[d] = static_cast<Index>(view.extent(d));
      strides[d] = static_cast<Index>(view.stride(d));
    }
  }
  for (Index i = 0; i < extents[0]; ++i) {
    for (Index j = 0; j < extents[1]; ++j) use(i, j, i * strides[0] + j * strides[1]);
  }
}

/// Unlike `span()`, this ends at the last entry, so a subview's stays within its allocation.
template <class View>
std::size_t reach_of(const View& view) {
  if (view.size() == 0) return 0;
  std::size_t reach = 1;
  if constexpr (View::traits::rank > 0) {
    for (int d = 0; d < static_cast<int>(View::traits::rank); ++d)
      reach += (view.extent(d) - 1) * view.stride(d);
  }
  return reach;
}

/// All memory from a View's first entry to its last.
template <class View>
auto download(const View& view) {
  using T = typename View::non_const_value_type;
  const std::size_t count = reach_of(view);
  auto memory = std::make_unique<T[]>(count);  // a vector of bool has no data()
  copy_bytes(memory.get(), true, view.data(), is_on_host<View>, count * sizeof(T));
  return memory;
}

/// Sets entry (i, j) of a View of rank 0 to 2 to `item_at(i, j)`, and any gaps to zero.
template <class View, class ItemAt>
void upload(const View& view, const ItemAt& item_at) {
  using T = typename View::non_const_value_type;
  if (view.size() == 0) return;
  const auto memory = std::make_unique<T[]>(view.span());
  for_each_entry(view, [&](Index i, Index j, Index offset) { memory[offset] = item_at(i, j); });
  copy_bytes(view.data(), is_on_host<View>, memory.get(), true, view.span() * sizeof(T));
}

template <class View>
void fill(const View& view, typename View::non_const_value_type value) {
  upload(view, [&](Index /*i*/, Index /*j*/) { return value; });
}

template <class Exec, class T>
Vector<T, Exec> to_view(const std::vector<T>& items, const std::string& label = "items") {
  Vector<T, Exec> view(label, items.size());
  upload(view, [&](Index i, Index /*j*/) -> T { return items[i]; });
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
  upload(matrix, [&](Index i, Index j) -> T { return items[i * columns + j]; });
  return matrix;
}

/// The entries of a View of rank 1, or of rank 2 row by row.
template <class As = void, class View>
auto to_vector(const View& view) {
  using T = std::conditional_t<std::is_void_v<As>, typename View::non_const_value_type, As>;
  const auto memory = download(view);
  std::vector<T> items(view.size());
  auto next = items.begin();
  for_each_entry(view, [&](Index /*i*/, Index /*j*/, Index offset) {
    *next++ = static_cast<T>(memory[offset]);  // NOLINT(bugprone-signed-char-misuse)
  });
  return items;
}

template <class Exec, class T>
Scalar<T, Exec> scalar(T value) {
  Scalar<T, Exec> view("scalar");
  fill(view, value);
  return view;
}

template <class View>
auto value_of(const View& view) {
  return download(view)[0];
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

/// The indices of the items in the order of a stable sort. Under Clang 19, `std::stable_sort` of
/// GCC 12's library gives a warning.
template <class T, class Less>
Indices stable_order(const std::vector<T>& items, const Less& less) {
  Indices order = serial_find(items, [](const T&) { return true; });
  std::sort(order.begin(), order.end(), [&](Index i, Index j) {
    return i < j ? !less(items[j], items[i]) : less(items[i], items[j]);
  });
  return order;
}

/// The indices of the first k items of a stable sort, with NaN last.
template <class T>
Indices serial_best(const std::vector<T>& items, Index k, bool largest = false) {
  Indices order = stable_order(items, [&](T left, T right) {
    if (left != left || right != right) return left == left;  // NOLINT(misc-redundant-expression)
    return largest ? left > right : left < right;
  });
  order.resize(std::min<std::size_t>(k, order.size()));
  return order;
}

/// The item that is at each of n places once those after the new end have filled the holes.
inline Indices serial_backfill(Index n, const Indices& hits) {
  Indices order(n);
  for (Index i = 0; i < n; ++i) order[i] = i;
  auto hole = hits.begin();
  for (Index i = n - std::ssize(hits); i < n; ++i) {
    if (!std::binary_search(hits.begin(), hits.end(), i)) order[*hole++] = i;
  }
  return order;
}

/// Sizes around a word, a span and a tile, and one of many tiles.
inline const Indices sizes{0, 1, 31, 32, 33, 1023, 1025, 8192, 16385, 70001, 2'500'003};

}  // namespace test
