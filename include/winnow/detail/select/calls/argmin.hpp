// What argmin and argmax share.
#pragma once

#include <winnow/core/results.hpp>
#include <winnow/detail/select/engine.hpp>

namespace winnow::detail {

template <Direction Best, class Exec, Source S>
void select_one(const Exec& exec, const S& source, item_t<S>* value, IndexArray index) {
  with_winners<Best>(exec, source, {value, 1, 1}, index,
                     [&](const auto& winners) { select_in_one_read(exec, winners, 1); });
}

template <Direction Best, class Exec, Source S>
ValueAndIndex<item_t<S>> arg_best(const char* name, const Exec& exec, const S& source) {
  const Call<Exec> call(name);
  call.check_source(source);
  const Readback<ValueAndIndex<item_t<S>>, Exec> best(exec);
  select_one<Best>(exec, source, &best.data()->value, IndexArray(&best.data()->index));
  return best.wait();
}

template <Direction Best, class Exec, Source S, AnyView Value, AnyView Index>
void arg_best(const char* name, const Exec& exec, const S& source, const Value& value,
              const Index& index) {
  const Call<Exec> call(name);
  check_selection<0>(call, source, value, index);
  select_one<Best>(exec, source, address_of<S>(value), IndexArray(index));
}

}  // namespace winnow::detail
