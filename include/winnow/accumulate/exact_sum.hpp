// exact_sum: the true sum of all items, rounded once. Infinities and NaN follow IEEE addition, and
// a sum of zero is +0.0.
#pragma once

#include <winnow/detail/accumulate/zip.hpp>

namespace winnow {

/// Integers are summed into a `double`.
template <Source S>
using exact_sum_t = std::conditional_t<std::integral<item_t<S>>, double, item_t<S>>;

namespace detail {

struct ToOnlyBin {
  static constexpr bool takes_weights = false;

  template <class In, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(In& intake, index_t /*index*/, const Value& value,
                                              bool /*none*/, bool /*none*/) const {
    if constexpr (is_complex<Value>) {
      intake.add(0, 0, value);
    } else {
      intake.add(0, value);
    }
  }
};

/// Enqueues the zeroing of `*sum`, and returns it as a target of one bin.
template <class Exec, class T>
Target<real_t<T>> cleared_sum(const Exec& exec, T* sum) {
  auto* parts = reinterpret_cast<real_t<T>*>(sum);
  launch_range(exec, "winnow::accumulate::start", Parts<T>::count, Fill<real_t<T>>{parts, 0});
  return {{1}, {parts, 1, Parts<T>::count}};
}

template <class Exec, Source S, class T>
void write_exact_sum(const Call<Exec>& call, const Exec& exec, const S& source, T* sum) {
  static_assert(Number<real_t<item_t<S>>>, "winnow::exact_sum: the items must be numbers");
  static_assert(std::floating_point<real_t<T>> && (is_complex<T> || !is_complex<item_t<S>>),
                "winnow::exact_sum: the sum needs a floating-point type, and a complex one for "
                "complex items");
  call.check_source(source);
  const auto target = cleared_sum(exec, sum);
  with_items(source, [&](const auto& items) {
    accumulate_items<Exact>(exec, zip(ToOnlyBin{}, items), target, {});
  });
}

}  // namespace detail

/// Returns the sum. Waits for `exec`.
template <ExecutionSpace Exec, Source S>
exact_sum_t<S> exact_sum(const Exec& exec, const S& source) {
  const detail::Call<Exec> call("winnow::exact_sum");
  const detail::Readback<exact_sum_t<S>, Exec> sum(exec);
  detail::write_exact_sum(call, exec, source, sum.data());
  return sum.wait();
}

/// Enqueues the writing of the sum to a rank-0 View, rounded to that View's type.
/// Throws `std::invalid_argument` if it overlaps the source.
template <ExecutionSpace Exec, Source S, AnyView Out>
void exact_sum(const Exec& exec, const S& source, const Out& sum) {
  const detail::Call<Exec> call("winnow::exact_sum");
  call.template check_output<0>(sum, source);
  detail::write_exact_sum(call, exec, source, detail::slots_of(sum).data);
}

}  // namespace winnow
