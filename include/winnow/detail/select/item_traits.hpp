// What the plans of selection need to know of a source.
#pragma once

#include <winnow/detail/backend/backend.hpp>
#include <winnow/detail/primitives/candidate.hpp>
#include <winnow/detail/source/flat_source.hpp>

namespace winnow::detail {

struct ItemTraits {
  int value_bytes;
  bool is_contiguous = true;
  bool calls_user_code = false;

  constexpr bool has_wide_keys() const { return value_bytes == sizeof(std::uint64_t); }
  constexpr index_t entry_bytes() const {
    return has_wide_keys() ? sizeof(ListEntry<std::uint64_t>) : sizeof(ListEntry<std::uint32_t>);
  }
};

template <class Items, class T = typename Items::value_type>
inline constexpr ItemTraits traits_of{sizeof(T), std::same_as<Items, FlatSource<T>>,
                                      !OnlyReads<Items>};

}  // namespace winnow::detail
