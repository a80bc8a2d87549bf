#include "axis_support.hpp"
#include "draw.hpp"
#include "lists_support.hpp"
#include "quantiles_support.hpp"

#include <winnow/select.hpp>

namespace test {

template <class Exec, class Kind>
struct Selecting {
  using T = typename Kind::T;

  static void run(Draw& draw) {
    const Exec exec;
    const Shape shape(draw);
    const Index n = shape.size();
    const auto items = draw.items<T>(n);
    const auto source = Kind::template place<Exec>(draw, shape, items);
    const Index k = draw.size(n + 2);
    const auto check = [&](const auto& best, const Indices& expected) {
      CHECK(identical(to_vector(best.values), gather(items, expected)));
      CHECK(identical(to_vector(best.indices), expected));
    };
    const Index call = draw.below(5);
    CAPTURE(call, shape.rows, shape.columns, k);
    if (call == 0) {
      const Index expected = n == 0 ? winnow::no_index : serial_best(items, 1, true)[0];
      CHECK(winnow::argmax(exec, source).index == expected);
    } else if (call == 1 && k < n) {
      CHECK(identical({winnow::kth_smallest(exec, source, k)},
                      gather(items, {serial_best(items, k + 1).back()})));
    } else if (call <= 2) {
      check(winnow::smallest_k(exec, source, k), serial_best(items, k));
    } else if (call == 3) {
      const Indices offsets = draw.offsets(n);
      check(winnow::smallest_k_per_segment(exec, to_view<Exec>(offsets), source, k),
            serial_winners(items, offsets, [&](Index) { return k; }));
    } else if constexpr (std::is_same_v<Kind, Strided<T>>) {
      check_rows(items, shape, source, k);
    } else {
      const auto rows = winnow::computed(shape.rows, shape.columns, Entry{source, shape.columns});
      check_rows(items, shape, rows, k);
    }
  }

  struct Entry {
    Vector<T, Exec> items;
    Index columns;
    KOKKOS_FUNCTION T operator()(Index row, Index column) const {
      return items(row * columns + column);
    }
  };

  template <class Rows>
  static void check_rows(const std::vector<T>& items, const Shape& shape, const Rows& rows,
                         Index k) {
    Indices offsets;
    for (Index row = 0; row <= shape.rows; ++row) offsets.push_back(row * shape.columns);
    Indices expected = serial_winners(items, offsets, [&](Index) { return k; });
    const auto best = winnow::smallest_k_per_row(Exec(), rows, k);
    CHECK(identical(to_vector(best.values), gather(items, expected)));
    for (Index& index : expected) index %= shape.columns;
    CHECK(identical(to_vector(best.indices), expected));
  }
};

template <class Exec, class /*Kind*/>
struct SelectingAlong {
  static void run(Draw& draw) {
    const Shape drawn(draw);
    const auto items = draw.items<double>(drawn.size());
    const auto matrix = Strided<double>::place<Exec>(draw, drawn, items);
    const Indices shape{drawn.rows, drawn.columns};
    const auto axis = static_cast<int>(draw.below(2));
    if (draw.below(2) == 0) {
      const auto most = winnow::argmax_along(Exec(), matrix, axis);
      check_along(items, shape, axis, 1, most.values, most.indices, true);
    } else {
      const Index k = draw.size(shape[axis]);
      const auto best = winnow::largest_k_along(Exec(), matrix, axis, k);
      check_along(items, shape, axis, std::min(k, shape[axis]), best.values, best.indices, true);
    }
  }
};

SPACE_TEST("drawn cases of selection along an axis") {
  run_cases<TestType, SelectingAlong, Strided<double>>(2);
}

template <class Exec, class Kind>
struct TakingQuantiles {
  static void run(Draw& draw) {
    const Shape shape(draw);
    const auto items = draw.items<typename Kind::T>(shape.size());
    const auto source = Kind::template place<Exec>(draw, shape, items);
    const Index parts = 1 + draw.size(100'000);
    Doubles fractions;
    for (const Index part : draw.numbers(draw.size(40), parts + 1))
      fractions.push_back(static_cast<double>(part) / static_cast<double>(parts));
    const Way way = ways[draw.below(std::size(ways))];
    CAPTURE(way, shape.rows, shape.columns, fractions);
    const winnow::detail::ScopedTuning forced(going(way, default_tuning<Exec>()));
    CHECK(identical(winnow::quantiles(Exec(), source, fractions),
                    serial_quantiles(items, fractions)));
  }
};

SPACE_TEST("drawn cases of quantiles") {
  run_cases<TestType, TakingQuantiles, Flat<float>, Strided<double>>();
}

SPACE_TEST("drawn cases of selection") {
  run_cases<TestType, Selecting, Flat<float>, Flat<std::uint8_t>, Strided<double>>();
}

}  // namespace test
