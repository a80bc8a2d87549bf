// The calls of a particle step at each size, beside loops by hand.
#include "../by_hand.hpp"
#include "scaling.hpp"

#include <winnow/compact.hpp>
#include <winnow/select.hpp>

namespace perf::scaling {

/// Lists the items of a segment that lie in the lower half.
struct LowItems {
  Vector<int> offsets;
  Vector<float> field;

  template <class List>
  KOKKOS_FUNCTION void operator()(int segment, List& list) const {
    const int last = offsets(segment + 1);
    for (int i = offsets(segment); i < last; ++i) {
      if (field(i) < 0.5F) list.push(i);
    }
  }
};

void lists_row(Contest& contest, Index n) {
  const LowItems body{make_offsets(n), make_field(n)};
  const Index lists = std::ssize(body.offsets) - 1;
  const Vector<int> offsets("offsets", lists + 1);
  Vector<int> values("values", winnow::count_if(Exec(), body.field, winnow::less_than(0.5F)));
  const auto call = [&] {
    winnow::make_lists(Exec(), lists, body, offsets, winnow::growing(values));
  };
  const Forms forms(contest, values, call);
  forms.time("by hand", values, [&] { lists_by_hand(body, offsets, values); });
  contest.time_floor(4 * (n + lists), 4 * (std::ssize(values) + lists));
}

/// Packs and moves one number per item.
struct Charges {
  Vector<float> all;
  Vector<float> packed;

  KOKKOS_FUNCTION void operator()(Index slot, Index i) const { packed(slot) = all(i); }
  KOKKOS_FUNCTION void move(int from, int to) const { all(to) = all(from); }
};

/// What decides the removal stays in place, so that every run makes the same moves.
void removal_row(Contest& contest, Index n) {
  constexpr float low = 0.05F;
  const auto field = make_field(n);
  const Index leaving = winnow::count_if(Exec(), field, winnow::less_than(low));
  const Charges charges{make_values<float>(n), Vector<float>("packed", leaving)};
  const RemovalByHand by_hand{static_cast<int>(leaving)};
  Index staying = 0;
  const auto time = [&](const char* name, const auto& remove) {
    contest.time(
        name, [&] { staying = remove(); }, [&] { return staying == n - leaving; });
  };
  time("winnow", [&] {
    return winnow::remove_if(Exec(), field, winnow::less_than(low), winnow::arrays(charges.all),
                             charges);
  });
  contest.record_scratch();
  time("by hand", [&] { return by_hand.remove(charges, field.data(), low, static_cast<int>(n)); });
  contest.time_floor(4 * n + 8 * leaving, 8 * leaving);
}

void padded_cells_row(Contest& contest, Index n) {
  const Index n_cells = n / 10;
  const auto cells = make_cells(n, n_cells);
  const Kokkos::View<int**> table("table", n_cells, 32);
  const Vector<int> lengths("lengths", n_cells);
  const Kokkos::View<int> longest("longest");
  const Kokkos::View<int> rejected("rejected");
  const auto call = [&] { winnow::bucket_by(Exec(), cells, table, lengths, longest, rejected); };
  const Forms forms(contest, lengths, call);
  forms.time("by hand", lengths,
             [&] { table_by_hand(cells, static_cast<int>(n), table, lengths, longest); });
  contest.time_floor(4 * n, 4 * (n + n_cells));
}

template <int K>
void along_row(Contest& contest, Index n) {
  const auto field = make_field(n);
  const auto matrix = as_matrix(field);
  const auto rows = static_cast<int>(n / columns);
  const Kokkos::View<float**> values("values", rows, K);
  const Kokkos::View<int**> indices("indices", rows, K);
  const auto stride = static_cast<Index>(indices.stride(1));
  const auto search = KOKKOS_LAMBDA(int row) {
    keep_smallest<K>(
        columns, [&](int column) { return matrix(row, column); }, &indices(row, 0), stride);
  };
  const auto call = [&] { winnow::smallest_k_along(Exec(), matrix, 1, values, indices); };
  const Forms forms(contest, indices, call);
  forms.time("by hand", indices, [&] { Kokkos::parallel_for(Items(0, rows), search); });
  contest.time_floor(4 * n, Index{8} * K * rows);
}

void segment_least_row(Contest& contest, Index n) {
  const auto field = make_field(n);
  const auto offsets = make_offsets(n);
  const Index segments = std::ssize(offsets) - 1;
  const Vector<float> values("values", segments);
  const Vector<int> indices("indices", segments);
  const Kokkos::View<int> count("count");
  const auto call = [&] {
    winnow::argmin_per_segment(Exec(), offsets, field, values, indices, count);
  };
  const Forms forms(contest, indices, call);
  forms.time("by hand", indices, [&] { least_by_hand(offsets, field, indices); });
  if constexpr (cub_peer::available)
    forms.time_unlike("cub", cub_peer::argmin_per_segment(field.data(), offsets.data(), segments));
  contest.time_floor(4 * (n + segments), 8 * segments);
}

void median_and_tails_row(Contest& contest, Index n) {
  const auto field = make_field(n);
  const double below_median = winnow::kth_smallest(Exec(), field, (n - 1) / 2);
  double median = 0;
  contest.time(
      "winnow",
      [&] {
        median = winnow::quantiles(Exec(), field, {0.05, 0.5, 0.95})[1];
      },
      [&] { return median == below_median; });
  contest.record_scratch();
  if constexpr (cub_peer::available) {
    const Vector<float> sorted("sorted", n);
    contest.time("cub sort", cub_peer::sort(field.data(), n, sorted.data()), [] { return true; });
  }
  contest.time_floor(4 * n, 0);
}

void add_particle_sizes() {
  add_sizes("make_lists", lists_row);
  add_sizes("remove_if", removal_row);
  add_sizes("bucket_by-padded", padded_cells_row);
  add_sizes("smallest_k_along-1", along_row<1>);
  add_sizes("smallest_k_along-4", along_row<4>);
  add_sizes("argmin_per_segment", segment_least_row);
  add_sizes("quantiles", median_and_tails_row);
}

}  // namespace perf::scaling
