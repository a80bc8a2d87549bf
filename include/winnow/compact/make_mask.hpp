// make_mask: one bit per item, set for the hits.
#pragma once

#include <winnow/core/bit_mask.hpp>
#include <winnow/detail/arguments/call.hpp>
#include <winnow/detail/compact/mark.hpp>

namespace winnow {

/// Enqueues the overwriting of `mask` with the mask of the hits.
/// Throws `std::invalid_argument` if it has not one bit per item, or overlaps the source.
template <ExecutionSpace Exec, Source S, Functor Predicate, AnyBitMask Mask>
void make_mask(const Exec& exec, const S& source, const Predicate& predicate, const Mask& mask) {
  const detail::Call<Exec> call("winnow::make_mask");
  call.check_extent(mask, 0, call.check_source(source),
                    [&] { return "the size of " + detail::describe(source); });
  call.template check_output<1>(mask.words(), source);
  const auto test = detail::test_for<S>(predicate);
  detail::with_items(source, [&](const auto& items) {
    detail::write_mask(exec, items, test, mask.words().data());
  });
}

template <ExecutionSpace Exec, Source S, AnyBitMask Mask>
void make_mask(const Exec& exec, const S& source, const Mask& mask) {
  winnow::make_mask(exec, source, detail::Nonzero{}, mask);
}

/// Returns the mask of the hits, or without a predicate of the nonzero items. Waits for `exec`.
template <ExecutionSpace Exec, Source S, Functor Predicate = detail::Nonzero>
BitMask<typename Exec::memory_space> make_mask(const Exec& exec, const S& source,
                                               const Predicate& predicate = {}) {
  BitMask<typename Exec::memory_space> mask(exec, "winnow::make_mask::mask",
                                            detail::size_of(source), detail::Uninitialized{});
  winnow::make_mask(exec, source, predicate, mask);
  detail::wait_for(exec);
  return mask;
}

}  // namespace winnow
