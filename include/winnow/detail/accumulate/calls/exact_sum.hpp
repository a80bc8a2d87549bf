// An exact sum as an accumulation into one bin.
#pragma once

#include <winnow/detail/accumulate/engine.hpp>

namespace winnow::detail {

struct ToOnlyBin {
  static constexpr bool takes_weights = false;

  template <class In, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(In& intake, index_t /*index*/, const Value& value,
                                              bool /*none*/, bool /*none*/) const {
    if constexpr (is_complex<Value>) {
      intake.add(0, 0, value);
    } else {
      intake.add_to_bin(0, value);
    }
  }
};

/// Enqueues the zeroing of `*sum`, and returns it as a target of one bin.
template <class Exec, class T>
Target<real_t<T>> cleared_sum(const Exec& exec, T* sum) {
  auto* parts = reinterpret_cast<real_t<T>*>(sum);
  launch_range(exec, "winnow::accumulate::start", Parts<T>::count, Fill<real_t<T>>{parts, {}});
  return {{1}, {parts, 1, Parts<T>::count}};
}

template <class Exec, Source S, class T>
void write_exact_sum(const Call<Exec>& call, const Exec& exec, const S& source, T* sum) {
  static_assert(Number<real_t<item_t<S>>>, "winnow::exact_sum: the items must be numbers");
  static_assert(RealNumber<real_t<T>> && (is_complex<T> || !is_complex<item_t<S>>),
                "winnow::exact_sum: the sum needs a floating-point type, and a complex one for "
                "complex items");
  call.check_source(source);
  const auto target = cleared_sum(exec, sum);
  with_evaluated(exec, source, [&](const auto& items) {
    accumulate_evaluated<Exact>(exec, zip(ToOnlyBin{}, items), target, {});
  });
}

}  // namespace winnow::detail
