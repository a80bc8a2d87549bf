// bucket_by: a stable counting sort. Bucket b lists, ascending, the indices of the keys equal to b.
// With `skip_no_index` last, keys equal to `no_index` are in no bucket, and are no error.
//
// All forms throw `std::invalid_argument` for over 2^31 - 1 buckets, an output that is too short or
// of too narrow a type, or arguments that overlap. Those that wait throw `std::out_of_range` for a
// key that names no bucket, and the others count such keys in the rank-0 View `rejected`.
#pragma once

#include <winnow/core/growing.hpp>
#include <winnow/core/results.hpp>
#include <winnow/core/skip_no_index.hpp>
#include <winnow/detail/compact/calls/bucket_by.hpp>

namespace winnow {

/// Returns `n_bins` buckets. The indices of skipped keys follow the last. Waits for `exec`.
template <ExecutionSpace Exec, Source Keys, Skipping... Skip>
Segments<typename Exec::memory_space> bucket_by(const Exec& exec, const Keys& keys,
                                                std::int64_t n_bins, Skip... /*skip*/) {
  using Vector = detail::vector_t<std::int64_t, Exec>;
  const detail::Call<Exec> call("winnow::bucket_by");
  const auto numbers = detail::check_buckets<sizeof...(Skip) != 0>(call, keys, n_bins);
  Segments<typename Exec::memory_space> buckets{
      detail::allocate<Vector>(exec, call.label("offsets"), n_bins + 1),
      detail::allocate<Vector>(exec, call.label("indices"), detail::size_of(keys))};
  detail::throw_on_bad_bins_in(call, exec, keys, n_bins, [&](const auto& report) {
    detail::bucket_keys(exec, keys, {numbers, detail::IndexArray(buckets.offsets)},
                        detail::array_of(buckets.indices), report);
  });
  return buckets;
}

/// Enqueues the filling of `offsets`, which has one entry more than there are buckets, and of
/// `indices`, which has at least one per key. The indices of rejected keys come last.
template <ExecutionSpace Exec, Source Keys, AnyView Offsets, AnyView Indices, AnyView Rejected,
          Skipping... Skip>
void bucket_by(const Exec& exec, const Keys& keys, const Offsets& offsets, const Indices& indices,
               const Rejected& rejected, Skip... /*skip*/) {
  const detail::Call<Exec> call("winnow::bucket_by");
  const auto numbers =
      detail::check_bucket_lists<sizeof...(Skip) != 0>(call, keys, offsets, indices);
  call.template check_index_output<0>(rejected, detail::size_of(keys), keys, offsets, indices);
  call.check_room(indices, detail::size_of(keys), keys);
  detail::bucket_keys(exec, keys, {numbers, detail::IndexArray(offsets)}, detail::array_of(indices),
                      {detail::IndexArray(rejected), {}});
}

/// Returns the number of keys that are in buckets. Waits for `exec`.
template <ExecutionSpace Exec, Source Keys, AnyView Offsets, AnyView Indices, Skipping... Skip>
std::int64_t bucket_by(const Exec& exec, const Keys& keys, const Offsets& offsets,
                       Growing<Indices> indices, Skip... /*skip*/) {
  const detail::Call<Exec> call("winnow::bucket_by");
  const auto numbers =
      detail::check_bucket_lists<sizeof...(Skip) != 0>(call, keys, offsets, indices.view);
  detail::make_room(call, exec, indices.view, detail::size_of(keys));
  const detail::Readback<std::int64_t, Exec> listed(exec);
  detail::throw_on_bad_bins_in(call, exec, keys, numbers.count, [&](const auto& report) {
    detail::bucket_keys(exec, keys,
                        {numbers, detail::IndexArray(offsets), detail::IndexArray(listed.data())},
                        detail::array_of(indices.view), report);
  });
  return *listed.data();
}

/// Fills `lengths`, which has an entry per bucket, and each bucket's row of a padded table as far
/// as it reaches. Returns the longest length, which may be more than the table's columns, or throws
/// `std::overflow_error` if `lengths` cannot hold that. Waits for `exec`.
template <ExecutionSpace Exec, Source Keys, AnyView Table, AnyView Lengths, Skipping... Skip>
std::int64_t bucket_by(const Exec& exec, const Keys& keys, const Table& table,
                       const Lengths& lengths, Skip... /*skip*/) {
  const detail::Call<Exec> call("winnow::bucket_by");
  return detail::longest_bucket<sizeof...(Skip) != 0>(call, exec, keys, table, lengths);
}

/// The same, and all buckets are then whole in the table.
template <ExecutionSpace Exec, Source Keys, AnyView Table, AnyView Lengths, Skipping... Skip>
std::int64_t bucket_by(const Exec& exec, const Keys& keys, Growing<Table> table,
                       const Lengths& lengths, Skip... /*skip*/) {
  constexpr bool skips = sizeof...(Skip) != 0;
  const detail::Call<Exec> call("winnow::bucket_by");
  return detail::fill_growing_table(
      call, exec, table.view, detail::size_of(lengths),
      [&](const Table& view) {
        return detail::longest_bucket<skips>(call, exec, keys, view, lengths);
      },
      keys, lengths);
}

/// Only enqueues, and writes the longest length to the rank-0 View `longest`.
template <ExecutionSpace Exec, Source Keys, AnyView Table, AnyView Lengths, AnyView Longest,
          AnyView Rejected, Skipping... Skip>
void bucket_by(const Exec& exec, const Keys& keys, const Table& table, const Lengths& lengths,
               const Longest& longest, const Rejected& rejected, Skip... /*skip*/) {
  const detail::Call<Exec> call("winnow::bucket_by");
  call.template check_index_output<0>(rejected, detail::size_of(keys), keys, table, lengths,
                                      longest);
  detail::pad_buckets<sizeof...(Skip) != 0, false>(call, exec, keys, table, lengths, longest,
                                                   {detail::IndexArray(rejected), {}});
}

}  // namespace winnow
