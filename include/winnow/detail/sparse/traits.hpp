// The trait behind the public matrix types.
#pragma once

#include <KokkosSparse_CrsMatrix.hpp>

namespace winnow::detail::crs {

template <class T>
struct Owning {};

template <class Value, class Ordinal, class Device, class Traits, class Offset>
struct Owning<KokkosSparse::CrsMatrix<Value, Ordinal, Device, Traits, Offset>> {
  using type = KokkosSparse::CrsMatrix<std::remove_const_t<Value>, std::remove_const_t<Ordinal>,
                                       Device, void, std::remove_const_t<Offset>>;
};

}  // namespace winnow::detail::crs
