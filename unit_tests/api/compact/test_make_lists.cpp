#include "pushes_support.hpp"

namespace test {

SPACE_TEST("make_lists keeps the order of items and pushes, with a million among short lists") {
  for (const Index n : {0, 1, 33, 70'001}) {
    CAPTURE(n);
    Indices lengths = random_items<Index>(n, 0, 9);
    if (n > 1) lengths[n / 2] = 1'000'000;
    const SerialLists expected(lengths);
    const auto lists =
        winnow::make_lists<int>(TestType(), n, PushSome<TestType>{to_view<TestType>(lengths)});
    CHECK(identical(to_vector(lists.offsets), expected.offsets));
    CHECK(identical(to_vector(lists.values), expected.values));
    const Index total = expected.offsets.back();
    for (const Index room : {Index{0}, total / 3, total, total + 50})
      check_lists<TestType>(lengths, room);
  }
}

SPACE_TEST("lists that have grown are made in one pass, with no allocation") {
  const Indices lengths = random_items<Index>(5000, 20, 60);
  SerialLists expected(lengths);
  const PushSome<TestType> body{to_view<TestType>(lengths)};
  const Vector<int, TestType> offsets("offsets", 6000);
  Vector<int, TestType> values;
  const auto make = [&] {
    return winnow::make_lists<int>(TestType(), 5000, body, offsets, winnow::growing(values));
  };
  CHECK(make() == expected.offsets.back());
  const int* data = values.data();
  fill(values, 0);
  fill(body.runs, 0);
  CHECK(make() == expected.offsets.back());
  CHECK(values.data() == data);
  CHECK(value_of(body.runs) == 5000);
  expected.values.resize(values.size());
  expected.offsets.resize(6000);
  CHECK(identical(to_vector(values), expected.values));
  CHECK(identical(to_vector<Index>(offsets), expected.offsets));
}

template <class T>
struct PushRamp {
  KOKKOS_FUNCTION void operator()(int item, winnow::ListWriter<T>& list) const {
    for (int place = 0; place < item % 23; ++place) list.push(static_cast<T>(item + place));
  }
};

/// The rows start at every alignment, and the longer lists do not fit.
template <class T, class Exec>
void check_odd_rows() {
  constexpr int rows = 200;
  constexpr int columns = 13;
  std::vector<T> expected(rows * columns);
  for (int item = 0; item < rows; ++item) {
    for (int place = 0; place < std::min(item % 23, columns); ++place)
      expected[item * columns + place] = static_cast<T>(item + place);
  }
  const Matrix<T, Exec, Kokkos::LayoutRight> table("table", rows, columns);
  const Vector<int, Exec> lengths("lengths", rows);
  CHECK(winnow::make_lists(Exec(), rows, PushRamp<T>{}, table, lengths) == 22);
  CHECK(identical(to_vector(table), expected));
}

SPACE_TEST("values of 2, 4 and 8 bytes stay within their rows") {
  check_odd_rows<short, TestType>();
  check_odd_rows<float, TestType>();
  check_odd_rows<double, TestType>();
}

SPACE_TEST("a padded table holds what fits, and its lengths tell what would") {
  const TestType exec;
  Indices lengths = random_items<Index>(3001, 0, 12);
  lengths[77] = 300;
  const SerialLists expected(lengths);
  const PushSome<TestType> body{to_view<TestType>(lengths)};
  const Matrix<int, TestType, Kokkos::LayoutLeft> table("table", 3005, 10);
  const Vector<std::uint8_t, TestType> narrow("narrow", 3001);
  const auto longest = scalar<TestType>(77);
  CHECK_THROWS_AS(winnow::make_lists(exec, 3001, body, table, narrow), std::overflow_error);
  winnow::make_lists(exec, 3001, body, table, narrow, longest);
  CHECK(value_of(longest) == 300);
  CHECK(identical(to_vector(table), expected.padded(3005, 10)));
  CHECK(to_vector(narrow)[77] == 255);

  const Vector<Index, TestType> found("lengths", 3001);
  CHECK(winnow::make_lists(exec, 50, body, table, found) ==
        *std::max_element(lengths.begin(), lengths.begin() + 50));

  Matrix<int, TestType, Kokkos::LayoutRight> grown;
  for (const Index n : {0, 50, 100, 3001}) {
    CHECK(winnow::make_lists(exec, n, body, winnow::growing(grown), found) ==
          (n == 0 ? 0 : *std::max_element(lengths.begin(), lengths.begin() + n)));
  }
  CHECK(identical(to_vector(found), lengths));
  const auto rows = to_vector(grown);
  std::vector<int> values;
  for (Index item = 0; item < 3001; ++item) {
    const auto first = rows.begin() + item * grown.extent_int(1);
    values.insert(values.end(), first, first + lengths[item]);
  }
  CHECK(identical(values, expected.values));
}

SPACE_TEST("make_lists refuses outputs that cannot hold the result") {
  const TestType exec;
  const PushSome<TestType> body{to_view<TestType>(Indices{100, 100})};
  const Vector<int, TestType> two("two", 2);
  const Vector<int, TestType> three("three", 3);
  const auto count = scalar<TestType>(0);
  CHECK_THROWS_AS(winnow::make_lists<int>(exec, -1, body), std::invalid_argument);
  CHECK_THROWS_AS(winnow::make_lists(exec, 2, body, two, three, count), std::invalid_argument);
  CHECK_THROWS_AS(winnow::make_lists(exec, 2, body, three, three, count), std::invalid_argument);
  const Matrix<int, TestType, Kokkos::LayoutLeft> one_row("table", 1, 5);
  CHECK_THROWS_AS(winnow::make_lists(exec, 2, body, one_row, two), std::invalid_argument);
  CHECK(value_of(body.runs) == 0);
  const Vector<std::int8_t, TestType> narrow("narrow", 3);
  Vector<int, TestType> values;
  CHECK_THROWS_AS(winnow::make_lists(exec, 2, body, narrow, winnow::growing(values)),
                  std::overflow_error);
  CHECK(winnow::make_lists(exec, 1, body, narrow, winnow::growing(values)) == 100);
}

}  // namespace test
