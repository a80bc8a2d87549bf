// make_mask: one bit per item, set for the hits.
#pragma once

#include <winnow/core/bit_mask.hpp>
#include <winnow/detail/arguments/call.hpp>
#include <winnow/detail/compact/mark.hpp>
#include <winnow/detail/source/stored.hpp>

namespace winnow {

/// Enqueues the overwriting of `mask` with the mask of the hits. Any further bits are cleared.
/// Throws `std::invalid_argument` if it has fewer bits than there are items, or overlaps the
/// source.
template <ExecutionSpace Exec, Source S, Functor Predicate, AnyBitMask Mask>
void make_mask(const Exec& exec, const S& source, const Predicate& predicate, const Mask& mask) {
  const detail::Call<Exec> call("winnow::make_mask");
  const std::int64_t n = call.check_source(source);
  call.check_room(mask, n, source);
  call.template check_output<1>(mask.words(), source);
  std::uint32_t* words = mask.words().data();
  detail::with_tested(exec, source, predicate, [&](const auto& items, const auto& test) {
    detail::write_mask(exec, items, test, words);
  });
  const std::int64_t written = detail::word_count(n);
  detail::launch_range(exec, "winnow::compact::clear_rest",
                       detail::word_count(mask.size()) - written,
                       detail::Fill<std::uint32_t>{words + written, 0});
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
