// mask_and, mask_or and mask_not. The forms that return a mask wait for `exec`. The forms with a
// last argument `out`, which may be one of the inputs, only enqueue, and clear any further bits of
// it. All throw `std::invalid_argument` if the inputs differ in size, or `out` is shorter.
#pragma once

#include <winnow/detail/compact/calls/mask_logic.hpp>

namespace winnow {

template <ExecutionSpace Exec, AnyBitMask First, AnyBitMask Second, AnyBitMask... Out>
requires(sizeof...(Out) <= 1) auto mask_and(const Exec& exec, const First& first,
                                            const Second& second, const Out&... out) {
  return detail::combine_masks<detail::Logic::both>("winnow::mask_and", exec, first, second,
                                                    out...);
}

template <ExecutionSpace Exec, AnyBitMask First, AnyBitMask Second, AnyBitMask... Out>
requires(sizeof...(Out) <= 1) auto mask_or(const Exec& exec, const First& first,
                                           const Second& second, const Out&... out) {
  return detail::combine_masks<detail::Logic::either>("winnow::mask_or", exec, first, second,
                                                      out...);
}

template <ExecutionSpace Exec, AnyBitMask Mask, AnyBitMask... Out>
requires(sizeof...(Out) <= 1) auto mask_not(const Exec& exec, const Mask& mask, const Out&... out) {
  return detail::combine_masks<detail::Logic::not_first>("winnow::mask_not", exec, mask, mask,
                                                         out...);
}

}  // namespace winnow
