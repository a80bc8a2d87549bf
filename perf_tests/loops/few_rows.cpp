// Sums of few items into many bins, as in a time step.
#include "loops.hpp"

namespace perf {
namespace {

template <class T>
struct AddAtomically {
  Vector<int> bins;
  Vector<T> values;
  Vector<T> totals;

  KOKKOS_FUNCTION void operator()(int i) const { Kokkos::atomic_add(&totals(bins(i)), values(i)); }
};

template <class T>
struct AddToSink {
  Vector<int> bins;
  Vector<T> values;

  template <class Sink>
  KOKKOS_FUNCTION void operator()(int i, Sink& sink) const {
    sink.add(bins(i), values(i));
  }
};

/// The items fall into `used` bins that are evenly spread over the target.
struct DrawFewBins {
  Vector<int> bins;
  int used;
  int count;

  KOKKOS_FUNCTION void operator()(int i) const {
    bins(i) = static_cast<int>(used * uniform(i, 5)) * (count / used);
  }
};

template <class T, class... Op>
void add_few(const std::string& id, int n, int count, int used, Op... op) {
  add_row("few-" + id, [=](Contest& contest) {
    const AddAtomically<T> by_hand{Vector<int>("bins", n), make_values<T>(n),
                                   Vector<T>("expected", count)};
    Kokkos::parallel_for(Items(0, n), DrawFewBins{by_hand.bins, used, count});
    const Vector<T> totals("totals", count);
    const Vector<T> expected("expected", count);
    const Kokkos::View<int> rejected("rejected");
    const auto is_right = [&] { return nearly_equal(totals, expected, 1e-4); };
    contest.reset_with([&] {
      Kokkos::deep_copy(by_hand.totals, 0);
      Kokkos::deep_copy(totals, 0);
    });
    contest.time(
        "by hand", [&] { Kokkos::parallel_for(Items(0, n), by_hand); },
        [&] {
          Kokkos::deep_copy(expected, by_hand.totals);
          return true;
        });
    contest.time(
        "winnow",
        [&] { winnow::scatter_add(Exec(), by_hand.bins, by_hand.values, totals, rejected, op...); },
        is_right);
    const AddToSink<T> body{by_hand.bins, by_hand.values};
    const auto last_op = std::get<sizeof...(Op)>(std::tuple(winnow::Sum{}, op...));
    contest.time(
        "winnow scatter", [&] { winnow::scatter(Exec(), n, totals, last_op, body, rejected); },
        is_right);
  });
}

}  // namespace

void add_few_rows() {
  add_few<double>("doubles", 100'000, 100'000, 100'000);
  add_few<double>("doubles-hot", 100'000, 100'000, 6);
  add_few<double>("doubles-1e4", 10'000, 1000, 1000);
  add_few<float>("floats", 100'000, 10'000'000, 10'000'000);
  add_few<float>("floats-hot", 100'000, 10'000'000, 16);
  add_few<float>("floats-1e6", 1'000'000, 100'000'000, 100'000'000);
  add_few<double>("exact", 1000, 1 << 25, 1 << 25, winnow::exact);
  add_few<double>("exact-1e5", 100'000, 1 << 25, 1 << 25, winnow::exact);
}

}  // namespace perf
