// What smallest_k and largest_k share.
#pragma once

#include <winnow/detail/memory/allocate.hpp>
#include <winnow/detail/primitives/selection.hpp>
#include <winnow/detail/select/engine.hpp>

namespace winnow::detail {

template <Direction Best, class Exec, Source S>
selection_t<S, Exec> best_k(const char* name, const Exec& exec, const S& source, index_t k) {
  const Call<Exec> call(name);
  require_in_range(name, "k", k, highest<index_t>);
  const index_t count = min(k, call.check_source(source));
  selection_t<S, Exec> best{allocate<vector_t<item_t<S>, Exec>>(exec, call.label("values"), count),
                            allocate<vector_t<index_t, Exec>>(exec, call.label("indices"), count)};
  select_best<Best>(exec, source, array_of(best.values), IndexArray(best.indices));
  wait_for(exec);
  return best;
}

template <Direction Best, class Exec, Source S, AnyView Values, AnyView Indices>
void best_k(const char* name, const Exec& exec, const S& source, const Values& values,
            const Indices& indices) {
  const Call<Exec> call(name);
  check_selection<1>(call, source, values, indices);
  select_best<Best>(exec, source, array_of(values), IndexArray(indices));
}

}  // namespace winnow::detail
