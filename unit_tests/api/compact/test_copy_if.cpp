#include "support.hpp"

#include <winnow/compact.hpp>

namespace test {

template <class Exec, class T, class Predicate>
void check_copy(const std::vector<T>& items, const Predicate& predicate) {
  const auto view = to_view<Exec>(items);
  auto expected = gather(items, serial_find(items, predicate));
  CHECK(identical(to_vector(winnow::copy_if(Exec(), view, predicate)), expected));

  const auto hits = static_cast<Index>(expected.size());
  const Vector<T, Exec> out("out", hits - hits / 3);
  const auto count = scalar<Exec, Index>(77);
  winnow::copy_if(Exec(), view, predicate, out, count);
  expected.resize(out.size());
  CHECK(identical(to_vector(out), expected));
  CHECK(value_of(count) == hits);
}

SPACE_TEST("copy_if of numbers") {
  for (const Index n : sizes) {
    for (const int limit : {1, 50, 100}) {
      CAPTURE(n, limit);
      check_copy<TestType>(random_items<float>(n, 0, 99), winnow::less_than(limit));
    }
  }
  check_copy<TestType>(random_items<std::int8_t>(300'001, 0, 99), winnow::less_than(70));
  check_copy<TestType>(random_items<double>(300'001, 0, 99), winnow::less_than(70));
}

template <int Fields>
struct Record {
  int fields[Fields];
};

struct FirstIsOdd {
  template <int Fields>
  KOKKOS_FUNCTION bool operator()(const Record<Fields>& record) const {
    return record.fields[0] % 2 != 0;
  }
};

template <int Fields>
std::vector<Record<Fields>> random_records(Index n) {
  const auto numbers = random_items<int>(n * Fields, 0, 1 << 30);
  std::vector<Record<Fields>> records(n);
  std::memcpy(records.data(), numbers.data(), numbers.size() * sizeof(int));
  return records;
}

SPACE_TEST("copy_if of structs") {
  check_copy<TestType>(random_records<3>(40'001), FirstIsOdd{});
  check_copy<TestType>(random_records<4>(40'001), FirstIsOdd{});
  check_copy<TestType>(random_records<25>(20'001), FirstIsOdd{});
}

}  // namespace test
