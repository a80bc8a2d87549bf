// Compaction at each size. About a fifth of the items are hits.
#include "scaling.hpp"

#include <winnow/compact.hpp>

namespace perf::scaling {

constexpr float limit = 0.2F;

struct Hits {
  explicit Hits(Index n) : field(make_field(n)) {}

  Vector<float> field;
  decltype(winnow::less_than(limit)) test = winnow::less_than(limit);
  Index number = winnow::count_if(Exec(), field, test);
  Kokkos::View<int> count{"count"};
};

void count_row(Contest& contest, Index n) {
  const Hits hits(n);
  const auto call = [&](const auto& in) { winnow::count_if(Exec(), in, hits.test, hits.count); };
  const Forms forms(contest, hits.count, call, hits.field);
  forms.time_returning([&] { return winnow::count_if(Exec(), hits.field, hits.test); });
  contest.time_floor(4 * n, 0);
}

void find_row(Contest& contest, Index n) {
  const Hits hits(n);
  const Vector<int> out("out", hits.number);
  const auto call = [&](const auto& in) {
    winnow::find_indices(Exec(), in, hits.test, out, hits.count);
  };
  const Forms forms(contest, out, call, hits.field);
  forms.time_returning([&] { return winnow::find_indices(Exec(), hits.field, hits.test); });
  if constexpr (cub_peer::available) {
    forms.time("cub", out,
               cub_peer::find_indices(hits.field.data(), n, limit, out.data(), hits.count.data()));
  }
  contest.time_floor(4 * n, 4 * hits.number);
}

void coordinates_row(Contest& contest, Index n) {
  const Hits hits(n);
  const auto matrix = as_matrix(hits.field);
  const Kokkos::View<int**> out("out", winnow::count_if(Exec(), matrix, hits.test), 2);
  const auto call = [&](const auto& in) {
    winnow::find_coordinates(Exec(), in, hits.test, out, hits.count);
  };
  const Forms forms(contest, out, call, matrix);
  forms.time_returning([&] { return winnow::find_coordinates(Exec(), matrix, hits.test); });
  contest.time_floor(4 * n, 8 * hits.number);
}

void copy_row(Contest& contest, Index n) {
  const Hits hits(n);
  const Vector<float> out("out", hits.number);
  const auto call = [&](const auto& in) {
    winnow::copy_if(Exec(), in, hits.test, out, hits.count);
  };
  const Forms forms(contest, out, call, hits.field);
  forms.time_returning([&] { return winnow::copy_if(Exec(), hits.field, hits.test); });
  if constexpr (cub_peer::available) {
    forms.time("cub", out,
               cub_peer::copy_if(hits.field.data(), n, limit, out.data(), hits.count.data()));
  }
  contest.time_floor(4 * n, 4 * hits.number);
}

void each_hit_row(Contest& contest, Index n) {
  const Hits hits(n);
  const Vector<int> out("out", hits.number);
  const auto emit = KOKKOS_LAMBDA(Index slot, Index i) { out(slot) = static_cast<int>(i); };
  const auto call = [&](const auto& in) {
    winnow::for_each_hit(Exec(), in, hits.test, emit, hits.count);
  };
  const Forms forms(contest, out, call, hits.field);
  forms.time("winnow returning", out,
             [&] { winnow::for_each_hit(Exec(), hits.field, hits.test, emit); });
  contest.time_floor(4 * n, 4 * hits.number);
}

void mask_row(Contest& contest, Index n) {
  const Hits hits(n);
  const winnow::BitMask<> mask(Exec(), "mask", n);
  const auto call = [&](const auto& in) { winnow::make_mask(Exec(), in, hits.test, mask); };
  const Forms forms(contest, mask.words(), call, hits.field);
  forms.time_returning([&] { return winnow::make_mask(Exec(), hits.field, hits.test).words(); });
  contest.time_floor(4 * n, n / 8);
}

void mask_and_row(Contest& contest, Index n) {
  const Hits hits(n);
  const auto low = winnow::make_mask(Exec(), hits.field, hits.test);
  const auto wider = winnow::make_mask(Exec(), hits.field, winnow::less_than(2 * limit));
  const winnow::BitMask<> both(Exec(), "both", n);
  const auto call = [&] { winnow::mask_and(Exec(), low, wider, both); };
  const Forms forms(contest, both.words(), call);
  forms.time_returning([&] { return winnow::mask_and(Exec(), low, wider).words(); });
  contest.time_floor(n / 4, n / 8);
}

void backfill_row(Contest& contest, Index n) {
  const Hits hits(n);
  const auto plan = [&] { return winnow::backfill_plan(Exec(), hits.field, hits.test).to; };
  const Vector<int> from("from", plan().size());
  const Vector<int> to("to", from.size());
  const auto call = [&](const auto& in) {
    winnow::backfill_plan(Exec(), in, hits.test, from, to, hits.count);
  };
  const Forms forms(contest, to, call, hits.field);
  forms.time_returning(plan);
  contest.time_floor(4 * n, 8 * std::ssize(from));
}

void segments_row(Contest& contest, Index n) {
  const Hits hits(n);
  const auto offsets = make_offsets(n);
  const Vector<int> new_offsets("new_offsets", offsets.size());
  const Vector<int> out("out", hits.number);
  const auto call = [&](const auto& in) {
    winnow::filter_segments(Exec(), offsets, in, hits.test, new_offsets, out, hits.count);
  };
  const Forms forms(contest, out, call, hits.field);
  forms.time_returning(
      [&] { return winnow::filter_segments(Exec(), offsets, hits.field, hits.test).indices; });
  contest.time_floor(4 * (n + std::ssize(offsets)), 4 * (hits.number + std::ssize(offsets)));
}

void bucket_row(Contest& contest, Index n) {
  const Index n_cells = n / 100;
  const auto cells = make_cells(n, n_cells);
  const Vector<int> offsets("offsets", n_cells + 1);
  const Vector<int> out("out", n);
  const Kokkos::View<int> rejected("rejected");
  const auto call = [&](const auto& in) { winnow::bucket_by(Exec(), in, offsets, out, rejected); };
  const Forms forms(contest, out, call, cells);
  forms.time_returning([&] { return winnow::bucket_by(Exec(), cells, n_cells).indices; });
  if constexpr (cub_peer::available) {
    forms.time("cub sort", out,
               cub_peer::sort_indices(cells.data(), n, static_cast<int>(n_cells), out.data()));
  }
  contest.time_floor(4 * n, 4 * n);
}

void add_compact_sizes() {
  add_sizes("count_if", count_row);
  add_sizes("find_indices", find_row);
  add_sizes("find_coordinates", coordinates_row);
  add_sizes("copy_if", copy_row);
  add_sizes("for_each_hit", each_hit_row);
  add_sizes("make_mask", mask_row);
  add_sizes("mask_and", mask_and_row);
  add_sizes("backfill_plan", backfill_row);
  add_sizes("filter_segments", segments_row);
  add_sizes("bucket_by", bucket_row);
}

}  // namespace perf::scaling
