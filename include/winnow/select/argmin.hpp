// argmin and argmax: the best item. Ties go to the lower index, -0.0 ties with +0.0, and a NaN wins
// only among NaNs. An empty source gives `no_index`, with the worst value that is a number.
#pragma once

#include <winnow/detail/select/engine.hpp>

namespace winnow {

template <class T>
struct ValueAndIndex {
  T value;
  std::int64_t index;
};

namespace detail {

template <Direction Best, class Exec, Source S>
void select_one(const Exec& exec, const S& source, item_t<S>* value, IndexSlots index) {
  with_winners<Best>(source, {value, 1, 1}, index,
                     [&](const auto& winners) { select_few(exec, winners, 1); });
}

template <Direction Best, class Exec, Source S>
ValueAndIndex<item_t<S>> arg_best(const char* name, const Exec& exec, const S& source) {
  const Call<Exec> call(name);
  call.check_source(source);
  const Readback<ValueAndIndex<item_t<S>>, Exec> best(exec);
  select_one<Best>(exec, source, &best.data()->value, IndexSlots(&best.data()->index));
  return best.wait();
}

template <Direction Best, class Exec, Source S, AnyView Value, AnyView Index>
void arg_best(const char* name, const Exec& exec, const S& source, const Value& value,
              const Index& index) {
  const Call<Exec> call(name);
  check_selection<0>(call, source, value, index);
  select_one<Best>(exec, source, address_of<S>(value), IndexSlots(index));
}

}  // namespace detail

/// Returns the smallest item and its index. Waits for `exec`.
template <ExecutionSpace Exec, Source S>
ValueAndIndex<item_t<S>> argmin(const Exec& exec, const S& source) {
  return detail::arg_best<detail::Direction::smallest>("winnow::argmin", exec, source);
}

/// Enqueues the writing of the smallest item and its index to two rank-0 Views.
/// Throws `std::invalid_argument` if the type of `index` is too narrow or arguments overlap.
template <ExecutionSpace Exec, Source S, AnyView Value, AnyView Index>
void argmin(const Exec& exec, const S& source, const Value& value, const Index& index) {
  detail::arg_best<detail::Direction::smallest>("winnow::argmin", exec, source, value, index);
}

/// The mirrors of `argmin`.
template <ExecutionSpace Exec, Source S>
ValueAndIndex<item_t<S>> argmax(const Exec& exec, const S& source) {
  return detail::arg_best<detail::Direction::largest>("winnow::argmax", exec, source);
}

template <ExecutionSpace Exec, Source S, AnyView Value, AnyView Index>
void argmax(const Exec& exec, const S& source, const Value& value, const Index& index) {
  detail::arg_best<detail::Direction::largest>("winnow::argmax", exec, source, value, index);
}

}  // namespace winnow
