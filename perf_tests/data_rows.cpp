// Each call on ordinary data that is not uniform, beside itself on uniform data of the same size.
// Results are checked by the tests, which draw the same kinds of data.
#include "data.hpp"

#include <winnow/winnow.hpp>

namespace perf {
namespace {

enum class Data { uniform, ascending, descending, in_steps, equal, mostly_nan, all_binades };

constexpr std::pair<Data, const char*> named_data[] = {
    {Data::ascending, "ascending"}, {Data::descending, "descending"},
    {Data::in_steps, "in-steps"},   {Data::equal, "equal"},
    {Data::mostly_nan, "nan"},      {Data::all_binades, "binades"}};

/// Rows of `length` values. All but the last two kinds lie in [0, scale).
template <class T>
Vector<T> make_data(Data data, Index n, Index length, double scale) {
  Vector<T> values("values", n);
  Kokkos::parallel_for(
      Range(0, n), KOKKOS_LAMBDA(Index i) {
        constexpr int steps = 100;
        constexpr double binades = sizeof(T) == sizeof(double) ? 2000 : 240;
        const double along = static_cast<double>(i % length) / static_cast<double>(length);
        double x = uniform(i);
        if (data == Data::ascending) x = along;
        if (data == Data::descending) x = 0.999 * (1 - along);
        if (data == Data::in_steps) x = (steps - 1 - floor(along * steps) + x) / steps;
        if (data == Data::equal) x = 0.5;
        if (data == Data::mostly_nan && uniform(i, 2) < 0.6) x = nan("");
        if (data == Data::all_binades) x = (1 + x) * exp2(floor((uniform(i, 2) - 0.5) * binades));
        values(i) = static_cast<T>(scale * x);
      });
  return values;
}

/// `prepare()` returns what makes the call on a View of T.
template <class T, class Prepare>
void add_call(const std::string& call, Index n, Index length, double scale,
              const Prepare& prepare) {
  for (const auto& named : named_data) {
    const Data data = named.first;
    if (std::is_integral_v<T> && data >= Data::mostly_nan) continue;
    add_row("data-" + call + "-" + named.second, [=](Contest& contest) {
      const auto run = prepare();
      for (const Data each : {data, Data::uniform}) {
        const auto items = make_data<T>(each, n, length, scale);
        contest.time(
            each == data ? "winnow" : "uniform", [&] { run(items); }, [] { return true; });
      }
    });
  }
}

constexpr Index many = large / 4;

void add_top_k(const std::string& call, Index rows, Index length, Index k) {
  add_call<float>(call, rows * length, length, 1, [=] {
    const Vector<float> values("values", rows * k);
    const Vector<int> indices("indices", rows * k);
    return [=](const Vector<float>& items) {
      if (rows == 1) return winnow::smallest_k(Exec(), items, values, indices);
      using Floats = Kokkos::View<float**, Kokkos::LayoutRight>;
      winnow::smallest_k_per_row(Exec(), Floats(items.data(), rows, length),
                                 Floats(values.data(), rows, k),
                                 Kokkos::View<int**, Kokkos::LayoutRight>(indices.data(), rows, k));
    };
  });
}

template <class T>
void add_sums(const std::string& call, int bins) {
  add_call<int>(call, many, many, bins, [=] {
    const auto values = make_values<T>(many);
    const Vector<T> totals("totals", bins);
    const Kokkos::View<int> rejected("rejected");
    return [=](const Vector<int>& keys) {
      winnow::scatter_add(Exec(), keys, values, totals, rejected);
    };
  });
}

void add_exact_sums(const std::string& call, Index n, int bins) {
  add_call<double>(call, n, n, 1, [=] {
    const auto keys = make_values<int>(n, Pattern::random, bins, 3);
    const Vector<double> totals("totals", bins);
    const Kokkos::View<int> rejected("rejected");
    return [=](const Vector<double>& values) {
      winnow::scatter_add(Exec(), keys, values, totals, rejected, winnow::exact);
    };
  });
}

/// Each row falls or rises like the whole.
void add_left_rows(const std::string& call, Index length, Index k) {
  add_call<float>(call, many, many, 1, [=] {
    using Floats = Kokkos::View<float**, Kokkos::LayoutLeft>;
    const Floats values("values", many / length, k);
    const Kokkos::View<int**, Kokkos::LayoutLeft> indices("indices", many / length, k);
    return [=](const Vector<float>& items) {
      winnow::smallest_k_per_row(Exec(), Floats(items.data(), many / length, length), values,
                                 indices);
    };
  });
}

void add_buckets(const std::string& call, Index n, int buckets) {
  add_call<int>(call, n, n, buckets, [=] {
    const Vector<int> offsets("offsets", buckets + 1);
    const Vector<int> indices("indices", n);
    const Kokkos::View<int> rejected("rejected");
    return [=](const Vector<int>& keys) {
      winnow::bucket_by(Exec(), keys, offsets, indices, rejected);
    };
  });
}

/// The uniform source is the same memory as one of rank 1.
void add_thin_mesh(const std::string& shape, Index first, Index second, Index third) {
  add_row("data-find-left-" + shape, [=](Contest& contest) {
    const auto flat = make_values<float>(first * second * third);
    const Kokkos::View<float***, Kokkos::LayoutLeft> mesh(flat.data(), first, second, third);
    const Vector<int> hits("hits", flat.size() / 50);
    const Kokkos::View<int> count("count");
    const auto time = [&](const char* name, const auto& source) {
      contest.time(
          name, [&] { winnow::find_indices(Exec(), source, winnow::less_than(0.01), hits, count); },
          [] { return true; });
    };
    time("winnow", mesh);
    time("uniform", flat);
  });
}

}  // namespace

void add_data_rows() {
  add_top_k("topk-10", 1, many, 10);
  add_top_k("topk-190-of-1m", 1, 1 << 20, 190);
  add_top_k("topk-5000", 1, many, 5000);
  add_top_k("rows-4096-32", many / 4096, 4096, 32);
  add_top_k("rows-1m-5000", many >> 20, 1 << 20, 5000);
  add_left_rows("rows-left-1024-16", 1024, 16);
  add_call<float>("median", many, many, 1, [] {
    return [](const Vector<float>& items) { winnow::kth_smallest(Exec(), items, many / 2); };
  });
  add_call<float>("quantiles", many, many, 1, [] {
    return [](const Vector<float>& items) { winnow::quantiles(Exec(), items, {0.05, 0.5, 0.95}); };
  });
  add_thin_mesh("thin-first", 4, 2048, many >> 13);
  add_thin_mesh("thin-second", 2048, 4, many >> 13);
  add_thin_mesh("thin-third", 2048, many >> 13, 4);
  add_thin_mesh("thin-second-and-third", many >> 4, 4, 4);
  add_sums<float>("add-floats-4096", 4096);
  add_sums<float>("add-floats-1m", 1 << 20);
  add_sums<double>("add-4096", 4096);
  add_exact_sums("exact-4096", many, 4096);
  add_exact_sums("exact-16384-items", 16384, 1000);
  add_buckets("bucket-27", many / 4, 27);
  add_buckets("bucket-1e5", 1'000'000, 100'000);
}

}  // namespace perf
