#include "draw.hpp"
#include "grid_support.hpp"

namespace test {

template <class Exec, class Accumulator>
struct ReplayThrough {
  Replay<Exec> body;
  Accumulator accumulator;

  KOKKOS_FUNCTION void operator()(Index p) const { body(static_cast<int>(p), accumulator); }
};

template <class Operator, class Order>
struct Under {
  using Op = Operator;
  using Layout = Order;
};

template <class Exec, class Kind>
struct Depositing {
  using Op = typename Kind::Op;

  /// Items of one shape or of many, in any order, whose values are whole numbers for a plain sum.
  static Script draw_script(Draw& draw) {
    Script script{};
    for (int d = 0; d < 3; ++d) {
      script.box.begins[d] = draw.below(5) - 3;
      script.box.extents[d] = 1 + draw.size(60);
    }
    const Index binades = draw.size(std::is_same_v<Op, winnow::Exact> ? 40 : 20);
    const auto next_value = [&] {
      const auto whole = static_cast<double>(draw.below(2001) - 1000);
      return std::ldexp(std::is_same_v<Op, winnow::Sum> ? whole : whole / 3,
                        static_cast<int>(draw.below(binades + 1)));
    };
    const auto width = [&] { return 1 + static_cast<int>(draw.size(2)); };
    Kokkos::Array<int, 3> widths{width(), width(), width()};
    const bool varies = draw.below(3) == 0;
    for (const Index corner :
         draw.numbers(draw.below(8) == 0 ? 40'000 : draw.size(5000), script.box.size())) {
      if (varies) widths[0] = width() - 1;
      script.add_item(corner, widths, next_value);
    }
    return script;
  }

  static void run(Draw& draw) {
    const Script script = draw_script(draw);
    CAPTURE(script.items(), script.adds.size(), script.box.size());
    Op op{};
    if constexpr (std::is_same_v<Op, winnow::FixedPoint>) op = winnow::fixed_point(0x1p-10);
    const auto grid = script.box.grid<double, Exec, typename Kind::Layout>();
    const auto rejected = scalar<Exec, Index>(77);
    const auto body = script.body<Exec>();
    if (draw.below(3) != 0) {
      winnow::scatter(Exec(), script.items(), grid, op, body, rejected);
    } else {
      const winnow::Accumulator sums(Exec(), grid, op);
      Kokkos::parallel_for(Range<Exec>(0, script.items()),
                           ReplayThrough<Exec, decltype(sums)>{body, sums});
      sums.finish(Exec(), rejected);
    }
    CHECK(value_of(rejected) == script.strays());
    CHECK(identical(entries_of(grid.view()), std::is_same_v<Op, winnow::FixedPoint>
                                                 ? script.fixed_sums(0x1p-10)
                                                 : script.sums<double>()));
  }
};

SPACE_TEST("drawn deposits onto grids with ghost cells") {
  run_cases<TestType, Depositing, Under<winnow::Sum, Kokkos::LayoutRight>,
            Under<winnow::FixedPoint, Kokkos::LayoutLeft>,
            Under<winnow::Exact, Kokkos::LayoutRight>>(4);
}

}  // namespace test
