// Selection at each size.
#include "scaling.hpp"

#include <winnow/select.hpp>

namespace perf::scaling {

void argmin_row(Contest& contest, Index n) {
  const auto field = make_field(n);
  const Kokkos::View<float> value("value");
  const Kokkos::View<int> index("index");
  const auto call = [&](const auto& in) { winnow::argmin(Exec(), in, value, index); };
  const Forms forms(contest, index, call, field);
  forms.time_returning([&] { return winnow::argmin(Exec(), field).index; });
  if constexpr (cub_peer::available) {
    forms.time("cub", index, cub_peer::argmin(field.data(), n, value.data(), index.data()));
  }
  contest.time_floor(4 * n, 0);
}

void smallest_row(Contest& contest, Index n, Index k) {
  const auto field = make_field(n);
  const Vector<float> values("values", k);
  const Vector<int> indices("indices", k);
  const auto call = [&](const auto& in) { winnow::smallest_k(Exec(), in, values, indices); };
  const Forms forms(contest, indices, call, field);
  forms.time_returning([&] { return winnow::smallest_k(Exec(), field, k).indices; });
  if constexpr (cub_peer::available) {
    forms.time_unlike("cub",
                      cub_peer::smallest_k(field.data(), n, k, values.data(), indices.data()));
  }
  contest.time_floor(4 * n, 8 * k);
}

void kth_row(Contest& contest, Index n) {
  const auto field = make_field(n);
  const Kokkos::View<float> value("value");
  const auto call = [&](const auto& in) { winnow::kth_smallest(Exec(), in, n / 10, value); };
  const Forms forms(contest, value, call, field);
  forms.time_returning([&] { return winnow::kth_smallest(Exec(), field, n / 10); });
  contest.time_floor(4 * n, 0);
}

void per_row_row(Contest& contest, Index n) {
  constexpr Index k = 20;
  const auto field = make_field(n);
  const auto matrix = as_matrix(field);
  const Index rows = n / columns;
  const Kokkos::View<float**> values("values", rows, k);
  const Kokkos::View<int**> indices("indices", rows, k);
  const auto call = [&](const auto& in) {
    winnow::smallest_k_per_row(Exec(), in, values, indices);
  };
  const Forms forms(contest, indices, call, matrix);
  forms.time_returning([&] { return winnow::smallest_k_per_row(Exec(), matrix, k).indices; });
  if constexpr (cub_peer::available) {
    forms.time_unlike("cub", cub_peer::smallest_k_per_row(field.data(), rows, columns, k,
                                                          values.data(), indices.data()));
  }
  contest.time_floor(4 * n, 8 * k * rows);
}

void per_segment_row(Contest& contest, Index n) {
  constexpr Index k = 5;
  const auto field = make_field(n);
  const auto offsets = make_offsets(n);
  const auto best = [&] {
    return winnow::smallest_k_per_segment(Exec(), offsets, field, k).indices;
  };
  const Vector<int> new_offsets("new_offsets", offsets.size());
  const Vector<float> values("values", best().size());
  const Vector<int> indices("indices", values.size());
  const Kokkos::View<int> count("count");
  const auto call = [&](const auto& in) {
    winnow::smallest_k_per_segment(Exec(), offsets, in, k, new_offsets, values, indices, count);
  };
  const Forms forms(contest, indices, call, field);
  forms.time_returning(best);
  if constexpr (cub_peer::available) {
    const Vector<float> sorted("sorted", n);
    forms.time_unlike("cub sort", cub_peer::sort_segments(field.data(), n, offsets.data(),
                                                          std::ssize(offsets) - 1, sorted.data()));
  }
  contest.time_floor(4 * (n + std::ssize(offsets)),
                     8 * std::ssize(values) + 4 * std::ssize(offsets));
}

void add_select_sizes() {
  add_sizes("argmin", argmin_row);
  add_sizes("smallest_k-100", [](Contest& c, Index n) { smallest_row(c, n, 100); });
  add_sizes("smallest_k-1pct", [](Contest& c, Index n) { smallest_row(c, n, n / 100); });
  add_sizes("kth_smallest", kth_row);
  add_sizes("per_row", per_row_row);
  add_sizes("per_segment", per_segment_row);
}

}  // namespace perf::scaling
