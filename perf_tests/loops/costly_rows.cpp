// Functions that are real work, beside a thread per item.
#include "loops.hpp"

#include <winnow/compact.hpp>
#include <winnow/select.hpp>

namespace perf {
namespace {

/// The squared difference between a patch of 32 x 32 pixels and the image at each place.
struct Patch {
  Vector<float> image = make_values<float>(Index{10} << 20);

  KOKKOS_FUNCTION float operator()(Index i) const {
    float sum = 0;
    for (int row = 0; row < 32; ++row) {
      for (int column = 0; column < 32; ++column) {
        const float apart = image(i + 3000 * row + column) - image(32 * row + column + 7);
        sum += apart * apart;
      }
    }
    return sum;
  }
};

/// 240 sines over 12 live values. With `is_uneven`, a hundredth as many for most stretches of
/// items.
struct Orbit {
  bool is_uneven = false;

  KOKKOS_FUNCTION double operator()(Index i) const {
    double state[12];
    for (int j = 0; j < 12; ++j) state[j] = uniform(i, 1) + j;
    const int steps = !is_uneven ? 20 : i / 1000 % 8 == 7 ? 100 : 1;
    for (int step = 0; step < steps; ++step) {
      for (int j = 0; j < 12; ++j) state[j] += 0.3 * sin(state[(j + 1) % 12]);
    }
    return state[0] + state[6];
  }
};

struct CheapItem {
  Vector<float> values = make_values<float>(Index{10} << 20);

  KOKKOS_FUNCTION float operator()(Index i) const { return values(i); }
};

template <class Function, class T = std::invoke_result_t<Function, Index>>
struct Store {
  Function function;
  Vector<T> values;

  KOKKOS_FUNCTION void operator()(int i) const { values(i) = function(i); }
};

template <class Function, class T = std::invoke_result_t<Function, Index>>
struct Least {
  Function function;

  KOKKOS_FUNCTION void operator()(int i, typename Kokkos::MinLoc<T, int>::value_type& best) const {
    const T value = function(i);
    if (value >= best.val) return;
    best.val = value;
    best.loc = i;
  }
};

template <class Function>
struct Append {
  Function function;
  double limit;
  Vector<int> hits;
  Kokkos::View<int> count;

  KOKKOS_FUNCTION void operator()(int i) const {
    if (function(i) < limit) hits(Kokkos::atomic_fetch_add(&count(), 1)) = i;
  }
};

bool unchecked() { return true; }

template <class Function>
void argmin_row(Contest& contest, int n, const Function& function) {
  using T = std::invoke_result_t<Function, Index>;
  typename Kokkos::MinLoc<T, int>::value_type least;
  contest.time(
      "by hand",
      [&] {
        Kokkos::parallel_reduce(Items(0, n), Least<Function>{function},
                                Kokkos::MinLoc<T, int>(least));
      },
      unchecked);
  T found = 0;
  contest.time(
      "winnow", [&] { found = winnow::argmin(Exec(), winnow::computed(n, function)).value; },
      [&] { return found == least.val; });
}

/// By hand, the values are stored for Winnow's own call on a View.
void topk_row(Contest& contest, int n, int k) {
  const Store<Orbit> store{{}, Vector<double>("stored", n)};
  const Vector<double> values("values", k);
  const Vector<int> expected("expected", k);
  const Vector<int> indices("indices", k);
  contest.time(
      "by hand",
      [&] {
        Kokkos::parallel_for(Items(0, n), store);
        winnow::smallest_k(Exec(), store.values, values, expected);
      },
      unchecked);
  contest.time(
      "winnow", [&] { winnow::smallest_k(Exec(), winnow::computed(n, Orbit{}), values, indices); },
      [&] { return agree(indices, expected, k); });
}

void kth_row(Contest& contest, int n) {
  const Store<Orbit> store{{}, Vector<double>("stored", n)};
  double expected = 0;
  double found = 0;
  contest.time(
      "by hand",
      [&] {
        Kokkos::parallel_for(Items(0, n), store);
        expected = winnow::kth_smallest(Exec(), store.values, n / 2);
      },
      unchecked);
  contest.time(
      "winnow", [&] { found = winnow::kth_smallest(Exec(), winnow::computed(n, Orbit{}), n / 2); },
      [&] { return found == expected; });
}

/// About 5% of the items, and their number on the host.
template <class Function, class Source>
void find_row(Contest& contest, int n, const Function& function, const Source& source) {
  const double limit = winnow::kth_smallest(Exec(), source, n / 20);
  const Append<Function> append{function, limit, Vector<int>("hits", n),
                                Kokkos::View<int>("count")};
  int expected = 0;
  contest.time(
      "by hand",
      [&] {
        Kokkos::deep_copy(Exec(), append.count, 0);
        Kokkos::parallel_for(Items(0, n), append);
        Kokkos::deep_copy(expected, append.count);
      },
      unchecked);
  Vector<int> hits;
  Index count = 0;
  contest.time(
      "winnow",
      [&] {
        count =
            winnow::find_indices(Exec(), source, winnow::less_than(limit), winnow::growing(hits));
      },
      [&] { return count == expected; });
}

struct EmitOrbit {
  Vector<double> out;

  KOKKOS_FUNCTION void operator()(Index slot, Index i) const { out(slot) = Orbit{}(i); }
};

struct EmitListed {
  EmitOrbit emit;
  Vector<int> hits;

  KOKKOS_FUNCTION void operator()(int slot) const { emit(slot, hits(slot)); }
};

/// A tenth of the items are hits. By hand, Winnow lists them for a thread each.
void emit_row(Contest& contest, int n) {
  const auto values = make_values<float>(n);
  const auto is_hit = winnow::less_than(0.1);
  const EmitOrbit expected{Vector<double>("expected", n)};
  const EmitOrbit emit{Vector<double>("out", n)};
  Vector<int> hits;
  contest.time(
      "by hand",
      [&] {
        const Index count = winnow::find_indices(Exec(), values, is_hit, winnow::growing(hits));
        Kokkos::parallel_for(Items(0, static_cast<int>(count)), EmitListed{expected, hits});
      },
      unchecked);
  contest.time(
      "winnow", [&] { winnow::for_each_hit(Exec(), values, is_hit, emit); },
      [&] { return agree(emit.out, expected.out, n); });
}

void histogram_row(Contest& contest, int n) {
  const Store<Orbit> store{{}, Vector<double>("stored", n)};
  const auto axis = winnow::uniform_bins(100, -5.0, 25.0);
  const Vector<Index> expected("expected", 100);
  const Vector<Index> counts("counts", 100);
  const Vector<Index> outliers("outliers", 3);
  contest.time(
      "by hand",
      [&] {
        Kokkos::deep_copy(Exec(), expected, 0);
        Kokkos::parallel_for(Items(0, n), store);
        winnow::histogram(Exec(), store.values, axis, expected, outliers);
      },
      unchecked);
  contest.time(
      "winnow",
      [&] {
        Kokkos::deep_copy(Exec(), counts, 0);
        winnow::histogram(Exec(), winnow::computed(n, Orbit{}), axis, counts, outliers);
      },
      [&] { return agree(counts, expected, 100); });
}

}  // namespace

void add_costly_rows() {
  for (int power = 3, n = 1000; power <= (on_gpu ? 8 : 5); ++power, n *= 10) {
    const std::string size = std::string("-1e").append(std::to_string(power));
    add_row("costly-topk-10" + size, [=](Contest& c) { topk_row(c, n, 10); });
    add_row("costly-kth" + size, [=](Contest& c) { kth_row(c, n); });
    add_row("costly-find" + size,
            [=](Contest& c) { find_row(c, n, Orbit{}, winnow::computed(n, Orbit{})); });
    if (power == 3 || power == 8) continue;
    add_row("costly-topk-2000" + size, [=](Contest& c) { topk_row(c, n, 2000); });
    add_row("costly-argmin-patch" + size, [=](Contest& c) { argmin_row(c, n, Patch{}); });
    add_row("costly-argmin-uneven" + size, [=](Contest& c) { argmin_row(c, n, Orbit{true}); });
    add_row("costly-emit" + size, [=](Contest& c) { emit_row(c, n); });
    add_row("costly-histogram" + size, [=](Contest& c) { histogram_row(c, n); });
    add_row("costly-find-cheap" + size, [=](Contest& c) {
      const CheapItem load;
      find_row(c, n, load, winnow::computed(n, load));
    });
    add_row("step-find" + size, [=](Contest& c) {
      const CheapItem load{make_values<float>(n)};
      find_row(c, n, load, load.values);
    });
  }
}

}  // namespace perf
