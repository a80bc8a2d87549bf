// mask_and, mask_or and mask_not. The forms that return a mask wait for `exec`. The forms with a
// last argument `out`, which may be one of the inputs, only enqueue. All throw
// `std::invalid_argument` if the masks differ in size.
#pragma once

#include <winnow/detail/arguments/call.hpp>

namespace winnow {
namespace detail {

enum class Logic { both, either, not_first };

template <Logic L>
struct CombineWords {
  const std::uint32_t* first;
  const std::uint32_t* second;
  std::uint32_t* out;
  index_t size;

  KOKKOS_FUNCTION void operator()(index_t at) const {
    if constexpr (L == Logic::both) out[at] = first[at] & second[at];
    if constexpr (L == Logic::either) out[at] = first[at] | second[at];
    if constexpr (L == Logic::not_first) out[at] = ~first[at] & bits_below(size, at);
  }
};

template <Logic L, class Exec, AnyBitMask First, AnyBitMask Second, AnyBitMask Out>
void combine_masks(const char* name, const Exec& exec, const First& first, const Second& second,
                   const Out& out) {
  const Call<Exec> call(name);
  call.check_source(first);
  call.check_source(second);
  call.template check_output<1>(out.words());
  call.check_same_shape(first, second);
  call.check_same_shape(first, out);
  launch_range(
      exec, "winnow::compact::combine_masks", word_count(out.size()),
      CombineWords<L>{first.words().data(), second.words().data(), out.words().data(), out.size()});
}

template <Logic L, class Exec, AnyBitMask First, AnyBitMask Second>
auto combine_masks(const char* name, const Exec& exec, const First& first, const Second& second) {
  BitMask<typename Exec::memory_space> out(exec, std::string(name) + "::mask", first.size(),
                                           Uninitialized{});
  combine_masks<L>(name, exec, first, second, out);
  wait_for(exec);
  return out;
}

}  // namespace detail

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
