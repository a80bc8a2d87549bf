// A body for make_lists, and the lists that it must give.
#pragma once

#include "support.hpp"

#include <winnow/compact.hpp>

namespace test {

template <class Exec>
struct PushSome {
  Vector<Index, Exec> lengths;
  Scalar<Index, Exec> runs = scalar<Exec>(Index{0});

  KOKKOS_FUNCTION static int value_at(Index item, Index place) {
    return static_cast<int>((item * 1009 + place * 7) % 1'000'003);
  }

  KOKKOS_FUNCTION void operator()(Index item, winnow::ListWriter<int>& list) const {
    Kokkos::atomic_add(runs.data(), Index{1});
    while (list.size() < lengths(item)) list.push(value_at(item, list.size()));
  }
};

struct SerialLists {
  Indices offsets{0};
  std::vector<int> values;

  explicit SerialLists(const Indices& lengths) {
    for (Index item = 0; item < std::ssize(lengths); ++item) {
      for (Index place = 0; place < lengths[item]; ++place)
        values.push_back(PushSome<Host>::value_at(item, place));
      offsets.push_back(std::ssize(values));
    }
  }

  /// The rows of a padded table that started as zero.
  std::vector<int> padded(Index rows, Index columns) const {
    std::vector<int> table(rows * columns);
    for (Index item = 0; item + 1 < std::ssize(offsets); ++item) {
      std::copy_n(values.begin() + offsets[item],
                  std::min(offsets[item + 1] - offsets[item], columns),
                  table.begin() + item * columns);
    }
    return table;
  }
};

/// The output form, with room for so many values.
template <class Exec>
void check_lists(const Indices& lengths, Index room) {
  CAPTURE(lengths.size(), room);
  SerialLists expected(lengths);
  const Vector<int, Exec> offsets("offsets", lengths.size() + 1);
  const auto values = to_view<Exec>(std::vector<int>(room, -7));
  const auto count = scalar<Exec>(77);
  winnow::make_lists(Exec(), std::ssize(lengths), PushSome<Exec>{to_view<Exec>(lengths)}, offsets,
                     values, count);
  CHECK(value_of(count) == expected.offsets.back());
  CHECK(identical(to_vector<Index>(offsets), expected.offsets));
  expected.values.resize(room, -7);
  CHECK(identical(to_vector(values), expected.values));
}

}  // namespace test
