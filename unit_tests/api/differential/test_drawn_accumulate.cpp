#include "draw.hpp"
#include "exact_support.hpp"
#include "histogram_support.hpp"

#include <winnow/accumulate.hpp>

namespace test {

template <class Exec, class Kind>
struct Accumulating {
  using T = typename Kind::T;

  /// Bins of which some may not exist, and a target that already holds something.
  struct Case {
    Shape shape;
    Index n_bins;
    std::vector<int> bins;
    Index strays = 0;
    std::vector<T> expected;

    explicit Case(Draw& draw)
        : shape(draw), n_bins(1 + draw.size(draw.below(16) == 0 ? 5'000'000 : 100'000)) {
      const Indices numbers = draw.numbers(shape.size(), n_bins + draw.below(2));
      bins.assign(numbers.begin(), numbers.end());
      strays = std::count(bins.begin(), bins.end(), n_bins);
      expected.assign(n_bins + 1, static_cast<T>(draw.below(3)));
    }
  };

  static void run(Draw& draw) {
    const Exec exec;
    Case drawn(draw);
    auto& [shape, n_bins, bins, strays, expected] = drawn;
    const Index n = shape.size();
    const Index call = draw.below(5);
    CAPTURE(call, drawn.shape.rows, drawn.shape.columns, drawn.n_bins);
    const auto bin_source = Kind::template place<Exec>(draw, shape, bins);
    const auto target = to_view<Exec>(std::vector<T>(n_bins, expected[0]));
    const auto rejected = scalar<Exec, Index>(77);
    auto values = draw.items<T>(n, call == 1);
    if (call == 2 && std::is_floating_point_v<T>) scale(draw, values);
    const auto source = Kind::template place<Exec>(draw, shape, values);
    if (call == 1) {
      const Vector<Index, Exec> indices("indices", n_bins);
      winnow::scatter_argmin(exec, bin_source, source, target, indices, rejected);
      CHECK(value_of(rejected) == strays);
      CHECK(identical(to_vector(indices), serial_argmins(drawn, values)));
      return;
    }
    if (call == 0) {
      winnow::scatter_add(exec, bin_source, source, target, rejected);
    } else if (call == 2) {
      winnow::scatter_add(exec, bin_source, source, target, rejected, winnow::exact);
    } else {
      add_in_kernel(to_view<Exec>(bins), to_view<Exec>(values), target, rejected, call == 3);
    }
    // Whole numbers of this size have the same sum in every order.
    if (call == 2 && std::is_floating_point_v<T>) {
      if constexpr (std::is_floating_point_v<T>) expected = serial_exact(bins, values, expected);
    } else {
      expected = serial_sums(drawn, values);
    }
    expected.pop_back();
    CHECK(value_of(rejected) == strays);
    CHECK(identical(to_vector(target), expected));
  }

  static void scale(Draw& draw, std::vector<T>& values) {
    const Index binades = draw.size(std::numeric_limits<T>::max_exponent - 50);
    for (T& value : values)
      value = static_cast<T>(
          std::ldexp(value / 3.0, static_cast<int>(draw.below(2 * binades + 1) - binades)));
  }

  static std::vector<T> serial_sums(const Case& drawn, const std::vector<T>& values) {
    Indices sums(drawn.expected.begin(), drawn.expected.end());
    for (std::size_t i = 0; i < values.size(); ++i)
      sums[drawn.bins[i]] += static_cast<Index>(values[i]);
    return {sums.begin(), sums.end()};
  }

  static Indices serial_argmins(const Case& drawn, const std::vector<T>& values) {
    Indices best(drawn.n_bins + 1, winnow::no_index);
    for (const Index i : serial_best(values, std::ssize(values))) {
      if (best[drawn.bins[i]] == winnow::no_index) best[drawn.bins[i]] = i;
    }
    best.pop_back();
    return best;
  }

  static void add_in_kernel(const Vector<int, Exec>& bins, const Vector<T, Exec>& values,
                            const Vector<T, Exec>& target, const Scalar<Index, Exec>& rejected,
                            bool by_sink) {
    const Range<Exec> all(0, bins.size());
    if (by_sink) {
      const auto body = KOKKOS_LAMBDA(Index i, winnow::Sink<T> & sink) {
        sink.add(bins(i), values(i));
      };
      return winnow::scatter(Exec(), all, target, winnow::Sum{}, body, rejected);
    }
    const winnow::Accumulator accumulator(Exec(), target);
    Kokkos::parallel_for(
        all, KOKKOS_LAMBDA(Index i) { accumulator.add(bins(i), values(i)); });
    accumulator.finish(Exec(), rejected);
  }
};

template <class Exec, class Kind>
struct Counting {
  using T = typename Kind::T;

  static void run(Draw& draw) {
    const Shape shape(draw);
    const auto items = draw.items<T>(shape.size());
    auto edges = draw.items<T>(2 + draw.size(70'000), false);
    std::sort(edges.begin(), edges.end());
    const auto found = winnow::histogram(Exec(), Kind::template place<Exec>(draw, shape, items),
                                         winnow::bin_edges(to_view<Exec>(edges)));
    CHECK(identical(flattened(found), serial_histogram(items, edges)));
  }
};

SPACE_TEST("drawn cases of accumulation") {
  run_cases<TestType, Accumulating, Flat<float>, Flat<Index>, Strided<double>>();
}

SPACE_TEST("drawn cases of histograms") { run_cases<TestType, Counting, Flat<float>>(); }

}  // namespace test
