// Combines masks word by word.
#pragma once

#include <winnow/core/bit_mask.hpp>
#include <winnow/detail/arguments/call.hpp>

namespace winnow::detail {

enum class Logic { both, either, not_first };

template <Logic L>
struct CombineWords {
  const std::uint32_t* first;
  const std::uint32_t* second;
  std::uint32_t* out;
  index_t size;

  KOKKOS_FUNCTION void operator()(index_t at) const {
    if (at >= word_count(size)) return void(out[at] = 0);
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
  call.check_room(out, first.size(), first);
  launch_range(exec, "winnow::compact::combine_masks", word_count(out.size()),
               CombineWords<L>{first.words().data(), second.words().data(), out.words().data(),
                               first.size()});
}

template <Logic L, class Exec, AnyBitMask First, AnyBitMask Second>
auto combine_masks(const char* name, const Exec& exec, const First& first, const Second& second) {
  BitMask<typename Exec::memory_space> out(exec, std::string(name) + "::mask", first.size(),
                                           Uninitialized{});
  combine_masks<L>(name, exec, first, second, out);
  wait_for(exec);
  return out;
}

}  // namespace winnow::detail
