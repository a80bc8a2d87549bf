// The checks of bucket_by, the way into its strategies, and its padded form.
#pragma once

#include <winnow/detail/compact/buckets/by_tickets.hpp>
#include <winnow/detail/compact/buckets/by_windows.hpp>
#include <winnow/detail/compact/buckets/into_rows.hpp>
#include <winnow/detail/source/stored.hpp>

namespace winnow::detail {

inline constexpr index_t most_buckets = highest<std::int32_t>;

template <class Exec, class Keys, class Index>
void run_buckets(const Exec& exec, const Keys& keys, const Buckets<Index>& out,
                 const BucketsPlan& plan) {
  switch (plan.strategy) {
    case BucketStrategy::one_pass:
      return bucket_in_one_pass(exec, keys, out);
    case BucketStrategy::digits:
      return bucket_by_digits(exec, keys, out);
    case BucketStrategy::windows:
      if constexpr (runs_at_once<Exec>) return bucket_by_windows(exec, keys, out, plan);
      break;
    case BucketStrategy::tickets:
      if constexpr (team_t<Exec, tuned::plain_team>::has_forward_progress)
        return bucket_by_tickets(exec, keys, out, plan);
      break;
  }
  throw_unavailable_strategy();
}

template <bool Skips, class Exec, Source Keys>
BucketNumbers check_buckets(const Call<Exec>& call, const Keys& keys, index_t buckets) {
  static_assert(BinNumber<item_t<Keys>>, "winnow::bucket_by: keys must be integers or enums");
  static_assert(!Skips || std::is_signed_v<bin_integer_t<item_t<Keys>>>,
                "winnow: skip_no_index needs keys of a signed type");
  require_in_range(call.name(), "the number of buckets", buckets, most_buckets);
  const auto count = static_cast<std::uint32_t>(buckets);
  const BucketNumbers numbers{count, count + (Skips ? 1 : 0)};
  if (bit_width(numbers.bad) + bit_width(call.check_source(keys)) > 64) {
    call.refuse(std::to_string(buckets) + " buckets for " + std::to_string(size_of(keys)) +
                " keys: the two numbers must have at most 64 binary digits together");
  }
  return numbers;
}

/// For the forms with offsets and indices.
template <bool Skips, class Exec, Source Keys, AnyView Offsets, AnyView Indices>
BucketNumbers check_bucket_lists(const Call<Exec>& call, const Keys& keys, const Offsets& offsets,
                                 const Indices& indices) {
  if (size_of(offsets) == 0)
    call.refuse(describe(offsets) + " is empty, but needs one entry more than the buckets");
  const BucketNumbers numbers = check_buckets<Skips>(call, keys, size_of(offsets) - 1);
  call.template check_index_output<1>(offsets, size_of(keys), keys);
  call.template check_index_output<1>(indices, size_of(keys) - 1, keys, offsets);
  return numbers;
}

/// Tickets give each key a thread, in row-major order, and evaluate it once. So even a costly one
/// of rank 1 needs no storing.
template <class Exec, Source Keys, class Use>
void with_keys(const Exec& exec, const Keys& keys, const BucketsPlan& plan, const Use& use) {
  if (plan.strategy == BucketStrategy::tickets && rank_of<Keys> == 1) return with_items(keys, use);
  with_evaluated(exec, keys, use);
}

template <class Exec, Source Keys, class Index>
void bucket_keys(const Exec& exec, const Keys& keys, const BucketOffsets& offsets,
                 StridedArray<Index> indices, const ErrorReport& report) {
  indices.size = size_of(keys);
  const Buckets<Index> out{offsets, indices, report};
  const BucketsPlan plan =
      plan_for(exec, BucketsProblem{indices.size, offsets.numbers.all(), runs_at_once<Exec>});
  with_keys(exec, keys, plan, [&](const auto& items) { run_buckets(exec, items, out, plan); });
}

/// A call that Waits checks afterwards that the lengths hold the longest.
template <bool Skips, bool Waits, class Exec, Source Keys, AnyView Table, AnyView Lengths,
          AnyView Longest>
void pad_buckets(const Call<Exec>& call, const Exec& exec, const Keys& keys, const Table& table,
                 const Lengths& lengths, const Longest& longest, const ErrorReport& report) {
  using Index = item_t<Table>;
  const index_t buckets = size_of(lengths);
  const BucketNumbers numbers = check_buckets<Skips>(call, keys, buckets);
  call.template check_index_output<2>(table, size_of(keys) - 1, keys);
  call.check_apart(lengths, keys);
  call.check_apart(longest, keys);
  check_padded<Waits>(call, table, lengths, longest, buckets);
  const Scratch<index_t, Exec> offsets(exec, buckets + 1);
  const Scratch<Index, Exec> indices(exec, size_of(keys));
  const ZeroedScratch<index_t, Exec> running(exec, 1);
  const Buckets<Index> lists{
      {numbers, IndexArray(offsets.data())}, {indices.data(), 1, size_of(keys)}, report};
  const PaddedRows<Index> rows{buckets, strided_rows(table), clamped(lengths), running.data()};
  const CopyToRows<Index> copy{rows, offsets.data(), indices.data()};
  if constexpr (team_t<Exec, tuned::plain_team>::has_forward_progress) {
    const BucketsPlan plan =
        plan_for(exec, BucketsProblem{size_of(keys), numbers.all(), false, rows.table.columns});
    if (plan.strategy == BucketStrategy::tickets && rows.table.columns > 0) {
      return with_keys(exec, keys, plan, [&](const auto& items) {
        fill_rows_by_tickets(exec, items, lists, {copy, clamped(longest)}, plan);
      });
    }
  }
  bucket_keys(exec, keys, lists.offsets, lists.indices, report);
  launch_per_row(exec, "winnow::bucket_by::pad", copy);
  report_longest(exec, running.data(), clamped(longest));
}

/// The padded form, for a call that waits. Returns the longest length.
template <bool Skips, class Exec, Source Keys, AnyView Table, AnyView Lengths>
index_t longest_bucket(const Call<Exec>& call, const Exec& exec, const Keys& keys,
                       const Table& table, const Lengths& lengths) {
  static_assert(view_rank<Table> == 2,
                "winnow::bucket_by: offsets and indices need a View for the rejected keys, or "
                "winnow::growing(indices)");
  const Readback<index_t, Exec> longest(exec);
  throw_on_bad_bins_in(call, exec, keys, size_of(lengths), [&](const ErrorReport& report) {
    pad_buckets<Skips, true>(call, exec, keys, table, lengths, scalar_view_of(longest), report);
  });
  return held_in(call, lengths, *longest.data());
}

}  // namespace winnow::detail
