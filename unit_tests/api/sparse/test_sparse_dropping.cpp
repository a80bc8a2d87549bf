// filter, drop_below, keep_largest and keep_largest_per_row.
#include "sparse_support.hpp"

#include <climits>
#include <functional>

namespace test {

using sparse::Diagonal;
using Flags = std::vector<bool>;

/// The reference for all calls: the entries that are flagged, and the diagonal as asked.
Listed<double> kept(const Listed<double>& listed, const Flags& flags,
                    Diagonal diagonal = Diagonal::like_others) {
  Listed<double> result{listed.n_rows, listed.n_columns, {}};
  std::map<Index, ReferenceSum> lumps;
  for (Index i = 0; i < listed.size(); ++i) {
    const Triplet<double>& entry = listed.triplets[i];
    const bool on_diagonal = entry.row == entry.column;
    if (diagonal == Diagonal::lumped && (on_diagonal || !flags[i])) {
      lumps[entry.row].add(entry.value);
    } else if (flags[i] || (on_diagonal && diagonal == Diagonal::kept)) {
      result.triplets.push_back(entry);
    }
  }
  for (const auto& [row, sum] : lumps) result.triplets.push_back({row, row, sum.rounded<double>()});
  return sorted(result);
}

template <class Keep>
Flags flags_of(const Listed<double>& listed, const Keep& keep) {
  Flags flags;
  for (const auto& [row, column, value] : listed.triplets)
    flags.push_back(keep(row, column, value));
  return flags;
}

enum class Among { matrix, row };

Flags largest(const Listed<double>& listed, Index k, Among among, bool counts_diagonal = true) {
  std::vector<std::tuple<double, Index, Index, Index>> ranking;
  for (Index i = 0; i < listed.size(); ++i) {
    const auto& [row, column, value] = listed.triplets[i];
    if (counts_diagonal || row != column) ranking.emplace_back(-std::abs(value), row, column, i);
  }
  std::sort(ranking.begin(), ranking.end());
  Flags flags(listed.size());
  Indices taken(listed.n_rows);
  for (const auto& [magnitude, row, column, i] : ranking) {
    flags[i] = taken[among == Among::row ? row : 0]++ < k;
  }
  return flags;
}

struct Chequered {
  int* saw_negative_column = nullptr;

  KOKKOS_FUNCTION bool operator()(Index row, Index column, double value) const {
    if (column < 0 && saw_negative_column != nullptr) *saw_negative_column = 1;
    return (row + 2 * column) % 3 != 0 || value > 1;
  }
};

SPACE_TEST("filter sees each entry's row, column and value") {
  const TestType exec;
  auto all = patterns();
  all.push_back(random_matrix(900, 50, [](Index row) { return row % 9; }));
  for (const Listed<double>& listed : all) {
    CAPTURE(listed.n_rows);
    const typename Crs<double, TestType>::const_type matrix = to_crs<TestType>(listed);
    const Flags flags = flags_of(listed, Chequered{});
    const Crs<double, TestType> filtered = sparse::filter(exec, matrix, Chequered{});
    CHECK(holds(filtered, kept(listed, flags)));
    CHECK(holds(sparse::filter(exec, matrix, Chequered{}, sparse::keep_diagonal),
                kept(listed, flags, Diagonal::kept)));
    CHECK(holds(matrix, listed));
  }
}

SPACE_TEST("drop_below, also keeping the diagonal or lumping onto it") {
  const TestType exec;
  for (const Listed<double>& listed : patterns()) {
    const auto matrix = to_crs<TestType>(listed);
    for (const double tolerance : {0.0, 0.05, 1.0, 9.0}) {
      CAPTURE(listed.n_rows, tolerance);
      const Flags flags =
          flags_of(listed, [&](Index, Index, double v) { return std::abs(v) >= tolerance; });
      CHECK(holds(sparse::drop_below(exec, matrix, tolerance), kept(listed, flags)));
      CHECK(holds(sparse::drop_below(exec, matrix, tolerance, sparse::keep_diagonal),
                  kept(listed, flags, Diagonal::kept)));
      CHECK(holds(sparse::drop_below(exec, matrix, tolerance, sparse::lump_onto_diagonal),
                  kept(listed, flags, Diagonal::lumped)));
    }
  }
}

SPACE_TEST("repeated columns stay apart and in order, except on a lumped diagonal") {
  const Listed<double> listed{2, 3, {{0, 2, 5}, {0, 0, 1}, {0, 2, 4}, {0, 0, 3}, {0, 1, 0.5}}};
  const auto matrix = to_crs<TestType>(listed);
  CHECK(holds(sparse::drop_below(TestType(), matrix, 1),
              Listed<double>{2, 3, {{0, 0, 1}, {0, 0, 3}, {0, 2, 5}, {0, 2, 4}}}));
  CHECK(holds(sparse::drop_below(TestType(), matrix, 1, sparse::lump_onto_diagonal),
              Listed<double>{2, 3, {{0, 0, 4.5}, {0, 2, 5}, {0, 2, 4}}}));
}

SPACE_TEST("keep_largest and keep_largest_per_row break ties by position") {
  const TestType exec;
  for (const Listed<double>& listed : patterns()) {
    const auto matrix = to_crs<TestType>(listed);
    for (const Index k : {Index{0}, Index{3}, listed.size() / 4, listed.size() + 1}) {
      CAPTURE(listed.n_rows, k);
      CHECK(holds(sparse::keep_largest(exec, matrix, k),
                  kept(listed, largest(listed, k, Among::matrix))));
      CHECK(holds(sparse::keep_largest(exec, matrix, k, sparse::keep_diagonal),
                  kept(listed, largest(listed, k, Among::matrix, false), Diagonal::kept)));
      CHECK(holds(sparse::keep_largest_per_row(exec, matrix, k),
                  kept(listed, largest(listed, k, Among::row))));
      CHECK(holds(sparse::keep_largest_per_row(exec, matrix, k, sparse::lump_onto_diagonal),
                  kept(listed, largest(listed, k, Among::row, false), Diagonal::lumped)));
    }
  }
}

SPACE_TEST("host threads drop entries at once, on one instance") {
  const auto all = patterns();
  std::vector<Crs<double, TestType>> matrices;
  matrices.reserve(all.size());
  for (const Listed<double>& listed : all) matrices.push_back(to_crs<TestType>(listed));
  const auto results = made_at_once(all.size(), [&](std::size_t i) {
    return std::array{sparse::drop_below(TestType(), matrices[i], 1.0, sparse::lump_onto_diagonal),
                      sparse::keep_largest(TestType(), matrices[i], 999),
                      sparse::keep_largest_per_row(TestType(), matrices[i], 3)};
  });
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Flags strong = flags_of(all[i], [](Index, Index, double v) { return std::abs(v) >= 1; });
    CHECK(holds(results[i][0], kept(all[i], strong, Diagonal::lumped)));
    CHECK(holds(results[i][1], kept(all[i], largest(all[i], 999, Among::matrix))));
    CHECK(holds(results[i][2], kept(all[i], largest(all[i], 3, Among::row))));
  }
}

SPACE_TEST("keep_largest among enough entries for a sample") {
  constexpr Index n = winnow::detail::is_cpu<TestType> ? 2'200'000 : 8'400'007;
  constexpr Index length = 11;
  for (const Index levels : {Index{3}, Index{1} << 40}) {
    const auto values = random_items<double>(n, -levels, levels);
    Listed<double> listed{n / length, length, {}};
    for (Index i = 0; i < n; ++i) listed.triplets.push_back({i / length, i % length, values[i]});
    CHECK(holds(sparse::keep_largest(TestType(), to_crs<TestType>(listed), n / 3),
                kept(listed, largest(listed, n / 3, Among::matrix))));
  }
}

/// A matrix of one row, with a value in each of `columns`.
template <class T>
Listed<T> one_row(const std::vector<T>& values, const Indices& columns) {
  Listed<T> listed{1, std::ssize(values), {}};
  for (const Index column : columns) listed.triplets.push_back({0, column, values[column]});
  return listed;
}

SPACE_TEST("a NaN passes every tolerance and is the largest") {
  const std::vector<double> values{1, -inf, -nan, 2, nan};
  const auto matrix = to_crs<TestType>(one_row(values, {0, 1, 2, 3, 4}));
  CHECK(holds(sparse::drop_below(TestType(), matrix, inf), one_row(values, {1, 2, 4})));
  CHECK(holds(sparse::keep_largest(TestType(), matrix, 1), one_row(values, {2})));
  CHECK(holds(sparse::keep_largest_per_row(TestType(), matrix, 3), one_row(values, {1, 2, 4})));
}

SPACE_TEST("a tolerance compares with floats by mathematical value") {
  const std::vector<float> values{0.1F, -0.7F, 1e-45F, -0.0F};
  const auto matrix = to_crs<TestType>(one_row(values, {0, 1, 2, 3}));
  CHECK(holds(sparse::drop_below(TestType(), matrix, 0.1), one_row(values, {0, 1})));
  CHECK(holds(sparse::drop_below(TestType(), matrix, 0.7), one_row(values, {})));
  CHECK(holds(sparse::drop_below(TestType(), matrix, 1e-300), one_row(values, {0, 1, 2})));
  CHECK(holds(sparse::drop_below(TestType(), matrix, 1e300), one_row(values, {})));
}

SPACE_TEST("complex entries go by magnitude, however large or small") {
  const TestType exec;
  for (const double unit : {1.0, 0x1p1000, 0x1p-1040}) {
    CAPTURE(unit);
    std::vector<Complex> values{{4, 4}, {0, -5}, {-3, 4}, {4.5, 0}, {3, 3}, {0, nan}};
    for (Complex& value : values) value = Complex(value.real() * unit, value.imag() * unit);
    const auto matrix = to_crs<TestType, Index, std::size_t>(one_row(values, {5, 2, 4, 0, 3, 1}));
    CHECK(holds(sparse::drop_below(exec, matrix, 5 * unit), one_row(values, {0, 1, 2, 5})));
    CHECK(holds(sparse::keep_largest(exec, matrix, 3), one_row(values, {0, 1, 5})));
  }
}

SPACE_TEST("dropping refuses bad arguments and bad matrices") {
  const TestType exec;
  const Listed<double> tall{3, 2, {{0, 0, 1}, {1, 1, 2}, {2, 0, 3}}};
  auto matrix = to_crs<TestType>(tall);
  CHECK_THROWS_WITH(sparse::drop_below(exec, matrix, -1), ContainsSubstring("negative"));
  CHECK_THROWS_WITH(sparse::drop_below(exec, matrix, nan), ContainsSubstring("NaN"));
  CHECK_THROWS_AS(sparse::keep_largest(exec, matrix, -1), std::invalid_argument);
  CHECK_THROWS_AS(sparse::keep_largest_per_row(exec, matrix, -1), std::invalid_argument);
  CHECK_THROWS_WITH(sparse::drop_below(exec, matrix, 1, sparse::lump_onto_diagonal),
                    ContainsSubstring("3 rows and 2 columns"));

  for (const std::vector<int>& offsets :
       {std::vector{0, 900, -5, 3}, std::vector{1, 1, 2, 3}, std::vector{0, 1, 2, 2}}) {
    matrix.graph.row_map = to_view<TestType>(offsets, "bad");
    const auto message = ContainsSubstring("offsets in View \"bad\" must ascend");
    CHECK_THROWS_WITH(sparse::drop_below(exec, matrix, 1), message);
    CHECK_THROWS_WITH(sparse::drop_below(exec, matrix, 1, sparse::keep_diagonal), message);
    CHECK_THROWS_WITH(sparse::drop_below(exec, matrix, 1, sparse::lump_onto_diagonal), message);
    CHECK_THROWS_WITH(sparse::keep_largest_per_row(exec, matrix, 1), message);
  }
  matrix.graph.row_map = {};
  CHECK_THROWS_WITH(sparse::drop_below(exec, matrix, 1), ContainsSubstring("no rows"));
  matrix.values = {};
  CHECK_THROWS_WITH(sparse::drop_below(exec, matrix, 1), ContainsSubstring("must be 3"));
  matrix.graph.entries = {};
  CHECK(holds(sparse::keep_largest_per_row(exec, matrix, 1, sparse::lump_onto_diagonal),
              Listed<double>{0, 2, {}}));
}

/// Makes a call of each kind that reads the columns in a way of its own.
template <class Exception, class Exec>
void check_all_refuse(const Crs<double, Exec>& matrix, const std::string& message) {
  const Exec exec;
  const typename Crs<double, Exec>::const_type constant = matrix;
  const std::function<void()> calls[]{
      [&] { sparse::filter(exec, constant, Chequered{}); },
      [&] { sparse::drop_below(exec, matrix, 0); },
      [&] { sparse::drop_below(exec, matrix, 9); },
      [&] { sparse::drop_below(exec, matrix, 1, sparse::keep_diagonal); },
      [&] { sparse::drop_below(exec, matrix, 9, sparse::lump_onto_diagonal); },
      [&] { sparse::keep_largest(exec, matrix, 0); },
      [&] { sparse::keep_largest_per_row(exec, matrix, 300); }};
  for (std::size_t call = 0; call < std::size(calls); ++call) {
    CAPTURE(call);
    CHECK_THROWS_AS(calls[call](), Exception);
    CHECK_THROWS_WITH(calls[call](), ContainsSubstring(message));
  }
}

SPACE_TEST("dropping names the first column out of range, whether its entry would stay or not") {
  for (const Index length : {1, 200, 300}) {
    const auto unsorted = random_matrix(5, 512, [&](Index row) { return row % 2 * length; });
    for (const Listed<double>& valid : {unsorted, sorted(unsorted)}) {
      for (const Index entry : {Index{0}, length - 1, length, 2 * length - 1}) {
        for (const int column : {512, -1, INT_MAX, INT_MIN}) {
          CAPTURE(length, entry, column);
          Listed<double> listed = valid;
          listed.triplets[entry].column = column;
          if (column == INT_MAX) listed.triplets.back().column = column;
          check_all_refuse<std::out_of_range, TestType>(
              to_crs<TestType>(listed), "entry " + std::to_string(entry) + " has row " +
                                            (entry < length ? "1" : "3") + " and column " +
                                            std::to_string(column) + ", but the matrix is 5 x 512");
        }
      }
    }
  }
}

SPACE_TEST("a predicate never gets a column out of range") {
  const typename Crs<double, TestType>::const_type matrix =
      to_crs<TestType>(Listed<double>{1, 2, {{0, 1, 1}, {0, -1, 1}}});
  const Vector<int, TestType> saw("saw", 1);
  CHECK_THROWS_AS(sparse::filter(TestType(), matrix, Chequered{saw.data()}), std::out_of_range);
  CHECK(to_vector(saw) == std::vector{0});
}

struct KeepsByByte {
  KOKKOS_FUNCTION bool operator()(int /*row*/, std::uint8_t column, double /*value*/) const {
    return column == 0;
  }
};

TEST_CASE("filter refuses a predicate whose parameter cannot hold every column") {
  const auto matrix = to_crs<Host>(Listed<double>{1, 257, {{0, 256, 1}}});
  CHECK_THROWS_AS(sparse::filter(Host(), matrix, KeepsByByte{}), std::invalid_argument);
}

SPACE_TEST("dropping refuses a negative number of columns") {
  check_all_refuse<std::invalid_argument, TestType>(
      to_crs<TestType>(Listed<double>{1, -1, {{0, 0, 1}}}), "the number of columns is -1");
}

/// Stands for a kernel of another call, which writes its scratch until the next kernel starts.
Index* still_in_use = nullptr;

void finish_earlier_kernel(const char* /*label*/, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
  if (still_in_use != nullptr) *std::exchange(still_in_use, nullptr) = 1;
}

SPACE_TEST("a kernel that is still using its scratch cannot disturb the check of the offsets") {
  const TestType exec;
  const Listed<double> listed{2, 2, {{0, 0, 1}, {1, 1, 2}}};
  const auto matrix = to_crs<TestType>(listed);
  still_in_use = winnow::detail::Readback<Index, TestType>(exec).data();
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(finish_earlier_kernel);
  CHECK_NOTHROW(sparse::drop_below(exec, matrix, 1));
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(nullptr);
}

std::set<std::string> labels;

SPACE_TEST("kernels and allocations have Winnow's labels, and only unsorted rows are sorted") {
  namespace tools = Kokkos::Tools::Experimental;
  const auto labels_for = [](const Listed<double>& listed) {
    const auto matrix = to_crs<TestType>(listed);
    sparse::drop_below(TestType(), matrix, 1);  // Kokkos allocates for itself on first use.
    labels.clear();
    tools::set_begin_parallel_for_callback(
        [](const char* label, std::uint32_t, std::uint64_t*) { labels.insert(label); });
    tools::set_allocate_data_callback(
        [](Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t bytes) {
          if (bytes > 0) labels.insert(label);
        });
    sparse::drop_below(TestType(), matrix, 1);
    tools::set_begin_parallel_for_callback(nullptr);
    tools::set_allocate_data_callback(nullptr);
    for (const std::string& label : labels) CHECK(label.starts_with("winnow::"));
    return labels;
  };
  const std::string sort = "winnow::sparse::place_in_short_rows";
  CHECK(labels_for({2, 3, {{0, 1, 5}, {0, 2, 5}, {1, 2, 5}, {1, 0, 5}}}).contains(sort));
  CHECK(!labels_for({2, 3, {{0, 1, 5}, {0, 2, 5}, {1, 2, 0}, {1, 0, 5}}}).contains(sort));
}

}  // namespace test
