// The rows of find_indices, find_coordinates, copy_if, count_if and make_mask.
#include "cub_peers.hpp"
#include "data.hpp"

#include <winnow/compact.hpp>

#include <Kokkos_Bitset.hpp>

#if KOKKOS_VERSION >= 30700
#include <Kokkos_StdAlgorithms.hpp>
#endif

namespace perf {

/// Values of which about `density` lie below `limit`, and those hits' indices as found by the usual
/// Kokkos scan.
template <class T>
struct Hits {
  static constexpr double scale = std::is_integral_v<T> ? 100 : 1;

  Vector<T> values;
  T limit;
  Index n;
  Vector<int> indices;
  Index count = 0;

  Hits(Index size, double density, Pattern pattern = Pattern::random)
      : values(make_values<T>(size, pattern, scale)),
        limit(static_cast<T>(density * scale)),
        n(size),
        indices("indices", size) {
    const Kokkos::View<int> total("total");
    scan(indices, total);
    count = value_of(total);
  }

  /// Writes the hits' values to a View of T, and else their indices.
  template <class Out>
  void scan(const Vector<Out>& out, const Kokkos::View<int>& total) const {
    const auto in = values;
    const T below = limit;
    const Index last = n - 1;
    Kokkos::parallel_scan(
        Range(0, n), KOKKOS_LAMBDA(Index i, int& slot, bool final) {
          if (in(i) < below) {
            if (final)
              out(slot) = std::is_same_v<Out, T> ? static_cast<Out>(in(i)) : static_cast<Out>(i);
            ++slot;
          }
          if (final && i == last) total() = slot;
        });
  }

  void append_atomically(const Vector<int>& out, const Kokkos::View<int>& total) const {
    const auto in = values;
    const T below = limit;
    Kokkos::deep_copy(Exec(), total, 0);
    Kokkos::parallel_for(
        Range(0, n), KOKKOS_LAMBDA(Index i) {
          if (in(i) < below) out(Kokkos::atomic_fetch_add(&total(), 1)) = static_cast<int>(i);
        });
  }

  Index bytes() const { return n * static_cast<Index>(sizeof(T)); }
};

/// The outputs of a row, and the check of them.
template <class T>
struct Output {
  Vector<T> expected;
  Index expected_count;
  Vector<T> out{"out", static_cast<std::size_t>(expected_count)};
  Kokkos::View<int> count{"count"};

  Contest::Check checked_by(Contest& contest) const {
    contest.reset_with([*this] {
      Kokkos::deep_copy(out, T{});
      Kokkos::deep_copy(count, -1);
    });
    return [*this] {
      return value_of(count) == expected_count && agree(out, expected, expected_count);
    };
  }
};

template <class T>
void time_find_peers(Contest& contest, const Hits<T>& hits, const Output<int>& output) {
  const auto check = output.checked_by(contest);
  contest.time_floor(hits.bytes(), hits.count * static_cast<Index>(sizeof(int)));
  contest.time(
      "scan", [&] { hits.scan(output.out, output.count); }, check);
  contest.time(
      "atomic", [&] { hits.append_atomically(output.out, output.count); },
      [&] { return value_of(output.count) == hits.count; });
  if constexpr (cub_peer::available_for<T>) {
    contest.time("cub",
                 cub_peer::find_indices(hits.values.data(), hits.n, hits.limit, output.out.data(),
                                        output.count.data()),
                 check);
  }
}

template <class T>
void find_row(Contest& contest, Index n, double density, Pattern pattern = Pattern::random) {
  const Hits<T> hits(n, density, pattern);
  const Output<int> output{hits.indices, hits.count};
  const auto check = output.checked_by(contest);
  const auto below = winnow::less_than(hits.limit);
  const auto find_in = [&](const auto& source) {
    winnow::find_indices(Exec(), source, below, output.out, output.count);
  };
  contest.time(
      "winnow", [&] { find_in(hits.values); }, check);
  if constexpr (std::is_same_v<T, float>) {
    contest.time(
        "winnow computed", [&] { find_in(winnow::computed(n, Load<T>{hits.values.data()})); },
        check);
    Vector<Index> found;
    contest.time(
        "winnow returning", [&] { found = winnow::find_indices(Exec(), hits.values, below); },
        [&] { return agree(found, hits.indices, hits.count); });
  }
  time_find_peers(contest, hits, output);
}

/// The peers read a flat, row-major copy of the matrix.
template <class Layout>
void matrix_row(Contest& contest, Index rows, Index columns, double density) {
  const Hits<double> hits(rows * columns, density);
  const Kokkos::View<double**, Layout> matrix("matrix", rows, columns);
  const double* row_major = hits.values.data();
  Kokkos::parallel_for(
      Range(0, hits.n),
      KOKKOS_LAMBDA(Index i) { matrix(i / columns, i % columns) = row_major[i]; });
  const Kokkos::View<int**> found("found", hits.count, 2);
  const Output<int> output{hits.indices, hits.count};
  const auto index_of = KOKKOS_LAMBDA(Index hit) {
    return found(hit, 0) * columns + found(hit, 1);
  };
  contest.time(
      "winnow",
      [&] {
        winnow::find_coordinates(Exec(), matrix, winnow::less_than(hits.limit), found,
                                 output.count);
      },
      [&] {
        return value_of(output.count) == hits.count && agree(index_of, hits.indices, hits.count);
      });
  time_find_peers(contest, hits, output);
}

template <class T>
void copy_row(Contest& contest, Index n, double density) {
  const Hits<T> hits(n, density);
  const Output<T> output{Vector<T>("expected", hits.count), hits.count};
  hits.scan(output.expected, output.count);
  const auto check = output.checked_by(contest);
  const auto below = winnow::less_than(hits.limit);
  contest.time(
      "winnow", [&] { winnow::copy_if(Exec(), hits.values, below, output.out, output.count); },
      check);
  contest.time_floor(hits.bytes(), hits.count * static_cast<Index>(sizeof(T)));
  contest.time(
      "scan", [&] { hits.scan(output.out, output.count); }, check);
#if KOKKOS_VERSION >= 30700
  contest.time(
      "copy_if",
      [&] { Kokkos::Experimental::copy_if(Exec(), hits.values, output.out, Below<T>{hits.limit}); },
      [&] { return agree(output.out, output.expected, hits.count); });
#endif
  if constexpr (cub_peer::available) {
    contest.time("cub",
                 cub_peer::copy_if(hits.values.data(), n, hits.limit, output.out.data(),
                                   output.count.data()),
                 check);
  }
}

/// A subview that starts one item into its allocation, so that no vector load is aligned.
template <class T>
void unaligned_row(Contest& contest, Index n) {
  const Hits<T> hits(n, 0.01);
  const Vector<T> longer("longer", n + 1);
  const auto shifted = Kokkos::subview(longer, std::pair<Index, Index>(1, n + 1));
  Kokkos::deep_copy(shifted, hits.values);
  const Output<int> output{hits.indices, hits.count};
  contest.time(
      "winnow",
      [&] {
        winnow::find_indices(Exec(), shifted, winnow::less_than(hits.limit), output.out,
                             output.count);
      },
      output.checked_by(contest));
  time_find_peers(contest, hits, output);
}

void mask_row(Contest& contest, Index n) {
  const auto values = make_values<float>(n);
  const winnow::BitMask<> mask(Exec(), "mask", n);
  Kokkos::Bitset<Exec> bitset(static_cast<unsigned>(n));
  const auto expected = KOKKOS_LAMBDA(Index i) { return values(i) < 0.5F; };
  const auto in_mask = KOKKOS_LAMBDA(Index i) { return mask.test(i); };
  const auto in_bitset = KOKKOS_LAMBDA(Index i) { return bitset.test(static_cast<unsigned>(i)); };
  const auto set_bit = KOKKOS_LAMBDA(Index i) {
    if (values(i) < 0.5F) bitset.set(static_cast<unsigned>(i));
  };
  contest.time(
      "winnow", [&] { winnow::make_mask(Exec(), values, winnow::less_than(0.5F), mask); },
      [&] { return agree(in_mask, expected, n); });
  contest.time_floor(n * 4, n / 8);
  contest.time(
      "Bitset",
      [&] {
        bitset.clear();
        Kokkos::parallel_for(Range(0, n), set_bit);
      },
      [&] { return agree(in_bitset, expected, n); });
}

void count_row(Contest& contest, Index n) {
  const Hits<float> hits(n, 0.5);
  const auto values = hits.values;
  const Kokkos::View<int> count("count");
  const auto add_hit = KOKKOS_LAMBDA(Index i, int& sum) { sum += values(i) < 0.5F ? 1 : 0; };
  const auto check = [&] { return value_of(count) == hits.count; };
  contest.reset_with([&] { Kokkos::deep_copy(count, -1); });
  contest.time(
      "winnow", [&] { winnow::count_if(Exec(), values, winnow::less_than(0.5F), count); }, check);
  contest.time_floor(hits.bytes(), 0);
  contest.time(
      "reduce", [&] { Kokkos::parallel_reduce(Range(0, n), add_hit, count); }, check);
}

void add_compact_rows() {
  using Left = Kokkos::LayoutLeft;
  using Right = Kokkos::LayoutRight;
  constexpr Index side = on_gpu ? 15000 : 7500;
  constexpr double forty_hits = 40.0 / (side * side);
  add_row("find-matrix", [](Contest& c) { matrix_row<Right>(c, side, side, forty_hits); });
  add_row("find-matrix-left", [](Contest& c) { matrix_row<Left>(c, side, side, forty_hits); });
  add_row("find-1pct", [](Contest& c) { find_row<float>(c, large, 0.01); });
  add_row("find-50pct", [](Contest& c) { find_row<float>(c, large, 0.5); });
  add_row("find-bytes", [](Contest& c) { find_row<std::uint8_t>(c, 4 * large, 0.01); });
  add_row("find-1e4", [](Contest& c) { find_row<float>(c, 10'000, 0.01); });
  add_row("find-1e6", [](Contest& c) { find_row<float>(c, 1'000'000, 0.01); });
  add_row("copy-1pct", [](Contest& c) { copy_row<float>(c, large, 0.01); });
  add_row("copy-50pct", [](Contest& c) { copy_row<float>(c, large, 0.5); });
  add_row("mask-50pct", [](Contest& c) { mask_row(c, large); });
  add_row("count-if", [](Contest& c) { count_row(c, large); });

  add_row("other-find-1e5", [](Contest& c) { find_row<float>(c, 100'003, 0.3); });
  add_row("other-find-1e7", [](Contest& c) { find_row<float>(c, 10'000'019, 0.1); });
  add_row("other-find-all", [](Contest& c) { find_row<float>(c, large, 1.5); });
  add_row("other-find-runs", [](Contest& c) { find_row<float>(c, large, 0.05, Pattern::in_runs); });
  add_row("other-find-int16", [](Contest& c) { find_row<std::int16_t>(c, large, 0.1); });
  add_row("other-find-half", [](Contest& c) { find_row<Half>(c, large, 0.1); });
  add_row("other-find-unaligned", [](Contest& c) { unaligned_row<float>(c, large); });
  add_row("other-find-unaligned-bytes", [](Contest& c) { unaligned_row<std::uint8_t>(c, large); });
  add_row("other-find-left-20pct", [](Contest& c) { matrix_row<Left>(c, 9001, 7001, 0.2); });
  add_row("other-find-left-tall", [](Contest& c) { matrix_row<Left>(c, large / 16, 3, 0.01); });
  add_row("other-find-left-wide", [](Contest& c) { matrix_row<Left>(c, 3, large / 16, 0.01); });
  add_row("other-copy-1e6", [](Contest& c) { copy_row<float>(c, 1'000'000, 0.3); });
  add_row("other-copy-10pct", [](Contest& c) { copy_row<float>(c, large, 0.1); });
  add_row("other-copy-95pct", [](Contest& c) { copy_row<float>(c, large, 0.95); });
  add_row("other-copy-double", [](Contest& c) { copy_row<double>(c, large / 2, 0.3); });
  add_row("other-copy-bytes", [](Contest& c) { copy_row<std::uint8_t>(c, large, 0.3); });
}

}  // namespace perf
