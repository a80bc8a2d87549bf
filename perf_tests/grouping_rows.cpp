// The rows of bucket_by, filter_segments and backfill_plan.
#include "cub_peers.hpp"
#include "data.hpp"

#include <winnow/compact.hpp>

#include <Kokkos_Sort.hpp>

#include <optional>

namespace perf {

/// Whether `order` lists the keys in ascending order and, if `stable`, equal ones by index.
template <class Order>
bool sorts(const Vector<int>& keys, const Order& order, bool stable) {
  const auto in_order = KOKKOS_LAMBDA(Index i) {
    const int left = keys(order(i));
    const int right = keys(order(i + 1));
    return left < right || (left == right && (!stable || order(i) < order(i + 1)));
  };
  return agree(
      in_order, KOKKOS_LAMBDA(Index) { return true; }, std::ssize(keys) - 1);
}

void bucket_row(Contest& contest, Index n, int n_bins) {
  const auto keys = make_values<int>(n, Pattern::random, n_bins);
  const Vector<int> offsets("offsets", n_bins + 1);
  const Vector<int> indices("indices", n);
  const Kokkos::View<int> rejected("rejected");
  const auto check = [&] { return sorts(keys, indices, true); };
  contest.reset_with([&] { Kokkos::deep_copy(indices, 0); });
  contest.time(
      "winnow", [&] { winnow::bucket_by(Exec(), keys, offsets, indices, rejected); }, check);
  contest.time_floor(4 * n, 4 * n);
  if constexpr (cub_peer::available) {
    contest.time("cub sort", cub_peer::sort_indices(keys.data(), n, n_bins, indices.data()), check);
  }

  // BinSort is not stable. It counts when it is built, and then lists the indices.
  using ByKey = Kokkos::BinOp1D<Vector<int>>;
  using BinSort = Kokkos::BinSort<Vector<int>, ByKey>;
  std::optional<BinSort> sorter;
  contest.time(
      "BinSort",
      [&] {
        sorter.emplace(keys, ByKey(n_bins, 0, n_bins), false);
        sorter->create_permute_vector();
      },
      [&] { return sorts(keys, sorter->get_permute_vector(), false); });
}

/// Count, scan and fill, with one thread per row.
void filter_by_rows(const Vector<int>& offsets, const Vector<float>& values, float limit,
                    const Vector<int>& new_offsets, const Vector<int>& indices) {
  const Index rows = std::ssize(offsets) - 1;
  Kokkos::parallel_for(
      Range(0, rows), KOKKOS_LAMBDA(Index row) {
        int hits = 0;
        for (int i = offsets(row); i < offsets(row + 1); ++i) hits += values(i) < limit ? 1 : 0;
        new_offsets(row + 1) = hits;
      });
  Kokkos::parallel_scan(
      Range(0, rows), KOKKOS_LAMBDA(Index row, int& sum, bool final) {
        sum += new_offsets(row + 1);
        if (final) new_offsets(row + 1) = sum;
      });
  Kokkos::parallel_for(
      Range(0, rows), KOKKOS_LAMBDA(Index row) {
        int slot = new_offsets(row);
        for (int i = offsets(row); i < offsets(row + 1); ++i) {
          if (values(i) < limit) indices(slot++) = i;
        }
      });
}

/// Rows of equal length hold the first `even_items` items, and one last row holds the rest.
void segments_row(Contest& contest, Index n, Index row_length, Index even_items) {
  constexpr float limit = 0.3F;
  const Index rows = even_items / row_length + 1;
  const auto values = make_values<float>(n);
  const Vector<int> offsets("offsets", rows + 1);
  Kokkos::parallel_for(
      Range(0, rows + 1), KOKKOS_LAMBDA(Index row) {
        offsets(row) = static_cast<int>(row == rows ? n : row * row_length);
      });
  const Index hits = winnow::count_if(Exec(), values, winnow::less_than(limit));
  const Vector<int> new_offsets("new_offsets", rows + 1);
  const Vector<int> indices("indices", hits);
  const Vector<int> peer_offsets("peer_offsets", rows + 1);
  const Vector<int> peer_indices("peer_indices", hits);
  const Kokkos::View<int> count("count");
  contest.time(
      "winnow",
      [&] {
        winnow::filter_segments(Exec(), offsets, values, winnow::less_than(limit), new_offsets,
                                indices, count);
      },
      [&] { return value_of(count) == hits; });
  contest.time_floor(4 * (n + rows), 4 * (hits + rows));
  contest.time(
      "thread per row", [&] { filter_by_rows(offsets, values, limit, peer_offsets, peer_indices); },
      [&] {
        return agree(new_offsets, peer_offsets, rows + 1) && agree(indices, peer_indices, hits);
      });
}

/// Count, then one scan that lists the holes before the new end and the items after it.
Index backfill_by_scan(const Vector<float>& values, float limit, const Vector<int>& misplaced) {
  const Index n = std::ssize(values);
  Index new_end = 0;
  Kokkos::parallel_reduce(
      Range(0, n), KOKKOS_LAMBDA(Index i, Index & sum) { sum += values(i) < limit ? 0 : 1; },
      new_end);
  Index count = 0;
  Kokkos::parallel_scan(
      Range(0, n),
      KOKKOS_LAMBDA(Index i, Index & slot, bool final) {
        if ((values(i) < limit) != (i < new_end)) return;
        if (final) misplaced(slot) = static_cast<int>(i);
        ++slot;
      },
      count);
  return count / 2;
}

void backfill_row(Contest& contest, Index n) {
  constexpr float limit = 0.03F;
  const auto values = make_values<float>(n);
  const Vector<int> misplaced("misplaced", n);
  const Index moves = backfill_by_scan(values, limit, misplaced);
  const Vector<int> from("from", moves);
  const Vector<int> to("to", moves);
  const Kokkos::View<int> count("count");
  const auto check = [&] {
    return value_of(count) == moves && agree(to, misplaced, moves) &&
           agree(from, Kokkos::subview(misplaced, std::pair(moves, n)), moves);
  };
  contest.time(
      "winnow",
      [&] { winnow::backfill_plan(Exec(), values, winnow::less_than(limit), from, to, count); },
      check);
  contest.time_floor(4 * n, 8 * moves);
  contest.time(
      "scan", [&] { backfill_by_scan(values, limit, misplaced); }, check);
}

void add_grouping_rows() {
  constexpr Index n = large / 4;
  add_row("bucket-27", [](Contest& c) { bucket_row(c, n, 27); });
  add_row("bucket-200", [](Contest& c) { bucket_row(c, n, 200); });
  add_row("bucket-4000", [](Contest& c) { bucket_row(c, n, 4000); });
  add_row("bucket-1m", [](Contest& c) { bucket_row(c, n, 1'000'000); });
  add_row("bucket-27-1e5", [](Contest& c) { bucket_row(c, 100'000, 27); });
  add_row("segments-7", [](Contest& c) { segments_row(c, n, 7, n); });
  add_row("segments-81", [](Contest& c) { segments_row(c, n, 81, n); });
  add_row("segments-lopsided", [](Contest& c) { segments_row(c, n / 16, 27, n / 32); });
  add_row("backfill-3pct", [](Contest& c) { backfill_row(c, large); });
}

}  // namespace perf
