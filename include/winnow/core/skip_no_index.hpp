// The option that leaves out items without a bin.
#pragma once

#include <concepts>

namespace winnow {

/// As the last argument of `bucket_by`, `bincount` or a `scatter_` call: a key of `no_index` is
/// left out, and is no error.
struct SkipNoIndex {};
inline constexpr SkipNoIndex skip_no_index{};

template <class T>
concept Skipping = std::same_as<T, SkipNoIndex>;

}  // namespace winnow
