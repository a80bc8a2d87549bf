// bucket_by: a stable counting sort. Bucket b lists, ascending, the indices of the keys equal to b.
// With `skip_no_index` last, those of the keys equal to `no_index` follow the last bucket.
#pragma once

#include <winnow/core/results.hpp>
#include <winnow/core/skip_no_index.hpp>
#include <winnow/detail/compact/calls/bucket_by.hpp>
#include <winnow/detail/memory/allocate.hpp>

namespace winnow {

/// Returns `n_bins` buckets. Waits for `exec`. Throws `std::invalid_argument` for an `n_bins` below
/// 0 or above 2^31 - 1, and `std::out_of_range` for a key outside [0, n_bins).
template <ExecutionSpace Exec, Source Keys, Skipping... Skip>
Segments<typename Exec::memory_space> bucket_by(const Exec& exec, const Keys& keys,
                                                std::int64_t n_bins, Skip... /*skip*/) {
  using Vector = detail::vector_t<std::int64_t, Exec>;
  constexpr bool skips = sizeof...(Skip) != 0;
  const detail::Call<Exec> call("winnow::bucket_by");
  detail::require_in_range(call.name(), "n_bins", n_bins, detail::most_buckets);
  Segments<typename Exec::memory_space> buckets{
      detail::allocate<Vector>(exec, call.label("offsets"), n_bins + 1),
      detail::allocate<Vector>(exec, call.label("indices"), call.check_source(keys))};
  detail::throw_on_bad_bins_in(call, exec, keys, n_bins, [&](const auto& report) {
    detail::bucket_keys<skips>(call, exec, keys, buckets.offsets, buckets.indices, report);
  });
  return buckets;
}

/// Enqueues the filling of `offsets`, which has one entry more than there are buckets, and of
/// `indices`, which has at least one per key. The indices of keys out of range come after the last
/// bucket, and the rank-0 View `rejected` gets their number. Throws `std::invalid_argument` for a
/// wrong length, an output's type that is too narrow, or arguments that overlap.
template <ExecutionSpace Exec, Source Keys, AnyView Offsets, AnyView Indices, AnyView Rejected,
          Skipping... Skip>
void bucket_by(const Exec& exec, const Keys& keys, const Offsets& offsets, const Indices& indices,
               const Rejected& rejected, Skip... /*skip*/) {
  constexpr bool skips = sizeof...(Skip) != 0;
  const detail::Call<Exec> call("winnow::bucket_by");
  const std::int64_t n = call.check_source(keys);
  if (detail::size_of(offsets) == 0) {
    call.refuse(detail::describe(offsets) + " is empty, but needs one entry more than the buckets");
  }
  detail::require_in_range(call.name(), "the number of buckets", detail::size_of(offsets) - 1,
                           detail::most_buckets);
  call.template check_index_output<1>(offsets, n, keys);
  call.template check_index_output<1>(indices, n - 1, keys, offsets);
  call.template check_index_output<0>(rejected, n, keys, offsets, indices);
  call.check_room(indices, n, keys);
  detail::bucket_keys<skips>(call, exec, keys, offsets, indices,
                             {detail::IndexArray(rejected), {}});
}

}  // namespace winnow
