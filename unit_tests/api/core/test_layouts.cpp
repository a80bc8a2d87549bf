// Every kind of source is numbered in row-major order, in each family.
#include "support.hpp"

#include <winnow/winnow.hpp>

#include <numeric>

namespace test {

/// The item with this row-major number.
KOKKOS_INLINE_FUNCTION int item_at(Index number) { return static_cast<int>(number * 7919 % 101); }

std::vector<int> items_of(Index n) {
  std::vector<int> items(n);
  for (Index i = 0; i < n; ++i) items[i] = item_at(i);
  return items;
}

/// Fills a View of rank up to 4 through its own subscripts.
template <class Exec, class View>
View filled(const View& view) {
  Kokkos::parallel_for(
      Range<Exec>(0, static_cast<Index>(view.size())), KOKKOS_LAMBDA(Index i) {
        const Index per_2 = view.extent(3);
        const Index per_1 = per_2 * view.extent(2);
        const Index per_0 = per_1 * view.extent(1);
        view.access(i / per_0, i % per_0 / per_1, i % per_1 / per_2, i % per_2) = item_at(i);
      });
  return view;
}

template <class Exec, class Source>
void check_coordinates(const Source& source, const Indices& extents, const Indices& origin = {}) {
  const auto hits = serial_find(items_of(source.size()), [](int item) { return item < 30; });
  Indices expected(hits.size() * extents.size());
  for (std::size_t hit = 0; hit < hits.size(); ++hit) {
    Index rest = hits[hit];
    for (std::size_t d = extents.size(); d-- > 0; rest /= extents[d]) {
      expected[hit * extents.size() + d] = rest % extents[d] + (origin.empty() ? 0 : origin[d]);
    }
  }
  CAPTURE(extents);
  CHECK(identical(to_vector(winnow::find_coordinates(Exec(), source, winnow::less_than(30))),
                  expected));
  CHECK(winnow::count_if(Exec(), source, winnow::less_than(30)) == static_cast<Index>(hits.size()));
}

template <class Data, class Layout, class Exec>
using ViewOf = Kokkos::View<Data, Layout, typename Exec::memory_space>;
using Left = Kokkos::LayoutLeft;
using Right = Kokkos::LayoutRight;

SPACE_TEST("matrices of both layouts") {
  for (const Indices& extents : std::vector<Indices>{
           {0, 5}, {1, 100}, {100, 1}, {3, 5000}, {5000, 3}, {333, 777}, {4200, 70}}) {
    check_coordinates<TestType>(
        filled<TestType>(ViewOf<int**, Left, TestType>("left", extents[0], extents[1])), extents);
    check_coordinates<TestType>(
        filled<TestType>(ViewOf<int**, Right, TestType>("right", extents[0], extents[1])), extents);
  }
}

SPACE_TEST("higher ranks, and subviews with gaps") {
  using Exec = TestType;
  check_coordinates<Exec>(filled<Exec>(ViewOf<int****, Left, Exec>("left", 9, 5, 7, 11)),
                          {9, 5, 7, 11});
  const ViewOf<int***, Right, Exec> cube("cube", 40, 50, 60);
  const auto inner = std::pair(3, 38);
  check_coordinates<Exec>(filled<Exec>(Kokkos::subview(cube, inner, Kokkos::ALL, inner)),
                          {35, 50, 35});
  check_coordinates<Exec>(filled<Exec>(Kokkos::subview(cube, 7, Kokkos::ALL, 9)), {50});
  const ViewOf<int**, Right, Exec> matrix("matrix", 90, 2100);
  check_coordinates<Exec>(filled<Exec>(Kokkos::subview(matrix, inner, std::pair(1, 2000))),
                          {35, 1999});
  CHECK(winnow::count_if(Exec(), scalar<Exec>(4)) == 1);
  CHECK(winnow::count_if(Exec(), ViewOf<int[3][4], Left, Exec>()) == 0);
}

struct ItemOfBox {
  Index first_row;
  Index first_column;
  Index columns;

  KOKKOS_FUNCTION int operator()(Index i) const { return item_at(i - first_row); }
  KOKKOS_FUNCTION int operator()(Index i, Index j) const {
    return item_at((i - first_row) * columns + j - first_column);
  }
};

SPACE_TEST("computed sources, whose ranges need not start at 0") {
  using Exec = TestType;
  using ByColumns = Kokkos::Rank<2, Kokkos::Iterate::Left, Kokkos::Iterate::Left>;
  check_coordinates<Exec>(winnow::computed(70, 900, ItemOfBox{0, 0, 900}), {70, 900});
  check_coordinates<Exec>(winnow::computed(Range<Exec>(40, 9040), ItemOfBox{40, 0, 0}), {9000},
                          {40});
  const Kokkos::MDRangePolicy<Exec, ByColumns> box({5, 2}, {305, 102});
  check_coordinates<Exec>(winnow::computed(box, ItemOfBox{5, 2, 100}), {300, 100}, {5, 2});
}

SPACE_TEST("a transpose is copied in its own row-major order") {
  const auto stored = to_view<TestType, int>({1, 2, 3, 4});
  const ViewOf<const int**, Left, TestType> transpose(stored.data(), 2, 2);
  CHECK(to_vector(winnow::copy_if(TestType(), transpose)) == std::vector{1, 3, 2, 4});
}

SPACE_TEST("a column-major matrix in every call") {
  const TestType exec;
  const auto matrix = filled<TestType>(ViewOf<int**, Left, TestType>("matrix", 301, 203));
  const auto items = items_of(301 * 203);
  const auto hits = serial_find(items, [](int item) { return item < 30; });
  const auto mask = winnow::make_mask(exec, matrix, winnow::less_than(30));
  CHECK(identical(to_vector(winnow::find_indices(exec, mask)), hits));
  CHECK(identical(to_vector(winnow::copy_if(exec, matrix, winnow::less_than(30))),
                  gather(items, hits)));

  const Kokkos::View<short**, Right, typename TestType::memory_space> first_two("first_two", 2, 2);
  const auto count = scalar<TestType>(0);
  winnow::find_coordinates(exec, matrix, winnow::less_than(30), first_two, count);
  CHECK(to_vector<Index>(first_two) == Indices{0, hits[0], 0, hits[1]});
  CHECK(value_of(count) == static_cast<Index>(hits.size()));

  for (const Index k : {150, 3000}) {
    CHECK(identical(to_vector(winnow::smallest_k(exec, matrix, k).indices), serial_best(items, k)));
  }

  std::vector<int> expected(101);
  for (const int item : items) expected[item] += item;
  const Vector<int, TestType> totals("totals", 101);
  winnow::scatter_add(exec, matrix, matrix, totals);
  CHECK(to_vector(totals) == expected);
}

SPACE_TEST("emitters and buckets number a transpose in its own row-major order") {
  const TestType exec;
  const auto stored = to_view<TestType, int>({1, 2, 30, 4});
  const ViewOf<const int**, Left, TestType> transpose(stored.data(), 2, 2);
  const Vector<Index, TestType> out("out", 3);
  CHECK(winnow::for_each_hit(exec, transpose, winnow::less_than(30), StoreIndex{out.data()}) == 3);
  CHECK(to_vector(out) == Indices{0, 2, 3});

  const auto matrix = filled<TestType>(ViewOf<int**, Left, TestType>("matrix", 301, 203));
  for (const Index n_bins : {101, 5000}) {
    CHECK(identical(to_vector(winnow::bucket_by(exec, matrix, n_bins).indices),
                    serial_best(items_of(301 * 203), 301 * 203)));
  }
}

SPACE_TEST("sources of different layouts are paired by subscript, and their gaps are not read") {
  const TestType exec;
  constexpr Index rows = 301;
  constexpr Index columns = 203;
  constexpr Index n_bins = 101;
  const auto by_columns = filled<TestType>(ViewOf<int**, Left, TestType>("left", rows, columns));
  const auto memory = to_view<TestType>(std::vector<int>(2 * rows * columns, 7));
  const auto by_rows = filled<TestType>(ViewOf<int**, Kokkos::LayoutStride, TestType>(
      memory.data(), Kokkos::LayoutStride(rows, 2 * columns, columns, 2)));
  // Both hold the same items, so bin b gets only values of b.
  Indices counts(n_bins);
  Indices sums(n_bins);
  Indices diagonal(n_bins * n_bins);
  Indices bins(n_bins);
  for (const int item : items_of(rows * columns)) {
    ++counts[item];
    sums[item] += item;
    ++diagonal[item * (n_bins + 1)];
    bins[item] = item;
  }
  const auto axis = winnow::uniform_bins(n_bins, 0, n_bins);
  CHECK(to_vector(winnow::bincount(exec, by_rows, n_bins)) == counts);
  CHECK(to_vector(winnow::histogram(exec, by_columns, axis, by_rows).counts) == sums);
  CHECK(identical(to_vector(winnow::histogram2d(exec, by_rows, by_columns, axis, axis).counts),
                  diagonal));
  CHECK(winnow::exact_sum(exec, by_rows) == std::accumulate(sums.begin(), sums.end(), 0.0));

  const Vector<int, TestType> totals("totals", n_bins);
  winnow::scatter_add(exec, by_columns, by_rows, totals);
  CHECK(to_vector<Index>(totals) == sums);
  const Vector<int, TestType> most("most", n_bins);
  winnow::scatter_max(exec, by_rows, by_columns, most);
  CHECK(to_vector<Index>(most) == bins);
}

}  // namespace test
