// Bad arguments are refused before anything is written.
#include "support.hpp"

#include <winnow/winnow.hpp>

#include <catch2/matchers/catch_matchers_exception.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

namespace test {

#define CHECK_REFUSED(call, message) \
  CHECK_THROWS_MATCHES(call, std::invalid_argument, Catch::Matchers::Message(message))

struct Ignores {
  KOKKOS_FUNCTION bool operator()(Index /*i*/) const { return false; }
};

struct TakesInt {
  KOKKOS_FUNCTION void operator()(std::size_t /*slot*/, int /*index*/) const {}
};

SPACE_TEST("numbers out of range") {
  const TestType exec;
  const auto items = to_view<TestType>(std::vector<int>(300, 1));
  const auto one = [](Index /*i*/, Index /*j*/) { return 1; };
  CHECK_REFUSED(winnow::smallest_k(exec, items, -2),
                "winnow::smallest_k: k is -2, but must not be negative");
  CHECK_REFUSED(winnow::computed(3, -1, one),
                "winnow::computed: an extent is -1, but must not be negative");
  CHECK_REFUSED(winnow::computed(Index{1} << 40, Index{1} << 40, one),
                "winnow::computed: the extents give more than 2^42 items");
  CHECK_REFUSED(winnow::BitMask<typename TestType::memory_space>(exec, "mask", -1),
                "winnow::BitMask: n is -1, but must not be negative");

  CHECK_REFUSED(winnow::computed(Index{1} << 32, [](int i) { return i; }),
                "winnow::computed: the function takes integers from -2147483648 to 2147483647, but "
                "would be passed 4294967295; let it take std::int64_t");
  using Signed = Kokkos::RangePolicy<TestType, Kokkos::IndexType<Index>>;
  CHECK_REFUSED(winnow::computed(Signed(-3, 3), [](std::size_t i) { return i; }),
                "winnow::computed: the function takes integers from 0 to 9223372036854775807, but "
                "would be passed -3; "
                "let it take std::int64_t");
  using Plane = Kokkos::MDRangePolicy<TestType, Kokkos::Rank<2>, Kokkos::IndexType<Index>>;
  CHECK_NOTHROW(winnow::computed(Plane({-1, 0}, {3, 3}), [](Index i, std::size_t) { return i; }));
  CHECK_NOTHROW(winnow::computed(Signed(-3, 3), [](int i) { return i; }));
  CHECK_REFUSED(winnow::for_each_hit(exec, winnow::computed(Index{1} << 32, Ignores{}), TakesInt{}),
                "winnow::for_each_hit: the function takes integers from -2147483648 to 2147483647, "
                "but would be passed 4294967295; let it take std::int64_t");
  CHECK_REFUSED(winnow::uniform_bins(10, 1.0000001, 1.00000001),
                "winnow::uniform_bins: the range is from 1.0000001 to 1.00000001, but must be "
                "finite and ascend");
  CHECK_THROWS_WITH(
      winnow::bincount(exec, items, 1),
      "winnow::bincount: 300 items have a bin, such as 1, outside [0, 1) in View \"items\"");
  CHECK_NOTHROW(winnow::computed(Index{1} << 32, [](unsigned i) { return i; }));
  CHECK_NOTHROW(winnow::computed(Index{1} << 40, [](auto i) { return i; }));

  const Vector<std::uint8_t, TestType> narrow("narrow", 3);
  const auto count = scalar<TestType>(77);
  CHECK_REFUSED(winnow::find_indices(exec, items, narrow, count),
                "winnow::find_indices: View \"narrow\" holds numbers from 0 to 255, but the call "
                "may write 299");
  CHECK(value_of(count) == 77);
  CHECK_REFUSED(winnow::count_if(exec, items, Scalar<int, TestType>()),
                "winnow::count_if: a rank-0 output View is not allocated");
}

template <class Parameter>
struct IsFive {
  KOKKOS_FUNCTION bool operator()(Parameter i) const { return i == 5; }
};

template <class Parameter>
void check_parameter(Index least, Index most) {
  CAPTURE(least, most);
  const auto over = [](Index first, Index last) {
    return winnow::computed(Range<Host>(first, last + 1), IsFive<Parameter>{});
  };
  CHECK_NOTHROW(over(least, least));
  CHECK_NOTHROW(over(most, most));
  CHECK_THROWS_AS(over(least - 1, least), std::invalid_argument);
  CHECK_THROWS_AS(over(most, most + 1), std::invalid_argument);
}

TEST_CASE("a function whose parameter cannot hold every index") {
  check_parameter<std::int8_t>(-128, 127);
  check_parameter<std::uint8_t>(0, 255);
  check_parameter<const short&>(-32'768, 32'767);
  check_parameter<std::uint16_t>(0, 65'535);
  check_parameter<float>(-(1 << 24), 1 << 24);
  check_parameter<double>(-(Index{1} << 53), Index{1} << 53);
  CHECK_THROWS_AS(winnow::computed(3, [](bool i) { return i; }), std::invalid_argument);
  CHECK_THROWS_AS(winnow::computed(9, 300, [](std::uint8_t, std::uint8_t j) { return j; }),
                  std::invalid_argument);
  CHECK_REFUSED(
      winnow::computed(200'000, IsFive<std::uint16_t>{}),
      "winnow::computed: the function takes integers from 0 to 65535, but would be passed "
      "199999; let it take std::int64_t");
}

SPACE_TEST("a message gives an unsigned bin as it is") {
  const auto bins = to_view<TestType, std::uint64_t>({0, ~std::uint64_t{0}});
  const auto names_it = Catch::Matchers::ContainsSubstring("such as 18446744073709551615,");
  CHECK_THROWS_WITH(winnow::bincount(TestType(), bins, 1), names_it);
  CHECK_THROWS_WITH(winnow::bucket_by(TestType(), bins, 1), names_it);
}

SPACE_TEST("shapes that do not match") {
  const TestType exec;
  const Vector<int, TestType> three("three", 3);
  const Vector<int, TestType> four("four", 4);
  const Vector<int, TestType> five("five", 5);
  CHECK_REFUSED(
      winnow::scatter_add(exec, three, four, five),
      "winnow::scatter_add: extent 0 of View \"four\" is 4, but must be 3, as in View \"three\"");
  CHECK_THROWS_AS(winnow::smallest_k(exec, three, four, five), std::invalid_argument);
  CHECK_THROWS_AS(winnow::make_mask(exec, four, winnow::make_mask(exec, three)),
                  std::invalid_argument);
  const Kokkos::View<int**, typename TestType::memory_space> pairs("pairs", 3, 2);
  CHECK_THROWS_AS(winnow::find_coordinates(exec, three, pairs, scalar<TestType>(0)),
                  std::invalid_argument);
}

SPACE_TEST("outputs that overlap other arguments") {
  const TestType exec;
  const auto items = to_view<TestType, int>({1, 0, 1, 1, 9, 9, 9, 9});
  const auto part = [&](int first, int last) {
    return Kokkos::subview(items, std::pair(first, last));
  };
  const auto count = scalar<TestType>(77);
  CHECK_REFUSED(winnow::find_indices(exec, part(0, 4), part(3, 8), count),
                "winnow::find_indices: the output, View \"items\", overlaps View \"items\"");
  CHECK_THROWS_AS(winnow::count_if(exec, items, Kokkos::subview(items, 7)), std::invalid_argument);
  CHECK_THROWS_AS(winnow::scatter_add(exec, items, items, items), std::invalid_argument);
  CHECK_THROWS_AS(winnow::smallest_k(exec, part(0, 2), part(2, 4), part(3, 5)),
                  std::invalid_argument);
  winnow::find_indices(exec, part(0, 4), part(4, 8), count);
  CHECK(to_vector(items) == std::vector{1, 0, 1, 1, 0, 2, 3, 9});

  const Kokkos::View<int**, Kokkos::LayoutRight, typename TestType::memory_space> table(
      items.data(), 4, 2);
  const auto column = [&](int j) { return Kokkos::subview(table, Kokkos::ALL, j); };
  CHECK_THROWS_AS(winnow::find_indices(exec, column(1), column(1), count), std::invalid_argument);
  winnow::find_indices(exec, column(0), column(1), count);
  CHECK(to_vector(items) == std::vector{1, 0, 1, 1, 0, 3, 3, 9});
}

}  // namespace test
